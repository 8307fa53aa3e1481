package fathom.tla.compile.lower;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Adds code that notes which element each {@code \E} of a step has taken. For the search it adds
 * nothing.
 *
 * <p>In {@code \E i \in S : A(i) \/ B}, a step of {@code B} has not chosen {@code i}. So a name is
 * carried down through disjunctions and other {@code \E}s, and is noted only where it is used.
 */
public final class ChoiceCode {
  private final Lowering lowering;

  /** The names around the current term that nothing on the way to it has used. */
  private Set<Symbol> unused = Set.of();

  /** The uses of the others, if no code notes them yet. */
  private List<ScopedExpr> used = List.of();

  ChoiceCode(Lowering lowering) {
    this.lowering = lowering;
  }

  private boolean isOn() {
    return lowering.explanations.explains() || lowering.probes.namesActions();
  }

  /** Goes into part of an action, to split it or to lower it. */
  public <T> T inside(ScopedExpr term, Supplier<T> work) {
    if (!isOn() || term.is(Operator.OR)) {
      return work.get();
    }
    Set<Symbol> outerUnused = unused;
    List<ScopedExpr> outerUsed = used;
    List<Expr.Bound> bounds =
        term.binds(Expr.Binder.EXISTS) ? ((Expr.Binding) term.expr()).bounds() : List.of();
    List<Expr> users =
        bounds.isEmpty()
            ? List.of(term.expr())
            : bounds.stream().map(Expr.Bound::set).filter(set -> set != null).toList();
    unused = new LinkedHashSet<>();
    used = new ArrayList<>(outerUsed);
    for (Symbol name : outerUnused) {
      if (users.stream().anyMatch(user -> SyntaxQueries.mentions(user, name))) {
        used.add(term.at(new Expr.Apply(name, List.of(), name.place())));
      } else if (!bounds.isEmpty()) {
        unused.add(name);
      }
    }
    bounds.forEach(bound -> unused.addAll(bound.names()));
    T result = work.get();
    unused = outerUnused;
    used = outerUsed;
    return result;
  }

  /** Lowers part of an action, under a note for each choice that is known to matter by now. */
  Ir lower(ScopedExpr term, EvaluationMode mode, Supplier<Ir> plain) {
    return isOn() && mode == EvaluationMode.STEP
        ? inside(term, () -> noted(term.site(), plain))
        : plain.get();
  }

  private Ir noted(CodeSite site, Supplier<Ir> plain) {
    List<ScopedExpr> names = used;
    used = List.of();
    Ir code = plain.get();
    used = names;
    for (int i = names.size() - 1; i >= 0; i--) {
      ScopedExpr name = names.get(i);
      code =
          ExplanationCode.invoke(
              site,
              "choosing",
              IrBuilder.literal(name.site().definition()),
              IrBuilder.literal(((Expr.Apply) name.expr()).symbol().name()),
              lowering.value(name),
              ActionCalls.asClosure(site, code));
    }
    return code;
  }
}
