package fathom.tla.compile.lower;

import fathom.model.Place;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.ExplanationNotes;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds code that writes {@link ExplanationNotes}: why a rule is false, and with which arguments an
 * action was taken. For the search it adds nothing.
 */
public final class ExplanationCode {
  /** How many parts of one formula, and of all, are taken apart. The rest stay whole. */
  private static final int MAX_PARTS = 300;

  private static final int MAX_PARTS_IN_ALL = 6000;

  private final Lowering lowering;
  private final boolean explains;
  private final FlagExplanations flags;
  private int parts;
  private int partsInAll;

  ExplanationCode(Lowering lowering, boolean explains) {
    this.lowering = lowering;
    this.explains = explains;
    flags = new FlagExplanations(lowering);
  }

  public boolean explains() {
    return explains;
  }

  /** Whether this compilation explains what has this role. */
  public boolean explains(Part.Role role) {
    return explains
        && (role == Part.Role.INVARIANT
            || role == Part.Role.INITIAL_PROPERTY
            || role == Part.Role.STEP_PROPERTY);
  }

  /** Lowers a predicate. A rule notes why it is false. */
  public Ir checked(Part.Role role, ScopedExpr rule) {
    Ir truth = lowering.truth(rule);
    if (!explains(role)) {
      return truth;
    }
    return IrBuilder.or(rule.site(), truth, then(rule, explain(rule, false), IrBuilder.FALSE));
  }

  /** Notes the arguments of a call, and runs the code. */
  Ir called(CodeSite site, @Nullable ScopedExpr call, Ir code) {
    if (!explains) {
      return code;
    }
    return IrBuilder.and(site, invoke(site, "called", argumentsOf(site, call)), code);
  }

  /** Returns an array with the code of each argument of a call. */
  Ir argumentsOf(CodeSite site, @Nullable ScopedExpr call) {
    return arguments(site, call == null ? List.of() : children(call));
  }

  Ir arguments(CodeSite site, List<ScopedExpr> terms) {
    List<Ir> arguments = new ArrayList<>();
    for (ScopedExpr argument : terms) {
      arguments.add(isValue(argument) ? lowering.value(argument) : Primitives.fail(site, ""));
    }
    return closures(site, arguments);
  }

  /** Attaches an explanation to each Boolean variable or field that part of an action sets. */
  Ir flagged(ScopedExpr term, EvaluationMode mode, Ir code) {
    return explains && mode == EvaluationMode.STEP && partsInAll < MAX_PARTS_IN_ALL
        ? flags.around(term, code)
        : code;
  }

  /** Returns code that says why a formula has the given value, and runs only where it has. */
  Ir explain(ScopedExpr formula, boolean truth) {
    parts = 0;
    return explain(formula, truth, 0);
  }

  /** Returns code that says why a formula is false, however many have been explained before. */
  Ir explainInFull(ScopedExpr formula) {
    partsInAll = 0;
    return explain(formula, false);
  }

  private Ir explain(ScopedExpr term, boolean truth, int depth) {
    if (++parts > MAX_PARTS || ++partsInAll > MAX_PARTS_IN_ALL || isConstantName(term)) {
      return claim(term, truth, depth, List.of());
    }
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    if (entered != null) {
      boolean isCall = definition(term) != null;
      Ir inner = entered.bind(explain(entered.term(), truth, depth + (isCall ? 1 : 0)));
      return isCall
          ? IrBuilder.and(term.site(), claim(term, truth, depth, children(term)), inner)
          : inner;
    }
    if (term.expr() instanceof Expr.Binding binding && SyntaxQueries.isBounded(binding)) {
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
  private Ir first(ScopedExpr junction, boolean truth, int depth) {
    List<ScopedExpr> operands = junction.operands();
    List<Ir> reasons = operands.stream().map(operand -> explain(operand, truth, depth)).toList();
    Ir code = reasons.get(reasons.size() - 1);
    for (int i = operands.size() - 2; i >= 0; i--) {
      code = IrBuilder.choice(junction.site(), has(operands.get(i), truth), reasons.get(i), code);
    }
    return code;
  }

  private Ir each(ScopedExpr junction, boolean truth, int depth) {
    Ir code = IrBuilder.TRUE;
    for (ScopedExpr operand : junction.operands()) {
      code = then(junction, code, explain(operand, truth, depth));
    }
    return code;
  }

  /** Names the element that decides a quantifier, or else its first few. */
  private Ir quantified(ScopedExpr term, Expr.Binding binding, boolean truth, int depth) {
    CodeSite site = term.site();
    boolean isExists = binding.binder() == Expr.Binder.EXISTS;
    if (!isExists && binding.binder() != Expr.Binder.FOR_ALL) {
      return claim(term, truth, depth, List.of());
    }
    if (isExists == truth) {
      return lowering.binders.exists(
          term,
          body ->
              IrBuilder.and(
                  site,
                  has(body, truth),
                  then(term, instance(binding, body, truth, depth), IrBuilder.TRUE)));
    }
    List<ScopedExpr> sets = children(term).subList(0, binding.bounds().size());
    Ir instances =
        lowering.binders.exists(
            term, body -> IrBuilder.not(site, instance(binding, body, truth, depth + 1)));
    return IrBuilder.and(site, claim(term, truth, depth, sets), instances);
  }

  /** Explains the body for one element. The code gives false once the limit on notes is reached. */
  private Ir instance(Expr.Binding binding, ScopedExpr body, boolean truth, int depth) {
    List<ScopedExpr> names = new ArrayList<>();
    for (Expr.Bound bound : binding.bounds()) {
      for (Symbol name : bound.names()) {
        names.add(body.at(new Expr.Apply(name, List.of(), name.place())));
      }
    }
    Ir named = note(body.site(), depth, null, truth, null, names);
    return IrBuilder.and(
        body.site(), named, then(body, explain(body, truth, depth + 1), IrBuilder.TRUE));
  }

  Ir claim(ScopedExpr term, boolean truth, int depth, List<ScopedExpr> subjects) {
    Definition definition = definition(term);
    Place defined = definition == null ? null : definition.place();
    return note(term.site(), depth, term.expr().place(), truth, defined, subjects);
  }

  private Ir note(
      CodeSite site,
      int depth,
      @Nullable Place formula,
      boolean truth,
      @Nullable Place definition,
      List<ScopedExpr> subjects) {
    List<ScopedExpr> shown =
        subjects.stream()
            .filter(term -> isValue(term) && !(term.expr() instanceof Expr.Text))
            .toList();
    List<Place> places = shown.stream().map(subject -> subject.expr().place()).toList();
    Ir topic =
        IrBuilder.literal(new ExplanationNotes.Topic(depth, formula, truth, definition, places));
    return invoke(
        site, "note", topic, closures(site, shown.stream().map(lowering::value).toList()));
  }

  private @Nullable Definition definition(ScopedExpr term) {
    return lowering.naming.principals.definition(term);
  }

  private static boolean isConstantName(ScopedExpr term) {
    return term.expr() instanceof Expr.Apply apply
        && apply.symbol() instanceof Symbol.Declared name
        && name.kind() == Symbol.Kind.CONSTANT
        && name.arity() == 0;
  }

  /** Evaluating a random choice again would give another value, and change those after it. */
  private boolean isValue(ScopedExpr term) {
    return !(term.expr() instanceof Expr.OperatorArgument)
        && !lowering.analysis.has(term, TraitAnalysis.TEMPORAL)
        && !lowering
            .value(term)
            .facts()
            .has(lowering.probes.isOn() ? CodeFacts.DRAWS : CodeFacts.IMPURE);
  }

  private static List<ScopedExpr> children(ScopedExpr term) {
    return term.expr() instanceof Expr.Except
        ? List.of()
        : SyntaxQueries.children(term.expr()).stream().map(term::at).toList();
  }

  private Ir has(ScopedExpr term, boolean truth) {
    Ir value = lowering.truth(term);
    return truth ? value : IrBuilder.not(term.site(), value);
  }

  /** Runs one piece of code after another, whatever its result. */
  Ir then(ScopedExpr term, Ir first, Ir second) {
    return lowering.locals.with(term.site(), first, unused -> second);
  }

  private static Ir closures(CodeSite site, List<Ir> values) {
    return IrBuilder.array(
        site,
        Closure[].class,
        values.stream().map(value -> ActionCalls.asClosure(site, value)).toList());
  }

  static Ir invoke(CodeSite site, String method, Ir... arguments) {
    return IrBuilder.invoke(
        site, Primitive.of(ExplanationNotes.class, method, CodeFacts.STATEFUL), arguments);
  }
}
