package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.Map;

/**
 * Spares a test of {@code \E x \in S : Action} on a given step its loop, where a guard or an {@code
 * UNCHANGED} that does not mention x is false. A trace spec often has the system's own next-state
 * relation as a property, with quantifiers over sets that grow with the log.
 *
 * <p>The quantifier is then false in TLA+, though TLC might have met an error in the loop. One that
 * has an assertion or an effect is never screened.
 */
final class QuantifierScreen {
  /** How many parts of a body are looked at. */
  private static final int MAX_PARTS = 200;

  private static final Binding VARYING = new Binding.Bound(IrBuilder.TRUE, TraitAnalysis.VARIES);

  private final Lowering lowering;
  private int parts;

  private QuantifierScreen(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Puts the screen in front of a quantifier's code, if it has one. */
  static Ir around(Lowering lowering, ScopedExpr quantifier, Ir code) {
    TraitAnalysis analysis = lowering.analysis;
    if (!lowering.screensQuantifiers
        || !quantifier.binds(Expr.Binder.EXISTS)
        || !analysis.has(quantifier, TraitAnalysis.ACTION)
        || analysis.has(quantifier, TraitAnalysis.ASSERTS | TraitAnalysis.USES_ENABLED)
        || code.facts().has(CodeFacts.IMPURE)) {
      return code;
    }
    Ir screen = new QuantifierScreen(lowering).necessary(quantifier);
    if (screen instanceof Ir.Literal) {
      return code;
    }
    // Without the conjuncts before it, a guard may have no value.
    Ir passes = lowering.locals.attempt(quantifier.site(), screen, IrBuilder.TRUE);
    return IrBuilder.and(quantifier.site(), passes, code);
  }

  /** Returns a condition that holds wherever the term does, and uses none of the bound names. */
  private Ir necessary(ScopedExpr term) {
    boolean isTest =
        !lowering.analysis.has(term, TraitAnalysis.ACTION) || term.is(Operator.UNCHANGED);
    if (++parts > MAX_PARTS) {
      return IrBuilder.TRUE;
    } else if (isTest && !lowering.analysis.has(term, TraitAnalysis.VARIES)) {
      return lowering.truth(term);
    } else if (term.is(Operator.AND)) {
      Ir all = IrBuilder.TRUE;
      for (ScopedExpr conjunct : term.operands()) {
        Ir next = necessary(conjunct);
        all = next == IrBuilder.TRUE ? all : IrBuilder.and(term.site(), all, next);
      }
      return all;
    } else if (term.binds(Expr.Binder.EXISTS)) {
      var quantifier = (Expr.Binding) term.expr();
      Map<Symbol, Binding> names = new HashMap<>();
      quantifier.bounds().forEach(bound -> bound.names().forEach(it -> names.put(it, VARYING)));
      return necessary(new ScopedExpr(quantifier.body(), term.scope().with(names)));
    }
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    return entered == null ? IrBuilder.TRUE : entered.bind(necessary(entered.term()));
  }
}
