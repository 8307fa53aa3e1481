package fathom.tla.compile;

import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the temporal conjuncts of a specification, other than its {@code [][Next]_vars},
 * ask of finite behaviours: a test of each initial state, and a test of each step.
 *
 * <p>Each part of a conjunct is a state predicate, {@code []P}, {@code [][A]_v}, a liveness
 * condition, or a Boolean combination of these. Any other part is {@link #unenforced}, and so is a
 * {@code []} that holds only under a condition that is not constant. The two tests then let through
 * more behaviours than the specification has.
 */
final class SpecConjuncts {
  private final Lowering lowering;
  private final Resolver resolver;
  private final Ir initialTest;
  private final Ir stepTest;
  private @Nullable ScopedExpr unenforced;

  /** The recursive operators that {@link #isLiveness} is inside. */
  private final Set<Recursion> open = new HashSet<>();

  /** A formula, or its negation. */
  private record Signed(ScopedExpr term, boolean isPositive) {
    Signed with(ScopedExpr other) {
      return new Signed(other, isPositive);
    }

    Signed negated() {
      return new Signed(term, !isPositive);
    }

    Signed operand(int index) {
      return with(term.operand(index));
    }

    /** Whether it is {@code []F} or {@code ~<>F}. */
    boolean isAlways() {
      return term.is(isPositive ? Operator.ALWAYS : Operator.EVENTUALLY);
    }
  }

  private record Junction(boolean isAll, List<Signed> operands) {}

  private record Recursion(Definition definition, boolean isPositive) {}

  SpecConjuncts(Lowering lowering, SpecificationFormula behaviour) {
    this.lowering = lowering;
    resolver = lowering.resolver;
    Ir initial = IrBuilder.TRUE;
    Ir step = IrBuilder.TRUE;
    for (ScopedExpr conjunct : behaviour.fairness) {
      Signed formula = new Signed(conjunct, true);
      Ir onStep = onStep(formula);
      // [][Next]_v also allows the steps that change only other variables, and no search lists
      // those. With a rule for them, the user clearly means them to be taken.
      if (!isTrue(onStep) && !behaviour.subscriptHasAllVariables()) {
        leaveUnenforced(conjunct);
      }
      step = and(conjunct.site(), step, IrBuilder.shared(conjunct.site(), onStep));
      initial = and(conjunct.site(), initial, initially(formula));
    }
    initialTest = initial;
    stepTest = step;
  }

  Ir initialTest() {
    return initialTest;
  }

  Ir stepTest() {
    return stepTest;
  }

  boolean restrictsSteps() {
    return !isTrue(stepTest);
  }

  /** Returns the first part that may rule out finite behaviours which pass both tests. */
  @Nullable ScopedExpr unenforced() {
    return unenforced;
  }

  private Ir initially(Signed formula) {
    ScopedExpr term = formula.term();
    if (!isTemporal(term)) {
      return isAction(term) ? IrBuilder.TRUE : signed(formula, lowering.truth(term));
    }
    if (isLiveness(formula, false)) {
      return IrBuilder.TRUE;
    }
    if (formula.isAlways()) {
      return isTemporal(term.operand(0)) ? IrBuilder.TRUE : initially(formula.operand(0));
    }
    return Objects.requireNonNullElse(combine(formula, this::initially), IrBuilder.TRUE);
  }

  private Ir onStep(Signed formula) {
    ScopedExpr term = formula.term();
    if (!isTemporal(term)) {
      return isAction(term) ? leaveUnenforced(term) : IrBuilder.TRUE;
    }
    if (!hasStepRule(formula)) {
      return IrBuilder.TRUE;
    }
    if (formula.isAlways()) {
      return isTemporal(term.operand(0)) ? leaveUnenforced(term) : always(formula.operand(0));
    }
    if (!isFixedChoice(formula)) {
      return leaveUnenforced(term);
    }
    Junction junction = junction(formula);
    boolean isChoice = junction != null && !junction.isAll();
    Ir code =
        combine(
            formula,
            part ->
                isChoice && lowering.analysis.isConstant(part.term())
                    ? signed(part, lowering.truth(part.term()))
                    : onStep(part));
    return code == null ? leaveUnenforced(term) : code;
  }

  /** Lowers the operand of a {@code []} as a test of a step. */
  private Ir always(Signed operand) {
    ScopedExpr term = operand.term();
    if (!isAction(term)) {
      return signed(operand, lowering.accesses.primed(term));
    }
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.INITIAL);
    if (entered != null) {
      return entered.bind(always(operand.with(entered.term())));
    }
    if (!term.is(operand.isPositive() ? Operator.BOX_ACTION : Operator.ANGLE_ACTION)) {
      return leaveUnenforced(term);
    }
    Ir action = signed(operand, lowering.truth(term.operand(0)));
    return IrBuilder.or(term.site(), lowering.accesses.unchanged(term.operand(1)), action);
  }

  /**
   * Lowers a definition, a Boolean operator, a condition or a quantifier, given the code for the
   * formulas directly inside it. Returns null for anything else.
   */
  private @Nullable Ir combine(Signed formula, Function<Signed, Ir> part) {
    ScopedExpr term = formula.term();
    CodeSite site = term.site();
    // In this mode every name that depends on a state is evaluated at each use.
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.INITIAL);
    Junction junction = junction(formula);
    if (entered != null) {
      return entered.bind(part.apply(formula.with(entered.term())));
    } else if (junction != null) {
      Ir code = IrBuilder.truth(junction.isAll());
      for (Signed operand : junction.operands()) {
        Ir next = part.apply(operand);
        code = junction.isAll() ? and(site, code, next) : IrBuilder.or(site, code, next);
      }
      return code;
    } else if (isConditional(term)) {
      return lowering.expressions.conditional(
          term, boolean.class, arm -> part.apply(formula.with(arm)));
    } else if (!isQuantifier(term)) {
      return null;
    } else if (!isUniversal(formula)) {
      return lowering.binders.exists(term, body -> part.apply(formula.with(body)));
    }
    return IrBuilder.not(
        site,
        lowering.binders.exists(term, body -> IrBuilder.not(site, part.apply(formula.with(body)))));
  }

  /** Whether constants alone decide which of the formulas directly inside it must hold. */
  private boolean isFixedChoice(Signed formula) {
    ScopedExpr term = formula.term();
    Junction junction = junction(formula);
    if (junction != null) {
      return junction.isAll()
          || junction.operands().stream()
                  .filter(it -> !lowering.analysis.isConstant(it.term()))
                  .count()
              <= 1;
    }
    if (isQuantifier(term)) {
      List<Expr> children = SyntaxQueries.children(term.expr());
      return isUniversal(formula)
          && children.subList(0, children.size() - 1).stream()
              .allMatch(set -> lowering.analysis.isConstant(term.at(set)));
    }
    return !isConditional(term) || tests(term).stream().allMatch(lowering.analysis::isConstant);
  }

  /** Whether some part of it is neither a state predicate nor a liveness condition. */
  private boolean hasStepRule(Signed formula) {
    if (!isTemporal(formula.term()) || isLiveness(formula, true)) {
      return false;
    }
    List<Signed> parts = parts(formula);
    return parts.isEmpty() || parts.stream().anyMatch(this::hasStepRule);
  }

  /**
   * Whether every finite sequence of states can be continued so that the formula holds.
   *
   * @param assumesWitness whether the set of an {@code \E} is taken to have an element
   */
  private boolean isLiveness(Signed formula, boolean assumesWitness) {
    ScopedExpr term = formula.term();
    if (!isTemporal(term)) {
      return resolver.unfold(term).is(formula.isPositive() ? Operator.TRUE : Operator.FALSE);
    } else if (formula.isAlways()) {
      return isLiveness(formula.operand(0), true);
    } else if (formula.negated().isAlways()
        || term.is(Operator.LEADS_TO)
        || term.is(Operator.WEAK_FAIRNESS)
        || term.is(Operator.STRONG_FAIRNESS)) {
      return true;
    } else if (isQuantifier(term) && !isUniversal(formula) && !assumesWitness) {
      return false;
    }
    List<Signed> parts = parts(formula);
    if (parts.isEmpty()) {
      return isRecursiveLiveness(formula);
    }
    Junction junction = junction(formula);
    return (junction != null && !junction.isAll())
        ? parts.stream().anyMatch(part -> isLiveness(part, assumesWitness))
        : parts.stream().allMatch(part -> isLiveness(part, assumesWitness));
  }

  /** By induction: a call inside the operator's own body may be taken for a liveness condition. */
  private boolean isRecursiveLiveness(Signed formula) {
    ScopedExpr term = formula.term();
    if (!(resolver.applied(term) instanceof Binding.Defined defined
        && resolver.nativeOf(defined.definition()) == null)) {
      return false;
    }
    Recursion recursion = new Recursion(defined.definition(), formula.isPositive());
    if (!open.add(recursion)) {
      return !lowering.analysis.anyArgumentHas(term, TraitAnalysis.TEMPORAL);
    }
    ScopedExpr body = resolver.inline(defined, term, EvaluationMode.INITIAL).term();
    boolean isLiveness = isLiveness(formula.with(body), true);
    open.remove(recursion);
    return isLiveness;
  }

  /** Returns the formulas that {@link #combine} would ask for, only to be looked at. */
  private List<Signed> parts(Signed formula) {
    ScopedExpr term = formula.term();
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.INITIAL);
    Junction junction = junction(formula);
    if (entered != null) {
      return List.of(formula.with(entered.term()));
    } else if (junction != null) {
      return junction.operands();
    } else if (isConditional(term)) {
      List<ScopedExpr> tests = tests(term);
      return term.operands().stream().filter(it -> !tests.contains(it)).map(formula::with).toList();
    }
    return isQuantifier(term) ? List.of(formula.with(term.body())) : List.of();
  }

  private static @Nullable Junction junction(Signed formula) {
    ScopedExpr term = formula.term();
    if (term.is(Operator.AND) || term.is(Operator.OR)) {
      return new Junction(
          term.is(Operator.AND) == formula.isPositive(),
          term.operands().stream().map(formula::with).toList());
    } else if (term.is(Operator.IMPLIES)) {
      return new Junction(
          !formula.isPositive(), List.of(formula.operand(0).negated(), formula.operand(1)));
    }
    return term.is(Operator.NOT) ? new Junction(true, List.of(formula.operand(0).negated())) : null;
  }

  private boolean isConditional(ScopedExpr term) {
    return term.isConditional() && tests(term).stream().noneMatch(this::isTemporal);
  }

  private static List<ScopedExpr> tests(ScopedExpr conditional) {
    List<ScopedExpr> operands = conditional.operands();
    return IntStream.range(0, operands.size() / 2).mapToObj(arm -> operands.get(2 * arm)).toList();
  }

  private static boolean isQuantifier(ScopedExpr term) {
    return (term.binds(Expr.Binder.FOR_ALL) || term.binds(Expr.Binder.EXISTS))
        && SyntaxQueries.isBounded((Expr.Binding) term.expr());
  }

  private static boolean isUniversal(Signed quantifier) {
    return quantifier.term().binds(Expr.Binder.FOR_ALL) == quantifier.isPositive();
  }

  private Ir leaveUnenforced(ScopedExpr part) {
    unenforced = unenforced == null ? part : unenforced;
    return IrBuilder.TRUE;
  }

  private boolean isTemporal(ScopedExpr term) {
    return lowering.analysis.has(term, TraitAnalysis.TEMPORAL);
  }

  private boolean isAction(ScopedExpr term) {
    return lowering.analysis.has(term, TraitAnalysis.ACTION);
  }

  private static Ir signed(Signed formula, Ir code) {
    CodeSite site = formula.term().site();
    Ir truth = IrBuilder.as(site, boolean.class, code);
    return formula.isPositive() ? truth : IrBuilder.not(site, truth);
  }

  private static Ir and(CodeSite site, Ir first, Ir second) {
    return isTrue(second) ? first : IrBuilder.and(site, first, second);
  }

  private static boolean isTrue(Ir code) {
    return code.equals(IrBuilder.TRUE);
  }
}
