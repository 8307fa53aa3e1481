package fathom.tla.simulate;

import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import fathom.tla.step.StateCursor;
import fathom.tla.temporal.SmallGraph;
import fathom.tla.temporal.SmallGraph.Edge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The steps that one random behaviour has taken, and stuttering in each of its states. Every lasso
 * in this graph is a behaviour of the spec. The labels say what is enabled in a state, taken or
 * not, so a fair lasso here is fair in the spec too.
 *
 * <p>A long behaviour is searched a window at a time, which bounds the memory. Each pattern's
 * automaton starts a window in the states that the walk so far can have left it in.
 */
final class WalkedGraph {
  private static final int WINDOW_STEPS = 1 << 12;

  private final List<Pattern> patterns;
  private final List<Pattern> continued = new ArrayList<>();

  /** The window's states, numbered by their whole fingerprints, and the edges from each. */
  private final Map<Key, Integer> numbers = new HashMap<>();

  private final List<List<Edge>> leaving = new ArrayList<>();
  private final IdentityHashMap<Edge, Step> firstTaken = new IdentityHashMap<>();

  /** The labels of the window's steps, in the order of the walk. */
  private final List<long[]> labels = new ArrayList<>();

  /** How many steps came before the window. */
  private int offset;

  private record Key(long high, int low) {}

  /** The step from the state at an index of the behaviour: to the next state, or stuttering. */
  record Step(int from, boolean isStuttering) {}

  /** Steps that follow each other from the initial state. That at {@code loop} follows the last. */
  record Violation(String property, List<Step> steps, int loop) {}

  WalkedGraph(List<Pattern> patterns) {
    this.patterns = patterns;
  }

  /** Begins a behaviour. */
  void clear() {
    continued.clear();
    continued.addAll(patterns);
    clearWindow();
    offset = 0;
  }

  /** Adds stuttering in the cursor's state. */
  void addStuttering(StateCursor cursor, long[] label) {
    int state = number(cursor.high, cursor.low);
    add(state, state, label, true);
  }

  /** Adds the step that the cursor last hashed. */
  void addStep(StateCursor cursor, long[] label) {
    int from = number(cursor.high, cursor.low);
    labels.add(add(from, number(cursor.nextHigh, cursor.nextLow), label, false).label());
  }

  private int number(long high, int low) {
    int number = numbers.computeIfAbsent(new Key(high, low), key -> leaving.size());
    if (number == leaving.size()) {
      leaving.add(new ArrayList<>(2));
    }
    return number;
  }

  private Edge add(int from, int to, long[] label, boolean isStuttering) {
    for (Edge known : leaving.get(from)) {
      if (known.to() == to && Arrays.equals(known.label(), label)) {
        return known;
      }
    }
    var edge = new Edge(from, to, label.clone());
    leaving.get(from).add(edge);
    firstTaken.put(edge, new Step(offset + labels.size(), isStuttering));
    return edge;
  }

  boolean isFull() {
    return labels.size() >= WINDOW_STEPS;
  }

  /** Starts a new window in the state that the walk has reached. */
  void nextWindow() {
    continued.replaceAll(this::afterWindow);
    offset += labels.size();
    clearWindow();
  }

  private Pattern afterWindow(Pattern pattern) {
    BitSet reached = new BitSet();
    pattern.initial().forEach(reached::set);
    for (long[] label : labels) {
      BitSet next = new BitSet();
      for (Transition transition : pattern.transitions()) {
        if (reached.get(transition.from()) && transition.guard().test(label)) {
          next.set(transition.to());
        }
      }
      reached = next;
    }
    return new Pattern(
        pattern.property(),
        pattern.states(),
        reached.stream().boxed().toList(),
        pattern.transitions(),
        pattern.always(),
        pattern.pairs());
  }

  private void clearWindow() {
    numbers.clear();
    leaving.clear();
    firstTaken.clear();
    labels.clear();
  }

  /** Returns a fair lasso that breaks a property and has its cycle in this window, if any. */
  @Nullable Violation findViolation() {
    for (Pattern pattern : continued) {
      SmallGraph.Lasso lasso =
          SmallGraph.find(List.of(0L), state -> leaving.get((int) state), pattern);
      if (lasso != null) {
        List<Step> steps = new ArrayList<>();
        for (int from = 0; from < offset; from++) {
          steps.add(new Step(from, false));
        }
        lasso.edges().forEach(edge -> steps.add(firstTaken.get(edge)));
        return new Violation(pattern.property(), steps, offset + lasso.loop());
      }
    }
    return null;
  }
}
