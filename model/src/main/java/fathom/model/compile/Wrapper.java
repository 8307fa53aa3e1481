package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Site;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands around a choice between many actions, as in {@code Guard /\ (A \/ B ...) /\ Tail}. To
 * TLC that is one action. Here each choice becomes a part with the same guards and tail, so that
 * the many which are disabled in a state cost only a lookup.
 */
record Wrapper(Ir guards, Term choice, Ir tail) {
  private static final int LEAST_CHOICES = 4;

  /** Takes a conjunction apart, or returns null if it is best left whole. */
  static @Nullable Wrapper of(Term conjunction, Ir stepTest, Lowering lowering) {
    List<Term> conjuncts = conjunction.operands();
    int first = lowering.actions.firstAssigning(conjuncts, Goal.STEP);
    if (first == conjuncts.size()
        || !lowering.naming.isPrincipal(conjuncts.get(first))
        || choices(conjuncts.get(first), lowering) < LEAST_CHOICES) {
      return null;
    }
    Site site = conjunction.site();
    Ir guards = lowering.actions.conjunction(conjuncts.subList(0, first), Goal.STEP, Build.TRUE);
    if (guards.facts().has(Facts.IMPURE)) {
      return null;
    }
    Ir tail =
        lowering.actions.ending(site, conjuncts.subList(first + 1, conjuncts.size()), stepTest);
    return new Wrapper(Build.shared(site, guards), conjuncts.get(first), Build.shared(site, tail));
  }

  private static int choices(Term term, Lowering lowering) {
    Resolver.Entered entered = lowering.resolver.enter(term, Goal.STEP);
    if (entered != null) {
      return choices(entered.term(), lowering);
    }
    if (term.binds(Expr.Binder.EXISTS)) {
      return choices(term.at(((Expr.Binding) term.expr()).body()), lowering);
    }
    int count = 0;
    for (Term disjunct : term.is(Operator.OR) ? term.operands() : List.<Term>of()) {
      count += count < LEAST_CHOICES ? choices(disjunct, lowering) : 0;
    }
    return Math.max(1, count);
  }
}
