package fathom.tla.analysis.flow;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What was seen on the way, while the types were inferred. */
public final class Observations {
  private final IdentityHashMap<Node, List<Shape>> shapes = new IdentityHashMap<>();

  /** For each node that may stop before a failure, whether that may be an {@code Assert}. */
  private final IdentityHashMap<Node, Boolean> earlyExits = new IdentityHashMap<>();

  /**
   * The same for each choice among steps, which stops early only if no variable is left to assign.
   */
  private final IdentityHashMap<Node, Boolean> failingChoices = new IdentityHashMap<>();

  /** Whether some action may assign a variable that already has a value, but need not have one. */
  boolean assignsTwice;

  private final IdentityHashMap<Node, Shape> sorted = new IdentityHashMap<>();

  final Set<Value> selectedKeys = new HashSet<>();
  final Set<FiniteSet> choices = new LinkedHashSet<>();
  boolean prints;

  void noteEarlyExit(Node node, Failure skipped) {
    earlyExits.merge(node, skipped.asserts(), Boolean::logicalOr);
  }

  void noteFailingChoice(Node node, Failure failure) {
    failingChoices.merge(node, failure.asserts(), Boolean::logicalOr);
  }

  void noteUnlikeElements(Node node, Shape elements) {
    sorted.merge(node, elements, Shapes::join);
  }

  /** Forgets what was seen under types that have grown since. */
  void forgetFailures() {
    earlyExits.clear();
    failingChoices.clear();
    sorted.clear();
  }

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
   * Whether a quantifier, {@code CHOOSE}, lazy set or comparison may stop before an element for
   * which it would fail.
   */
  public boolean mayHideFailure(Node node) {
    return earlyExits.containsKey(node) || (assignsTwice && failingChoices.containsKey(node));
  }

  /** Whether that failure may be an {@code Assert}'s. */
  public boolean mayHideAssertion(Node node) {
    return earlyExits.getOrDefault(node, false)
        || (assignsTwice && failingChoices.getOrDefault(node, false));
  }

  /** Returns the values that a node sorts into a set, if that may fail, or else no value. */
  public Shape unlikeElementsOf(Node node) {
    return sorted.getOrDefault(node, Shape.NONE);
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
