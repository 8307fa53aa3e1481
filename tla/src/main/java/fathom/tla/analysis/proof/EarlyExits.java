package fathom.tla.analysis.proof;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.Observations;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Finds the quantifiers and comparisons that may stop before an element on which they would fail.
 * Whether such an error is met depends on the order of the elements, so a symmetric search could
 * miss it. A {@code \A} that a rule needs to be true is harmless: it stops early only where the
 * rule is broken. So is an equality or a membership.
 */
final class EarlyExits {
  private final Observations observations;
  private final Set<Node> required = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Subroutine> visited = new HashSet<>();

  /** What is used in any other way. */
  private final List<Node> others;

  EarlyExits(ResolvedSpec spec, Observations observations) {
    this.observations = observations;
    others = new ArrayList<>(spec.steps());
    List.of(spec.goals(), spec.constraints(), spec.actionConstraints(), spec.conditions())
        .forEach(others::addAll);
    spec.rules().forEach(this::require);
    visited.clear();
    while (!others.isEmpty()) {
      Node node = others.remove(others.size() - 1);
      required.remove(node);
      others.addAll(node.children());
      Subroutine used = node.subroutine();
      if (used != null && visited.add(used)) {
        others.add(used.body());
      }
    }
  }

  private void require(Node node) {
    List<Node> parts = node.children();
    int first = parts.size();
    if (node instanceof Node.Call call && visited.add(call.target())) {
      require(call.target().body());
    } else if (node instanceof Node.Binding binding && binding.binder() == Expr.Binder.FOR_ALL) {
      required.add(node);
      first = parts.size() - 1;
    } else if (node.is(Operator.EQUAL)
        || node.is(Operator.IN)
        || node.is(Operator.SUBSET_OR_EQUAL)) {
      required.add(node);
    } else if (node.is(Operator.AND)) {
      first = 0;
    } else if (node.is(Operator.IF)) {
      first = 1;
    } else if (node.is(Operator.IMPLIES) || node.is(Operator.OR)) {
      first = Math.max(0, parts.size() - 1);
    } else if (node instanceof Node.Reference) {
      others.add(node);
    }
    others.addAll(parts.subList(0, first));
    parts.subList(first, parts.size()).forEach(this::require);
  }

  boolean mayHideFailure(Node node) {
    return observations.mayHideFailure(node) && !required.contains(node);
  }
}
