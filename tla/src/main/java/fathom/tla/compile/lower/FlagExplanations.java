package fathom.tla.compile.lower;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Explains Boolean variables and fields. Many specs judge a step inside the action, and have an
 * invariant that only reads the result, so the rule's own text says nothing.
 */
record FlagExplanations(Lowering lowering) {

  /** Runs the code of part of an action with an explanation at hand for each flag that it sets. */
  Ir around(ScopedExpr term, Ir code) {
    ExplanationCode explanations = lowering.explanations;
    Ir all = code;
    for (Map.Entry<String, ScopedExpr> flag : stored(term).entrySet()) {
      ScopedExpr formula = flag.getValue();
      if (isCompound(formula)) {
        Ir why =
            IrBuilder.choice(
                term.site(),
                lowering.truth(formula),
                explanations.explain(formula, true),
                explanations.explain(formula, false));
        all = withFlag(term.site(), flag.getKey(), why, all);
      }
    }
    for (ScopedExpr conjunct : term.is(Operator.AND) ? term.operands() : List.<ScopedExpr>of()) {
      for (Map.Entry<String, ScopedExpr> flag : stored(conjunct).entrySet()) {
        if (isLiteral(flag.getValue())) {
          all = withFlag(term.site(), flag.getKey(), guards(term, conjunct), all);
        }
      }
    }
    return all;
  }

  /** A flag that is simply set is explained by the guards beside its assignment. */
  private Ir guards(ScopedExpr conjunction, ScopedExpr assignment) {
    ExplanationCode explanations = lowering.explanations;
    Ir why = explanations.claim(assignment, true, 0, List.of());
    for (ScopedExpr guard : conjunction.operands()) {
      if (!lowering.analysis.has(guard, TraitAnalysis.ACTION)) {
        why = explanations.then(guard, why, explanations.explain(guard, true));
      }
    }
    return why;
  }

  private static Ir withFlag(CodeSite site, String path, Ir why, Ir code) {
    Ir push =
        ExplanationCode.invoke(
            site, "pushFlag", IrBuilder.literal(path), ActionCalls.asClosure(site, why));
    return IrBuilder.and(site, push, ExplanationCode.invoke(site, "popFlag", code));
  }

  /** Returns what an assignment stores in its variable, or in each of its fields, by path. */
  private Map<String, ScopedExpr> stored(ScopedExpr term) {
    Map<String, ScopedExpr> stored = new LinkedHashMap<>();
    int variable = term.is(Operator.EQUAL) ? lowering.resolver.primedVariable(term.operand(0)) : -1;
    if (!lowering.resolver.isOfState(variable)) {
      return stored;
    }
    String name = lowering.variables.get(variable);
    ScopedExpr value = term.operand(1);
    if (value.is(Operator.RECORD)) {
      List<ScopedExpr> items = value.operands();
      for (int i = 0; i < items.size(); i += 2) {
        stored.put(name + "." + ((Expr.Text) items.get(i).expr()).value(), items.get(i + 1));
      }
    } else if (value.expr() instanceof Expr.Except except) {
      for (Expr.Update update : except.updates()) {
        // Any other value may use @, which has no meaning outside its EXCEPT.
        if (update.path().size() == 1
            && update.path().get(0) instanceof Expr.Text field
            && isLiteral(value.at(update.value()))) {
          stored.put(name + "." + field.value(), value.at(update.value()));
        }
      }
    } else {
      stored.put(name, value);
    }
    return stored;
  }

  private static boolean isLiteral(ScopedExpr term) {
    return term.is(Operator.TRUE) || term.is(Operator.FALSE);
  }

  /** Whether a term is a formula that has parts. */
  private boolean isCompound(ScopedExpr term) {
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    return entered != null
        ? isCompound(entered.term())
        : term.is(Operator.AND)
            || term.is(Operator.OR)
            || term.is(Operator.IMPLIES)
            || term.binds(Expr.Binder.FOR_ALL)
            || term.binds(Expr.Binder.EXISTS);
  }
}
