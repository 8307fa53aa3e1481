package fathom.tla.analysis.flow;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What was seen on the way, while the types were inferred. */
public final class Observations {
  private final IdentityHashMap<Node, List<Shape>> shapes = new IdentityHashMap<>();
  final Set<Node> hidingFailures = Collections.newSetFromMap(new IdentityHashMap<>());
  final Set<Value> selectedKeys = new HashSet<>();
  final Set<FiniteSet> choices = new LinkedHashSet<>();
  boolean prints;

  void note(Node node, Shape shape) {
    List<Shape> seen = shapes.get(node);
    if (seen == null) {
      seen = new ArrayList<>();
      shapes.put(node, seen);
    }
    if (seen.isEmpty() || seen.get(seen.size() - 1) != shape) {
      seen.add(shape);
    }
  }

  /**
   * Returns shapes that cover all values of a binder's set, of an operand of a comparison that may
   * fail, or of an argument of a native that is not arithmetic. There are none if it is never
   * evaluated.
   */
  public List<Shape> shapesOf(Node node) {
    return shapes.getOrDefault(node, List.of());
  }

  /**
   * Whether a quantifier, {@code CHOOSE} or comparison may stop before an element for which it
   * would fail.
   */
  public boolean mayHideFailure(Node node) {
    return hidingFailures.contains(node);
  }

  /** Whether some expression selects the field by its name. */
  public boolean isSelected(Value key) {
    return selectedKeys.contains(key);
  }

  /** Whether the spec may print. */
  public boolean prints() {
    return prints;
  }

  /** Returns the constant sets from which an action chooses. */
  public Set<FiniteSet> choices() {
    return choices;
  }
}
