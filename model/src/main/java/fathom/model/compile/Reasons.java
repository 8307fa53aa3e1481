package fathom.model.compile;

import fathom.model.Place;
import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Primitive;
import fathom.model.ir.Site;
import fathom.model.runtime.Closure;
import fathom.model.runtime.Notes;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds code that writes {@link Notes}: why a rule is false, and with which arguments an action was
 * taken. For the search it adds nothing.
 */
final class Reasons {
  /** How many parts of one formula, and of all, are taken apart. The rest stay whole. */
  private static final int MAX_PARTS = 300;

  private static final int MAX_PARTS_IN_ALL = 6000;

  private final Lowering lowering;
  private final boolean explains;
  private final Flags flags;
  private int parts;
  private int partsInAll;

  Reasons(Lowering lowering, boolean explains) {
    this.lowering = lowering;
    this.explains = explains;
    flags = new Flags(lowering);
  }

  boolean explains() {
    return explains;
  }

  /** Whether this compilation explains what has this role. */
  boolean explains(Part.Role role) {
    return explains
        && (role == Part.Role.INVARIANT
            || role == Part.Role.INITIAL_PROPERTY
            || role == Part.Role.STEP_PROPERTY);
  }

  /** Lowers a predicate. A rule notes why it is false. */
  Ir checked(Part.Role role, Term rule) {
    Ir truth = lowering.truth(rule);
    if (!explains(role)) {
      return truth;
    }
    return Build.or(rule.site(), truth, then(rule, explain(rule, false), Build.FALSE));
  }

  /** Notes the arguments of a call, and runs the code. */
  Ir called(Site site, @Nullable Term call, Ir code) {
    if (!explains) {
      return code;
    }
    List<Ir> arguments = new ArrayList<>();
    for (Term argument : call == null ? List.<Term>of() : children(call)) {
      arguments.add(isValue(argument) ? lowering.value(argument) : Primitives.fail(site, ""));
    }
    return Build.and(site, invoke(site, "called", closures(site, arguments)), code);
  }

  /** Lets the flags that part of an action sets explain themselves. */
  Ir flagged(Term term, Ir code) {
    return explains && partsInAll < MAX_PARTS_IN_ALL ? flags.around(term, code) : code;
  }

  /** Returns code that says why a formula has the given value, and runs only where it has. */
  Ir explain(Term formula, boolean truth) {
    parts = 0;
    return explain(formula, truth, 0);
  }

  private Ir explain(Term term, boolean truth, int depth) {
    if (++parts > MAX_PARTS || ++partsInAll > MAX_PARTS_IN_ALL || isConstantName(term)) {
      return claim(term, truth, depth, List.of());
    }
    Resolver.Entered entered = lowering.resolver.enter(term, Goal.VALUE);
    if (entered != null) {
      boolean isCall = definition(term) != null;
      Ir inner =
          Calls.bind(entered.names(), explain(entered.term(), truth, depth + (isCall ? 1 : 0)));
      return isCall
          ? Build.and(term.site(), claim(term, truth, depth, children(term)), inner)
          : inner;
    }
    if (term.expr() instanceof Expr.Binding binding && Syntax.isBounded(binding)) {
      return quantified(term, binding, truth, depth);
    }
    if (!(term.expr() instanceof Expr.Builtin builtin)) {
      return claim(term, truth, depth, children(term));
    }
    return switch (builtin.operator()) {
      case NOT -> explain(term.operand(0), !truth, depth);
      case AND -> truth ? each(term, true, depth) : first(term, false, depth);
      case OR -> truth ? first(term, true, depth) : each(term, false, depth);
      case IMPLIES ->
          truth ? claim(term, true, depth, List.of()) : explain(term.operand(1), false, depth);
      case IF, CASE ->
          lowering.expressions.conditional(term, boolean.class, arm -> explain(arm, truth, depth));
      case BOX_ACTION ->
          truth ? claim(term, true, depth, List.of()) : explain(term.operand(0), false, depth);
      case APPLY -> claim(term, truth, depth, List.of(term.operand(1)));
      case ENABLED, ANGLE_ACTION -> claim(term, truth, depth, List.of());
      default -> claim(term, truth, depth, children(term));
    };
  }

  /** Explains the first operand that decides a junction. */
  private Ir first(Term junction, boolean truth, int depth) {
    List<Term> operands = junction.operands();
    List<Ir> reasons = operands.stream().map(operand -> explain(operand, truth, depth)).toList();
    Ir code = reasons.get(reasons.size() - 1);
    for (int i = operands.size() - 2; i >= 0; i--) {
      code = Build.choice(junction.site(), has(operands.get(i), truth), reasons.get(i), code);
    }
    return code;
  }

  private Ir each(Term junction, boolean truth, int depth) {
    Ir code = Build.TRUE;
    for (Term operand : junction.operands()) {
      code = then(junction, code, explain(operand, truth, depth));
    }
    return code;
  }

  /** Names the element that decides a quantifier, or else its first few. */
  private Ir quantified(Term term, Expr.Binding binding, boolean truth, int depth) {
    Site site = term.site();
    boolean isExists = binding.binder() == Expr.Binder.EXISTS;
    if (!isExists && binding.binder() != Expr.Binder.FOR_ALL) {
      return claim(term, truth, depth, List.of());
    }
    if (isExists == truth) {
      return lowering.binders.exists(
          term,
          body ->
              Build.and(
                  site,
                  has(body, truth),
                  then(term, instance(binding, body, truth, depth), Build.TRUE)));
    }
    List<Term> sets = children(term).subList(0, binding.bounds().size());
    Ir instances =
        lowering.binders.exists(
            term, body -> Build.not(site, instance(binding, body, truth, depth + 1)));
    return Build.and(site, claim(term, truth, depth, sets), instances);
  }

  /** The result is false once enough has been said. */
  private Ir instance(Expr.Binding binding, Term body, boolean truth, int depth) {
    List<Term> names = new ArrayList<>();
    for (Expr.Bound bound : binding.bounds()) {
      for (Symbol name : bound.names()) {
        names.add(body.at(new Expr.Apply(name, List.of(), name.place())));
      }
    }
    Ir named = note(body.site(), depth, null, truth, null, names);
    return Build.and(body.site(), named, then(body, explain(body, truth, depth + 1), Build.TRUE));
  }

  Ir claim(Term term, boolean truth, int depth, List<Term> subjects) {
    Definition definition = definition(term);
    Place defined = definition == null ? null : definition.place();
    return note(term.site(), depth, term.expr().place(), truth, defined, subjects);
  }

  private Ir note(
      Site site,
      int depth,
      @Nullable Place formula,
      boolean truth,
      @Nullable Place definition,
      List<Term> subjects) {
    List<Term> shown =
        subjects.stream()
            .filter(term -> isValue(term) && !(term.expr() instanceof Expr.Text))
            .toList();
    List<Place> places = shown.stream().map(subject -> subject.expr().place()).toList();
    Ir topic = Build.literal(new Notes.Topic(depth, formula, truth, definition, places));
    return invoke(
        site, "note", topic, closures(site, shown.stream().map(lowering::value).toList()));
  }

  private @Nullable Definition definition(Term term) {
    return lowering.naming.principals.definition(term);
  }

  private static boolean isConstantName(Term term) {
    return term.expr() instanceof Expr.Apply apply
        && apply.symbol() instanceof Symbol.Declared name
        && name.kind() == Symbol.Kind.CONSTANT
        && name.arity() == 0;
  }

  /** Evaluating a random choice again would give another value, and change those after it. */
  private boolean isValue(Term term) {
    return !(term.expr() instanceof Expr.OperatorArgument)
        && !lowering.analysis.has(term, Analysis.TEMPORAL)
        && !lowering.value(term).facts().has(Facts.IMPURE);
  }

  private static List<Term> children(Term term) {
    return term.expr() instanceof Expr.Except
        ? List.of()
        : Syntax.children(term.expr()).stream().map(term::at).toList();
  }

  private Ir has(Term term, boolean truth) {
    Ir value = lowering.truth(term);
    return truth ? value : Build.not(term.site(), value);
  }

  /** Runs one piece of code after another, whatever its result. */
  Ir then(Term term, Ir first, Ir second) {
    return lowering.locals.with(term.site(), first, unused -> second);
  }

  private static Ir closures(Site site, List<Ir> values) {
    return Build.array(
        site,
        Closure[].class,
        values.stream().map(value -> ActionCalls.asClosure(site, value)).toList());
  }

  static Ir invoke(Site site, String method, Ir... arguments) {
    return Build.invoke(site, Primitive.of(Notes.class, method, Facts.STATEFUL), arguments);
  }
}
