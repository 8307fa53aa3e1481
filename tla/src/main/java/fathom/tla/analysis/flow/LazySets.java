package fathom.tla.analysis.flow;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.syntax.Expr.Binder;
import fathom.tla.syntax.Operator;
import java.util.List;

/**
 * Tells which sets compiled code may leave unlisted, as it does {@code SUBSET S} and {@code A \X
 * B}. A filter over one tests only the elements that its user asks for.
 */
final class LazySets {
  /** So many definitions are followed, so that a recursive one has an end. */
  private static final int MAX_CALLS = 6;

  private LazySets() {}

  /** Whether an expression, whose values have a shape, may give such a set. */
  static boolean mayBeLazy(Node node, Shape value) {
    if (value.element == null && !value.has(Shape.ANY)) {
      return false;
    }
    // Each lazy set is infinite, or has numbers, sets or functions among its elements.
    boolean hasOnlyNames =
        value.isListedSet()
            && value.elements().isScalar()
            && (value.elements().scalars.kinds & Scalars.INTEGERS) == 0;
    return !hasOnlyNames && !isListed(node, 0);
  }

  private static boolean isListed(Node node, int calls) {
    List<Node> parts = node.children();
    if (node instanceof Node.Call call) {
      return calls < MAX_CALLS && isListed(call.target().body(), calls + 1);
    } else if (node instanceof Node.Binding binding) {
      return binding.binder() == Binder.MAP
          || (binding.binder() == Binder.FILTER && isListed(parts.get(0), calls));
    }
    if (!(node instanceof Node.Builtin builtin)) {
      return isStored(node);
    }
    return switch (builtin.operator()) {
      case SET -> true;
      case CUP -> isListed(parts.get(0), calls) && isListed(parts.get(1), calls);
      case CAP, SET_MINUS -> isListed(parts.get(0), calls);
      case IF -> isListed(parts.get(1), calls) && isListed(parts.get(2), calls);
      default -> isStored(node);
    };
  }

  /** Whether a node is a part of the current state, all of which is listed. */
  private static boolean isStored(Node node) {
    Node part = node.unfolded();
    return part instanceof Node.Variable
        || ((part.is(Operator.APPLY) || part.is(Operator.DOMAIN))
            && isStored(part.children().get(0)));
  }
}
