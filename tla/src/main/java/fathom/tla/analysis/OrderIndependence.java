package fathom.tla.analysis;

import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises choices and folds whose result is the same in whatever order a set is listed.
 *
 * @param mayStopEarly whether a fold may be a conjunction or a disjunction, which can stop before
 *     an element on which it would fail. It never may if it has an {@code Assert}.
 */
public record OrderIndependence(FreeNames freeNames, boolean mayStopEarly) {
  private static final Set<String> COMPARISONS =
      Set.of("Naturals!<", "Naturals!>", "Naturals!\\leq", "Naturals!\\geq");

  /**
   * Whether at most one value passes a {@code CHOOSE}: a given one, or a least or greatest number.
   */
  public boolean isUnique(Node.Binding choose) {
    Node.Range range = choose.ranges().get(0);
    return !range.isTuple()
        && range.set() != null
        && isUnique(choose.body(), range.names().get(0), range.set());
  }

  private boolean isUnique(Node test, Symbol.Declared chosen, Node set) {
    List<Node> parts = test.children();
    if (test.is(Operator.AND)) {
      return parts.stream().anyMatch(conjunct -> isUnique(conjunct, chosen, set));
    } else if (test.is(Operator.EQUAL)) {
      return usesOnce(parts, chosen);
    }
    return isExtreme(test, chosen, set);
  }

  /** Whether a {@code CHOOSE} asks for nothing but the least or the greatest number of its set. */
  public static boolean findsExtreme(Node.Binding choose) {
    Node.Range range = choose.ranges().get(0);
    String comparison = choose.body() instanceof Node.Binding all ? all.body().nativeName() : "";
    return !range.isTuple()
        && range.set() != null
        && comparison.endsWith("eq")
        && isExtreme(choose.body(), range.names().get(0), range.set());
  }

  private static boolean isExtreme(Node test, Symbol.Declared chosen, Node set) {
    List<Node> parts = test.children();
    if (!(test instanceof Node.Binding all)
        || all.binder() != Expr.Binder.FOR_ALL
        || parts.size() != 2
        || all.ranges().size() != 1
        || all.ranges().get(0).isTuple()) {
      return false;
    }
    return parts.get(0).isWrittenAs(set)
        && COMPARISONS.contains(all.body().nativeName())
        && arePair(all.body().children(), chosen, all.ranges().get(0).names().get(0));
  }

  /** Whether a fold's {@code op(element, accumulated)} gives one result in any order. */
  public boolean commutes(Node operator) {
    return commutes(operator, 1);
  }

  /** Does the same for an operator that has the accumulated value at the given position. */
  public boolean commutes(Node operator, int position) {
    if (!(operator instanceof Node.Reference reference)) {
      return false;
    }
    Symbol.Declared element = reference.target().parameters().get(1 - position);
    Symbol.Declared accumulated = reference.target().parameters().get(position);
    Node body = reference.target().body();
    List<Node> parts = body.children();
    if (body.is(Operator.IF)) {
      // The greater or the lesser of the two.
      return COMPARISONS.contains(parts.get(0).nativeName())
          && arePair(parts.get(0).children(), element, accumulated)
          && arePair(parts.subList(1, 3), element, accumulated);
    }
    return isCommutative(body) && usesOnce(parts, accumulated);
  }

  /** Whether an operator is {@code LAMBDA s : CHOOSE x \in s : TRUE}. */
  public static boolean picksAny(Subroutine operator) {
    return operator.parameters().size() == 1
        && picksAny(operator.body(), operator.parameters().get(0));
  }

  private static boolean picksAny(Node node, Symbol.Declared set) {
    List<Node> parts = node.children();
    return node instanceof Node.Binding choose
        && choose.binder() == Expr.Binder.CHOOSE
        && parts.size() == 2
        && parts.get(0).is(set)
        && parts.get(1).is(Operator.TRUE);
  }

  /**
   * Recognises {@code Sum(S) == IF S = {} THEN 0 ELSE LET x == CHOOSE y \in S : TRUE IN f[x] +
   * Sum(S \ {x})}, with any commutative operation, and returns its {@code x}.
   */
  public @Nullable Subroutine pickOfFold(Subroutine fold) {
    for (Symbol.Declared set : fold.parameters()) {
      Subroutine pick = pickOfFold(fold.body(), set, step -> restOfCall(step, fold, set));
      pick = pick != null ? pick : pickOfLoop(fold, set);
      if (pick != null) {
        return pick;
      }
    }
    return null;
  }

  /** Does the same for a recursive function on sets. */
  public @Nullable Subroutine pickOfFold(Node.Binding function) {
    Symbol.Declared self = function.self();
    if (self == null || function.ranges().size() != 1 || function.ranges().get(0).isTuple()) {
      return null;
    }
    return pickOfFold(
        function.body(),
        function.ranges().get(0).names().get(0),
        step ->
            step.is(Operator.APPLY) && step.children().get(0).is(self)
                ? step.children().get(1)
                : null);
  }

  /** Gives the set of a recursive step, or null if the node is no such step. */
  private interface Recursion {
    @Nullable Node restOf(Node step);
  }

  private static @Nullable Node restOfCall(Node step, Subroutine fold, Symbol.Declared set) {
    if (!(step instanceof Node.Call call) || call.target() != fold) {
      return null;
    }
    List<Symbol.Declared> parameters = fold.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) != set && !call.arguments().get(i).is(parameters.get(i))) {
        return null;
      }
    }
    return call.arguments().get(parameters.indexOf(set));
  }

  /** Recognises a fold whose step is {@code Sum(S \ {x}, total + f[x])}. */
  private @Nullable Subroutine pickOfLoop(Subroutine fold, Symbol.Declared set) {
    if (!(unlessEmpty(fold.body(), set) instanceof Node.Call step) || step.target() != fold) {
      return null;
    }
    List<Symbol.Declared> parameters = fold.parameters();
    Subroutine pick = removedPick(step.arguments().get(parameters.indexOf(set)).unfolded(), set);
    int totals = 0;
    for (int i = 0; pick != null && i < parameters.size(); i++) {
      Node argument = step.arguments().get(i);
      if (parameters.get(i) != set && !argument.is(parameters.get(i))) {
        // A second total could be computed from the first, which depends on the order.
        if (++totals > 1
            || !isCommutative(argument)
            || !usesOnce(argument.children(), parameters.get(i))
            || !usesOnlyThrough(argument, set, pick)) {
          return null;
        }
      }
    }
    return pick;
  }

  /** Returns the {@code b} of {@code IF S = {} THEN a ELSE b}, or of its converse. */
  private static @Nullable Node unlessEmpty(Node body, Symbol.Declared set) {
    if (!body.is(Operator.IF)) {
      return null;
    }
    Node test = body.children().get(0);
    boolean testsEmpty =
        (test.is(Operator.EQUAL) || test.is(Operator.NOT_EQUAL))
            && test.children().get(0).is(set)
            && test.children().get(1).is(Operator.SET)
            && test.children().get(1).children().isEmpty();
    return testsEmpty ? body.children().get(test.is(Operator.EQUAL) ? 2 : 1) : null;
  }

  private @Nullable Subroutine pickOfFold(Node body, Symbol.Declared set, Recursion recursion) {
    Node step = unlessEmpty(body, set);
    if (step == null || !isCommutative(step)) {
      return null;
    }
    for (int i = 0; i < 2; i++) {
      Node rest = recursion.restOf(step.children().get(i));
      Subroutine pick = rest == null ? null : removedPick(rest.unfolded(), set);
      if (pick != null && usesOnlyThrough(step.children().get(1 - i), set, pick)) {
        return pick;
      }
    }
    return null;
  }

  /** Returns the {@code x} of {@code S \ {x}}, if it names any element of {@code S}. */
  private static @Nullable Subroutine removedPick(Node rest, Symbol.Declared set) {
    if (!rest.is(Operator.SET_MINUS) || !rest.children().get(0).is(set)) {
      return null;
    }
    Node removed = rest.children().get(1);
    if (!removed.is(Operator.SET)
        || removed.children().size() != 1
        || !(removed.children().get(0) instanceof Node.Call name)
        || !name.arguments().isEmpty()) {
      return null;
    }
    Node body = name.target().body();
    boolean callsPicker =
        body instanceof Node.Call call
            && picksAny(call.target())
            && call.arguments().get(0).is(set);
    return callsPicker || picksAny(body, set) ? name.target() : null;
  }

  private boolean usesOnlyThrough(Node node, Symbol.Declared set, Subroutine pick) {
    Subroutine used = node.subroutine();
    return !node.is(set)
        && (used == null || used == pick || !freeNames.uses(used, set))
        && node.children().stream().allMatch(child -> usesOnlyThrough(child, set, pick));
  }

  /** Whether the node has two operands, and its operation is commutative and associative. */
  private boolean isCommutative(Node node) {
    boolean isJunction = node.is(Operator.AND) || node.is(Operator.OR);
    return node.children().size() == 2
        && (node.is(Operator.CUP)
            || node.is(Operator.CAP)
            || (isJunction && mayStopEarly && !freeNames.hasAssertion())
            || Set.of("Naturals!+", "Naturals!*", "Bags!\\oplus").contains(node.nativeName()));
  }

  /** Whether one of two operands is the name, and the other does not use it. */
  private boolean usesOnce(List<Node> pair, Symbol.Declared name) {
    return (pair.get(0).is(name) && !freeNames.uses(pair.get(1), name))
        || (pair.get(1).is(name) && !freeNames.uses(pair.get(0), name));
  }

  private static boolean arePair(List<Node> pair, Symbol.Declared a, Symbol.Declared b) {
    return (pair.get(0).is(a) && pair.get(1).is(b)) || (pair.get(0).is(b) && pair.get(1).is(a));
  }
}
