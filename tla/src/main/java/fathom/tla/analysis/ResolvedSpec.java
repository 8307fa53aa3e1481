package fathom.tla.analysis;

import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The formulas that decide a search's verdict, as {@link Node}s.
 *
 * @param steps the next-state relation
 * @param rules the invariants and properties
 * @param temporal the specification's temporal conjuncts, apart from {@code [][Next]_vars}
 * @param subroutines all that these formulas use
 * @param isLetBody whether a {@code LET} stands right around a node
 * @param evaluator gives the value of a constant node, or null if it has none
 */
public record ResolvedSpec(
    List<String> variables,
    List<Node> initial,
    List<Node> steps,
    List<Node> rules,
    List<Node> goals,
    List<Node> constraints,
    List<Node> actionConstraints,
    List<Node> temporal,
    boolean checksLiveness,
    @Nullable Node view,
    List<Subroutine> subroutines,
    Names names,
    Predicate<Node> isLetBody,
    Function<Node, @Nullable Value> evaluator) {

  /**
   * Returns it with a guess from the text at whether liveness is checked, which needs no compiler.
   */
  public ResolvedSpec withLivenessGuessed() {
    var found = new FreeNames(subroutines);
    boolean isLikely =
        rules.stream().anyMatch(rule -> (found.of(rule).traits() & FreeNames.EVENTUAL) != 0);
    return new ResolvedSpec(
        variables,
        initial,
        steps,
        rules,
        goals,
        constraints,
        actionConstraints,
        temporal,
        isLikely,
        view,
        subroutines,
        names,
        isLetBody,
        evaluator);
  }

  /** Returns the formulas that are tested in the states of a search, or on its steps. */
  public List<Node> tests() {
    List<Node> all = new ArrayList<>(rules);
    all.addAll(goals);
    all.addAll(constraints);
    all.addAll(actionConstraints);
    all.addAll(conditions());
    return all;
  }

  /** Returns the temporal conjuncts that bear on the verdict. Fairness does only under liveness. */
  public List<Node> conditions() {
    return temporal.stream()
        .filter(conjunct -> checksLiveness || !isFairness(conjunct, new HashSet<>()))
        .toList();
  }

  private static boolean isFairness(Node node, Set<Subroutine> seen) {
    if (node instanceof Node.Call call) {
      return !seen.add(call.target()) || isFairness(call.target().body(), seen);
    } else if (node instanceof Node.Binding binding) {
      return binding.binder() == Expr.Binder.FOR_ALL && isFairness(binding.body(), seen);
    }
    return node.is(Operator.WEAK_FAIRNESS)
        || node.is(Operator.STRONG_FAIRNESS)
        || (node.is(Operator.AND)
            && node.children().stream().allMatch(conjunct -> isFairness(conjunct, seen)));
  }
}
