package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the initial predicate and the next-state relation in a config and its specification. */
final class SpecificationFormula {
  final List<ScopedExpr> initial = new ArrayList<>();

  /** The other temporal conjuncts. {@link SpecConjuncts} has what they ask of single steps. */
  final List<ScopedExpr> fairness = new ArrayList<>();

  /** The arguments and {@code LET} names that the parts may use. */
  final List<Binding.Named> names = new ArrayList<>();

  String initialName = "Init";
  @Nullable ScopedExpr next;

  private final Lowering lowering;
  private @Nullable ScopedExpr subscript;

  SpecificationFormula(Lowering lowering, Spec spec) {
    this.lowering = lowering;
    Spec.Config config = spec.config();

    if (config.specification() != null) {
      take(lowering.resolver.inRoot(config.specification()));
      if (initial.isEmpty() && isOnlyAssumptions(spec)) {
        next = null;
      } else if (initial.isEmpty() || next == null) {
        String missing = initial.isEmpty() ? "initial predicate" : "[][Next]_vars";
        throw error(lowering.resolver.inRoot(config.specification()), "has no " + missing);
      }
    } else if (config.init() != null && config.next() != null) {
      ScopedExpr init = lowering.resolver.inRoot(config.init());
      if (lowering.analysis.has(init, TraitAnalysis.TEMPORAL)) {
        String message =
            "INIT needs a state predicate, but %s is a temporal formula: name it as SPECIFICATION"
                .formatted(config.init().name());
        throw new SpecException(Outcome.CONFIG_ERROR, message, init.expr().place());
      }
      take(init);
      next = lowering.resolver.inRoot(config.next());
    }
  }

  private static boolean isOnlyAssumptions(Spec spec) {
    return spec.variables().isEmpty()
        && spec.config().invariants().isEmpty()
        && spec.config().properties().isEmpty();
  }

  /** Whether the next-state relation gives every step that changes a variable. */
  boolean subscriptHasAllVariables() {
    return subscript == null || lowering.resolver.isWholeState(subscript);
  }

  /** Returns the conjuncts that name a constant. If one is false, no search means anything. */
  List<ScopedExpr> constantConjuncts() {
    List<ScopedExpr> found = new ArrayList<>();
    Deque<ScopedExpr> open = new ArrayDeque<>(initial);
    while (!open.isEmpty()) {
      ScopedExpr term = open.remove();
      if (term.is(Operator.AND)) {
        open.addAll(term.operands());
      } else if (isConstantName(term)) {
        found.add(term);
      }
    }
    return found;
  }

  private boolean isConstantName(ScopedExpr term) {
    boolean isName = term.expr() instanceof Expr.Apply apply && apply.arguments().isEmpty();
    return (isName || term.is(Operator.FALSE)) && lowering.analysis.isConstant(term);
  }

  private void take(ScopedExpr term) {
    TraitAnalysis analysis = lowering.analysis;
    if (!analysis.has(term, TraitAnalysis.ACTION | TraitAnalysis.TEMPORAL)) {
      if (initial.isEmpty() && term.expr() instanceof Expr.Apply apply) {
        initialName = apply.symbol().name();
      }
      initial.add(term);
      return;
    }
    // In this mode every name that depends on a state is evaluated at each use.
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.INITIAL);
    if (entered != null) {
      names.addAll(entered.names());
      take(entered.term());
    } else if (term.is(Operator.AND)) {
      term.operands().forEach(this::take);
    } else if (term.is(Operator.ALWAYS)) {
      takeAlways(term, lowering.resolver.unfold(term.operand(0)));
    } else if (term.binds(Expr.Binder.TEMPORAL_EXISTS)
        || term.binds(Expr.Binder.TEMPORAL_FOR_ALL)) {
      throw term.unsupported("a temporal quantifier");
    } else if (!analysis.has(term, TraitAnalysis.TEMPORAL)) {
      throw error(term, "has an action outside [][Next]_vars");
    } else {
      fairness.add(term);
    }
  }

  private void takeAlways(ScopedExpr term, ScopedExpr always) {
    if (always.is(Operator.BOX_ACTION)) {
      if (next != null) {
        throw error(term, "has more than one [][Next]_vars");
      }
      next = always.operand(0);
      subscript = always.operand(1);
    } else if (!lowering.analysis.has(always, TraitAnalysis.ACTION | TraitAnalysis.TEMPORAL)) {
      throw error(term, "has a conjunct []P, which belongs in a CONSTRAINT");
    } else {
      fairness.add(term);
    }
  }

  private static SpecException error(ScopedExpr term, String fault) {
    return new SpecException(
        Outcome.CONFIG_ERROR, "the specification " + fault, term.expr().place());
  }
}
