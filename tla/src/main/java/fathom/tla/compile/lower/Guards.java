package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.GuardCounts;
import fathom.tla.runtime.QueryCache;
import fathom.tla.syntax.Expr;
import fathom.tla.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Counts the ways in which a guard holds. TLC takes each true disjunct and each witness as a branch
 * of its own, and generates the same successor again. Counting them gives its figure with one run
 * of the rest of the action.
 */
record Guards(Lowering lowering) {
  private static final Primitive MULTIPLY = Primitive.of(GuardCounts.class, "multiplyWays");
  private static final Primitive NEW_COUNTER = Primitive.of(GuardCounts.class, "newCounter");
  private static final Primitive TOTAL = Primitive.of(GuardCounts.class, "total");
  private static final Primitive WITNESS = Primitive.of(GuardCounts.class, "addWitness");
  private static final Primitive INSTANCE = Primitive.of(GuardCounts.class, "multiplyInstance");
  private static final Ir ZERO = IrBuilder.integer(0);
  private static final Ir ONE = IrBuilder.integer(1);

  Ir ways(ScopedExpr term) {
    if (!lowering.analysis.has(term, TraitAnalysis.BRANCHES)) {
      return once(term);
    }
    return switch (lowering.cachedArguments.at(term)) {
      case NEVER -> lowering.failedCalls.ofValue(term, branches(term));
      case IF_PASSED, IF_TESTED -> orOnce(term, branches(term));
      case SURELY -> once(term);
    };
  }

  /**
   * Counts a guard whose value TLC may have already. If a later disjunct has no value, TLC either
   * has it or fails.
   */
  Ir orOnce(ScopedExpr guard, Ir ways) {
    return lowering.locals.attempt(guard.site(), ways, once(guard));
  }

  private Ir branches(ScopedExpr term) {
    CodeSite site = term.site();
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    if (lowering.resolver.applied(term) instanceof Binding.Defined defined
        && (entered == null || !needsArgumentText(term))) {
      return lowering.calls.call(site, defined, Calls.Form.WAYS, lowering.calls.arguments(term));
    }
    if (entered != null) {
      return entered.bind(ways(entered.term()));
    }
    if (term.expr() instanceof Expr.Binding binding && SyntaxQueries.isBounded(binding)) {
      return quantified(term, binding.binder() == Expr.Binder.EXISTS);
    }
    if (!(term.expr() instanceof Expr.Builtin builtin)) {
      return once(term);
    }
    return switch (builtin.operator()) {
      case AND -> conjunction(term.operands());
      case OR -> disjunction(term.operands());
      case IF, CASE -> lowering.expressions.conditional(term, int.class, this::ways);
      case IMPLIES ->
          IrBuilder.choice(site, lowering.truth(term.operand(0)), ways(term.operand(1)), ONE);
      case APPLY ->
          Objects.requireNonNullElseGet(lowering.applications.ways(term), () -> once(term));
      default -> once(term);
    };
  }

  private boolean needsArgumentText(ScopedExpr use) {
    return lowering.analysis.has(use, TraitAnalysis.USES_ENABLED)
        || lowering.analysis.anyArgumentHas(use, TraitAnalysis.BRANCHES);
  }

  Ir once(ScopedExpr term) {
    return IrBuilder.choice(term.site(), lowering.truth(term), ONE, ZERO);
  }

  private Ir conjunction(List<ScopedExpr> conjuncts) {
    Ir product = ways(conjuncts.get(conjuncts.size() - 1));
    for (int i = conjuncts.size() - 2; i >= 0; i--) {
      ScopedExpr conjunct = conjuncts.get(i);
      CodeSite site = conjunct.site();
      Ir rest = product;
      product =
          !lowering.analysis.has(conjunct, TraitAnalysis.BRANCHES)
              ? IrBuilder.choice(site, lowering.truth(conjunct), rest, ZERO)
              : lowering.locals.with(
                  site,
                  ways(conjunct),
                  first ->
                      IrBuilder.choice(
                          site,
                          IrBuilder.invoke(site, Primitives.SAME_INT, first, ZERO),
                          ZERO,
                          IrBuilder.invoke(site, MULTIPLY, first, rest)));
    }
    return product;
  }

  private Ir disjunction(List<ScopedExpr> disjuncts) {
    Ir sum = ways(disjuncts.get(0));
    for (ScopedExpr disjunct : disjuncts.subList(1, disjuncts.size())) {
      sum = IrBuilder.invoke(disjunct.site(), Primitives.ADD_WAYS, sum, ways(disjunct));
    }
    return sum;
  }

  private Ir quantified(ScopedExpr term, boolean isExists) {
    CodeSite site = term.site();
    Binders binders = lowering.binders;
    if (((Expr.Binding) term.expr()).bounds().size() > 1) {
      return counting(
          site, isExists, count -> binders.exists(term, body -> count.apply(ways(body))));
    }
    Ir set = binders.domain(term);
    if (!FlatLoops.mayBeFlat(set)) {
      return counting(
          site, isExists, count -> binders.exists(term, set, body -> count.apply(ways(body))));
    }
    Routine body = binders.rule(term, this::ways);
    Var var = lowering.locals.strict(Value.class);
    Ir ways = FlatLoops.on(site, body, IrBuilder.local(var));
    return lowering.flatLoops.fold(
        site,
        isExists ? QueryCache.Fold.SUM : QueryCache.Fold.PRODUCT,
        set,
        body,
        known ->
            counting(
                site, isExists, count -> IrBuilder.exists(site, var, known, count.apply(ways))));
  }

  /**
   * Builds a sum or product of ways, from a loop that is given how to count those of an element.
   */
  private Ir counting(CodeSite site, boolean isSum, Function<UnaryOperator<Ir>, Ir> loop) {
    return lowering.locals.with(
        site,
        IrBuilder.invoke(site, NEW_COUNTER, isSum ? ZERO : ONE),
        counter ->
            lowering.locals.with(
                site,
                loop.apply(
                    ways -> IrBuilder.invoke(site, isSum ? WITNESS : INSTANCE, counter, ways)),
                unused -> IrBuilder.invoke(site, TOTAL, counter)));
  }
}
