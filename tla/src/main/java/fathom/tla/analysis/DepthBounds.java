package fathom.tla.analysis;

import fathom.tla.syntax.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Finds constraints such as {@code TLCGet("level") <= 20}. States that a reduction merges may lie
 * at different depths. A breadth-first search keeps the shallowest, for which such a bound cuts
 * least, so nothing is lost. That does not hold of any other use of the level.
 */
public final class DepthBounds {
  private DepthBounds() {}

  /** Returns the conjuncts of some constraints that are not upper bounds on the level. */
  public static List<Node> without(List<Node> constraints, FreeNames freeNames) {
    List<Node> rest = new ArrayList<>();
    Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Node> open = new ArrayList<>(constraints);
    for (int i = 0; i < open.size(); i++) {
      Node node = open.get(i).unfolded();
      if (!seen.add(node)) {
        continue;
      }
      if (node.is(Operator.AND)) {
        open.addAll(node.children());
      } else if (!isBound(node, freeNames)) {
        rest.add(node);
      }
    }
    return rest;
  }

  private static boolean isBound(Node node, FreeNames freeNames) {
    int lesser =
        switch (node.nativeName()) {
          case "Naturals!<", "Naturals!\\leq" -> 0;
          case "Naturals!>", "Naturals!\\geq" -> 1;
          default -> -1;
        };
    return lesser >= 0
        && node.children().get(lesser).unfolded() instanceof Node.Level
        && freeNames.isConstant(node.children().get(1 - lesser));
  }
}
