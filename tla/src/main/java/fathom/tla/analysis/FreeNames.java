package fathom.tla.analysis;

import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the local names that an expression uses and does not bind, and what else it contains,
 * through all that it calls.
 */
public final class FreeNames {
  /** It may read the state, or something outside the spec. */
  public static final int STATE = 1;

  /** It speaks of a next state. */
  public static final int PRIME = 2;

  public static final int TEMPORAL = 4;

  /** It asks that something happens, so as a property it is one of liveness. */
  public static final int EVENTUAL = 8;

  private static final Found NOTHING = new Found(0, List.of());

  private final Map<Subroutine, Found> ofSubroutines = new HashMap<>();
  private final IdentityHashMap<Node, Found> ofNodes = new IdentityHashMap<>();
  private final Set<Subroutine> visited = new HashSet<>();

  /** How often a recursive call has been given an earlier pass's result. */
  private int guesses;

  /** What is known for good, so that a later pass can skip it. */
  private final Set<Subroutine> settled = new HashSet<>();

  private boolean isStale;
  private boolean isFinished;
  private boolean hasAssertion;

  /** What an expression contains, and its free names. */
  public record Found(int traits, List<Symbol.Declared> names) {
    private Found plus(Found other) {
      if (this == NOTHING) {
        return other;
      } else if ((other.traits & ~traits) == 0 && names.containsAll(other.names)) {
        return this;
      }
      List<Symbol.Declared> all = new ArrayList<>(names);
      for (Symbol.Declared name : other.names) {
        if (!all.contains(name)) {
          all.add(name);
        }
      }
      return new Found(traits | other.traits, all);
    }

    private Found with(int trait) {
      return (traits & trait) == trait ? this : new Found(traits | trait, names);
    }

    private Found without(List<Symbol.Declared> bound) {
      if (names.isEmpty() || bound.isEmpty()) {
        return this;
      }
      List<Symbol.Declared> rest = new ArrayList<>(names);
      rest.removeAll(bound);
      return new Found(traits, rest);
    }
  }

  public FreeNames(List<Subroutine> subroutines) {
    do {
      isStale = false;
      visited.clear();
      for (Subroutine subroutine : subroutines) {
        of(subroutine);
      }
    } while (isStale && guesses > 0);
    isFinished = true;
  }

  /** Whether the node has one value, whatever the state and the local names around it. */
  public boolean isConstant(Node node) {
    Found found = of(node);
    return (found.traits & STATE) == 0 && found.names.isEmpty();
  }

  /** Whether the spec has an {@code Assert}, which an argument can bring into any expression. */
  public boolean hasAssertion() {
    return hasAssertion;
  }

  public boolean uses(Node node, Symbol.Declared name) {
    return of(node).names.contains(name);
  }

  public boolean uses(Subroutine subroutine, Symbol.Declared name) {
    return of(subroutine).names.contains(name);
  }

  public Found of(Subroutine subroutine) {
    Found known = ofSubroutines.getOrDefault(subroutine, NOTHING);
    if (isFinished || settled.contains(subroutine)) {
      return known;
    } else if (!visited.add(subroutine)) {
      guesses++;
      return known;
    }
    int guessesBefore = guesses;
    Found found = of(subroutine.body()).without(subroutine.parameters());
    found = subroutine.replacesVariable() ? found.with(STATE) : found;
    isStale |= found.traits != known.traits || found.names.size() != known.names.size();
    ofSubroutines.put(subroutine, found);
    if (guesses == guessesBefore) {
      settled.add(subroutine);
    }
    return found;
  }

  public Found of(Node node) {
    if (node instanceof Node.Literal) {
      return NOTHING;
    }
    Found found = ofNodes.get(node);
    if (found == null) {
      int guessesBefore = guesses;
      found = compute(node);
      if (guesses == guessesBefore) {
        ofNodes.put(node, found);
      }
    }
    return found;
  }

  private Found compute(Node node) {
    Found found = NOTHING;
    for (Node child : node.children()) {
      found = found.plus(of(child));
    }
    if (node.subroutine() != null) {
      return found.plus(of(node.subroutine()));
    } else if (node instanceof Node.Local local) {
      return found.plus(new Found(0, List.of(local.symbol())));
    } else if (node instanceof Node.Binding binding) {
      for (Node.Range range : binding.ranges()) {
        found = found.without(range.names());
      }
      return binding.self() == null ? found : found.without(List.of(binding.self()));
    } else if (node instanceof Node.Except except) {
      return found.without(List.of(except.at()));
    } else if (node instanceof Node.Builtin builtin) {
      return switch (builtin.operator()) {
        case PRIME, UNCHANGED, BOX_ACTION, ANGLE_ACTION, COMPOSE -> found.with(PRIME);
        case ALWAYS, WHILE_PLUS -> found.with(TEMPORAL);
        case EVENTUALLY, LEADS_TO, WEAK_FAIRNESS, STRONG_FAIRNESS ->
            found.with(TEMPORAL | EVENTUAL);
        default -> found;
      };
    } else if (node instanceof Node.Native operator) {
      hasAssertion |= operator.name().equals("TLC!Assert");
      return found;
    }
    return found.with(STATE);
  }
}
