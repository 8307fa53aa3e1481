package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Ir;
import fathom.model.ir.Locals;
import fathom.model.library.Library;
import fathom.model.syntax.Spec;
import fathom.model.syntax.Symbol;
import fathom.model.value.Names;
import java.util.List;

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
  final Naming naming = new Naming(this);
  final PartialFunctions partialFunctions = new PartialFunctions(this);
  final CachedArguments cachedArguments;
  final Reasons reasons;
  final List<String> variables;

  /** The variables so far, with those that exist only inside an {@code ENABLED}. */
  int nextSize;

  Lowering(Spec spec, Names names, boolean explains) {
    this.names = names;
    reasons = new Reasons(this, explains);
    variables = spec.variables().stream().map(Symbol::name).toList();
    library = new Library(spec);
    resolver = new Resolver(spec, library);
    analysis = resolver.analysis;
    cachedArguments = new CachedArguments(resolver);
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
