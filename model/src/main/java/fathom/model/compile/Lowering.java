package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Ir;
import fathom.model.ir.Locals;
import fathom.model.library.Library;
import fathom.model.syntax.Spec;
import fathom.model.value.Names;

/** The parts of the lowering of one spec, which call each other as expressions nest. */
final class Lowering {
  final Names names;
  final Library library;
  final Resolver resolver;
  final Analysis analysis;
  final Locals locals = new Locals();
  final Routines routines = new Routines();
  final Expressions expressions = new Expressions(this);
  final Builtins builtins = new Builtins(this);
  final Accesses accesses = new Accesses(this);
  final Binders binders = new Binders(this);
  final Calls calls = new Calls(this);
  final Actions actions = new Actions(this);
  final Applications applications = new Applications(this);
  final Recalls recalls;
  final ActionCalls actionCalls = new ActionCalls(this);
  final Guards guards = new Guards(this);

  /** The variables so far, with those that exist only inside an {@code ENABLED}. */
  int nextSize;

  Lowering(Spec spec) {
    names = new Names(spec.names());
    library = new Library(spec.javaOverrides());
    resolver = new Resolver(spec, library);
    analysis = resolver.analysis;
    nextSize = spec.variables().size();
    recalls = new Recalls(locals, nextSize);
  }

  Ir value(Term term) {
    return expressions.lower(term);
  }

  Ir truth(Term term) {
    return Build.as(term.site(), boolean.class, value(term));
  }
}
