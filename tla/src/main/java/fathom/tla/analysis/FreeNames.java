package fathom.tla.analysis;

import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the local names that an expression uses and does not bind, through all that it calls. */
final class FreeNames {
  /** These stand among the names for what else an expression may contain. */
  private enum Mark {
    NOT_CONSTANT,
    PRIME,
    ASSERTION
  }

  private final Map<Subroutine, Set<Object>> ofSubroutines = new HashMap<>();
  private final IdentityHashMap<Node, Set<Object>> ofNodes = new IdentityHashMap<>();

  FreeNames(List<Subroutine> subroutines) {
    for (boolean changed = true; changed; ) {
      changed = false;
      ofNodes.clear();
      // A subroutine tends to come after its first user.
      for (int i = subroutines.size() - 1; i >= 0; i--) {
        Subroutine subroutine = subroutines.get(i);
        Set<Object> names = new HashSet<>(of(subroutine.body()));
        subroutine.parameters().forEach(names::remove);
        if (subroutine.replacesVariable()) {
          names.add(Mark.NOT_CONSTANT);
        }
        changed |= !names.equals(ofSubroutines.put(subroutine, names));
      }
    }
  }

  /** Whether the node has one value, whatever the state and the local names around it. */
  boolean isConstant(Node node) {
    return Set.<Object>of(Mark.PRIME, Mark.ASSERTION).containsAll(of(node));
  }

  /** Whether the node has an {@code Assert}, and speaks of no next state. */
  boolean isAssertingPredicate(Node node) {
    return of(node).contains(Mark.ASSERTION) && !of(node).contains(Mark.PRIME);
  }

  boolean uses(Node node, Symbol.Declared name) {
    return of(node).contains(name);
  }

  boolean uses(Subroutine subroutine, Symbol.Declared name) {
    return ofSubroutines.getOrDefault(subroutine, Set.of()).contains(name);
  }

  private Set<Object> of(Node node) {
    Set<Object> known = ofNodes.get(node);
    if (known != null) {
      return known;
    }
    Set<Object> names = new HashSet<>();
    node.children().forEach(child -> names.addAll(of(child)));
    if (node.subroutine() != null) {
      names.addAll(ofSubroutines.getOrDefault(node.subroutine(), Set.of()));
    } else if (node instanceof Node.Local local) {
      names.add(local.symbol());
    } else if (node instanceof Node.Binding binding) {
      binding.ranges().forEach(range -> range.names().forEach(names::remove));
      names.remove(binding.self());
    } else if (node instanceof Node.Except except) {
      names.remove(except.at());
    } else if (node.is(Operator.PRIME) || node.is(Operator.UNCHANGED)) {
      names.add(Mark.PRIME);
    } else if (node.nativeName().equals("TLC!Assert")) {
      names.add(Mark.ASSERTION);
    } else if (node instanceof Node.Variable
        || node instanceof Node.Level
        || node instanceof Node.Opaque) {
      names.add(Mark.NOT_CONSTANT);
    }
    Set<Object> result = Set.copyOf(names);
    ofNodes.put(node, result);
    return result;
  }
}
