package fathom.tla.compile.lower;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.runtime.ConjunctProbes;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Puts each part of an action under one of the {@link ConjunctProbes}, to explain a rejected log or
 * a disabled action. For any other purpose it adds nothing.
 */
public final class ProbeCode {
  private static final Primitive PROBE =
      Primitive.of(ConjunctProbes.class, "probe", CodeFacts.STATEFUL);
  private static final Primitive PASS =
      Primitive.of(ConjunctProbes.class, "pass", CodeFacts.STATEFUL);

  private static final Primitive ENTER =
      Primitive.of(ConjunctProbes.class, "enter", CodeFacts.STATEFUL);

  /** The operators whose operands have probes of their own, which say all that there is to say. */
  private static final Set<Operator> STRUCTURE =
      Set.of(Operator.AND, Operator.OR, Operator.IF, Operator.CASE, Operator.IMPLIES);

  private final Lowering lowering;
  private final Spec.Config config;
  private final List<ConjunctProbes.Branch> branches = new ArrayList<>();
  private boolean isOn;
  private boolean namesActions;

  ProbeCode(Lowering lowering, Spec.Config config) {
    this.lowering = lowering;
    this.config = config;
  }

  public void turnOn() {
    isOn = true;
  }

  /** Has each failure say which action it stops, with the arguments and the choices. */
  public void nameActions() {
    namesActions = true;
  }

  boolean namesActions() {
    return namesActions;
  }

  public boolean isOn() {
    return isOn;
  }

  /** Lowers part of an action, given how that is done with some code to follow it. */
  Ir around(ScopedExpr term, EvaluationMode mode, Ir rest, UnaryOperator<Ir> lower) {
    if (!isOn || mode != EvaluationMode.STEP) {
      return lower.apply(rest);
    }
    String name = namesActions ? lowering.naming.currentName() : null;
    if (name == null) {
      return probed(term, rest, lower);
    }
    var branch = new ConjunctProbes.Branch(name, new HashSet<>());
    CodeSite site = term.site();
    Ir arguments = lowering.explanations.argumentsOf(site, lowering.naming.currentCall());
    branches.add(branch);
    branches.forEach(outer -> outer.leadsTo().add(name));
    Ir code = probed(term, rest, lower);
    branches.remove(branches.size() - 1);
    return IrBuilder.and(
        site, IrBuilder.invoke(site, ENTER, IrBuilder.literal(branch), arguments), code);
  }

  private Ir probed(ScopedExpr term, Ir rest, UnaryOperator<Ir> lower) {
    Ir code = lower.apply(pass(term.site(), rest));
    return probe(term.site(), term.binds(Expr.Binder.FOR_ALL), code, why(term));
  }

  /**
   * Returns what a step must satisfy. Under probes that is the constraints, since a spec may match
   * its log in them, in place of the test, which has no conjunct to name.
   */
  public Ir withConstraints(Ir test) {
    if (!isOn) {
      return test;
    }
    Ir code = IrBuilder.TRUE;
    for (Spec.Named constraint : config.constraints()) {
      ScopedExpr term = lowering.resolver.inRoot(constraint);
      CodeSite site = term.site();
      Ir holds = IrBuilder.and(site, lowering.accesses.primed(term), pass(site, code));
      Ir why = Accesses.underPrime(site, lowering.explanations.explainInFull(term));
      code = IrBuilder.shared(site, probe(site, true, holds, why));
    }
    for (Spec.Named constraint : config.actionConstraints()) {
      ScopedExpr term = lowering.resolver.inRoot(constraint);
      code = IrBuilder.shared(term.site(), lowering.actions.lower(term, EvaluationMode.STEP, code));
    }

    return code;
  }

  private Ir why(ScopedExpr term) {
    if (lowering.analysis.has(term, TraitAnalysis.ACTION)) {
      if (term.binds(Expr.Binder.EXISTS)) {
        List<Expr> parts = SyntaxQueries.children(term.expr());
        List<ScopedExpr> sets = parts.subList(0, parts.size() - 1).stream().map(term::at).toList();
        return lowering.explanations.claim(term, false, 0, sets);
      } else if (lowering.resolver.enter(term, EvaluationMode.STEP) != null
          || (term.expr() instanceof Expr.Builtin it && STRUCTURE.contains(it.operator()))
          || term.is(Operator.ANGLE_ACTION)
          || term.is(Operator.BOX_ACTION)
          || term.is(Operator.COMPOSE)) {
        return IrBuilder.TRUE;
      }
    }
    return lowering.explanations.explainInFull(term);
  }

  private static Ir probe(CodeSite site, boolean isWhole, Ir code, Ir why) {
    return IrBuilder.invoke(
        site,
        PROBE,
        IrBuilder.literal(site),
        IrBuilder.truth(isWhole),
        ActionCalls.asClosure(site, code),
        ActionCalls.asClosure(site, why));
  }

  private static Ir pass(CodeSite site, Ir rest) {
    return IrBuilder.invoke(site, PASS, ActionCalls.asClosure(site, rest));
  }
}
