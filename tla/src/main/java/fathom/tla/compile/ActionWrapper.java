package fathom.tla.compile;

import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands around a choice between many actions, as in {@code Guard /\ (A \/ B ...) /\ Tail}. To
 * TLC that is one action. Here each choice becomes a part with the same guards and tail, so that
 * the many which are disabled in a state cost only a lookup.
 */
record ActionWrapper(Ir guards, ScopedExpr choice, Ir tail) {
  private static final int LEAST_CHOICES = 4;

  /** Takes a conjunction apart, or returns null if it is best left whole. */
  static @Nullable ActionWrapper of(ScopedExpr conjunction, Ir stepTest, Lowering lowering) {
    List<ScopedExpr> conjuncts = conjunction.operands();
    int first = lowering.actions.firstAssigning(conjuncts, EvaluationMode.STEP);
    if (first == conjuncts.size()
        || !lowering.naming.isPrincipal(conjuncts.get(first))
        || choices(conjuncts.get(first), lowering) < LEAST_CHOICES) {
      return null;
    }
    CodeSite site = conjunction.site();
    Ir guards = lowering.actions.sharedGuards(conjuncts.subList(0, first));
    if (guards.facts().has(CodeFacts.IMPURE)) {
      return null;
    }
    Ir tail = lowering.actions.tail(site, conjuncts.subList(first + 1, conjuncts.size()), stepTest);
    return new ActionWrapper(
        IrBuilder.shared(site, guards), conjuncts.get(first), IrBuilder.shared(site, tail));
  }

  private static int choices(ScopedExpr term, Lowering lowering) {
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.STEP);
    if (entered != null) {
      return choices(entered.term(), lowering);
    }
    if (term.binds(Expr.Binder.EXISTS)) {
      return choices(term.body(), lowering);
    }
    int count = 0;
    for (ScopedExpr disjunct : term.is(Operator.OR) ? term.operands() : List.<ScopedExpr>of()) {
      count += count < LEAST_CHOICES ? choices(disjunct, lowering) : 0;
    }
    return Math.max(1, count);
  }
}
