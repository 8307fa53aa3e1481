package fathom.model;

import java.util.List;

/**
 * The infinite behaviours that a model must not have. It is the same in every process.
 *
 * <p>Each edge of the state graph has a <em>label</em>: a bit for each of the model's temporal
 * atoms, which says whether that atom is true of the step. An atom about a state speaks of the
 * edge's source. Every expanded state also has an edge to itself, for stuttering.
 *
 * <p>The product of the graph and a pattern has an edge from (s, p) to (t, q) for each edge from s
 * to t and each transition from p to q whose guard that edge's label satisfies. It starts at every
 * pair of an initial state and an initial state of the automaton. The pattern's property is
 * violated if the product reaches a cycle, simple or not, on which
 *
 * <ul>
 *   <li>every edge satisfies {@link Pattern#always}, and
 *   <li>for each {@link Pair}, if some edge satisfies the request then some edge satisfies the
 *       response.
 * </ul>
 *
 * @param labelWords the length of every label; at least 1 if there is a pattern
 */
public record Liveness(int labelWords, List<Pattern> patterns) {
  /** What a safety check has. */
  public static final Liveness NONE = new Liveness(0, List.of());

  /** Stands for the property in a pattern that asks only for fairness. No config can name it. */
  public static final String ANY_FAIR_BEHAVIOUR = "any fair behaviour";

  /** The most states that a pattern's automaton has. */
  public static final int MAX_AUTOMATON_STATES = 1024;

  /** Whether there is nothing to look for, so that an explorer hands over no edges. */
  public boolean isEmpty() {
    return patterns.isEmpty();
  }

  /** Returns the patterns that violate a property. They come before the others. */
  public List<Pattern> violations() {
    return patterns.stream().filter(pattern -> !pattern.isAnyFairBehaviour()).toList();
  }

  /**
   * One class of behaviours that violate a property. A property may have several. Where constraints
   * may have left no fair behaviour, there are also patterns that every fair behaviour has, under
   * the name {@link #ANY_FAIR_BEHAVIOUR}.
   *
   * @param states how many states the automaton has; they are numbered from 0
   * @param always what every edge of the cycle must satisfy; it may read marks
   */
  public record Pattern(
      String property,
      int states,
      List<Integer> initial,
      List<Transition> transitions,
      EdgeGuard always,
      List<Pair> pairs) {
    boolean isAnyFairBehaviour() {
      return property.equals(ANY_FAIR_BEHAVIOUR);
    }

    /** Returns the finding that a lasso of this pattern shows. One that is fair is only a goal. */
    public Finding finding() {
      return new Finding(
          isAnyFairBehaviour() ? Outcome.REACH : Outcome.LIVENESS, property, "", false);
    }
  }

  /**
   * A move of an automaton. Several may join the same two states, with different marks.
   *
   * @param guard reads the label alone
   * @param marks a set of bits, for {@link EdgeGuard.Mark}
   */
  public record Transition(int from, EdgeGuard guard, int to, long marks) {}

  /**
   * A Streett pair, whose guards may read marks. Strong fairness is one. Weak fairness and {@code
   * []<>} have the request {@link EdgeGuard#TRUE}.
   */
  public record Pair(EdgeGuard request, EdgeGuard response) {}
}
