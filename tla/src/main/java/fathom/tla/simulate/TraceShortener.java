package fathom.tla.simulate;

import fathom.model.Finding;
import fathom.tla.expand.StepInspector;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Looks for a shorter way to the same broken rule, error or goal. It cuts loops, drops steps and
 * searches for shortcuts. Every candidate is run on the model, so a step may depend on the depth or
 * on chance.
 *
 * <p>The effort is counted in the model's own work, so the result is the same on any machine. Only
 * a spec so slow that it meets the time limit first is an exception.
 */
final class TraceShortener {
  /** To offer a part costs 1. */
  private static final long EFFORT = 8_000_000;

  private static final int EFFORT_OF_SUCCESSOR = 10;
  private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final int NEAR_STATES = 32;
  private static final int FAR_STATES = 20_000;
  private static final int MOST_STARTS = 1000;

  private final SimulationStepper stepper;
  private final StateCursor cursor;
  private final int goal;
  private final long startNanos = System.nanoTime();
  private long offers;
  private Counterexample best;

  /** The ways to the states of the best, and the last place of each state among them. */
  private List<WalkedPath> path = List.of();

  private final Map<Long, Integer> places = new HashMap<>();

  /** Takes what to shorten, and the index of its goal, or -1. */
  TraceShortener(SimulationStepper stepper, Counterexample found, int goal) {
    this.stepper = stepper;
    this.goal = goal;
    cursor = stepper.cursor;
    stepper.generated = 0;
    best = found;
    index();
  }

  /** Returns the shortest that it finds, which may start from another of the initial states. */
  Counterexample run(List<Value[]> starts) {
    if (path.size() > 1) {
      cutLoops();
      dropParts();
      do {
        int before;
        do {
          before = path.size();
          dropSteps();
          takeShortcuts();
        } while (path.size() < before);
      } while (search(roots(starts), FAR_STATES));
    }
    return best;
  }

  private List<WalkedPath> roots(List<Value[]> starts) {
    List<WalkedPath> roots = new ArrayList<>(path.subList(0, 1));
    for (Value[] state : starts.subList(0, Math.min(MOST_STARTS, starts.size()))) {
      stepper.load(state, 1);
      roots.add(WalkedPath.from(cursor, roots.get(0).luck()));
    }
    return roots;
  }

  private boolean hasEffortLeft() {
    return offers + EFFORT_OF_SUCCESSOR * stepper.generated < EFFORT
        && System.nanoTime() - startNanos < LIMIT_NANOS;
  }

  private void cutLoops() {
    List<WalkedPath> moves = new ArrayList<>();
    for (int at = lastPlace(path.get(0)) + 1; at < path.size(); at = lastPlace(path.get(at)) + 1) {
      moves.add(path.get(at));
    }
    follow(path.get(0), moves);
  }

  private int lastPlace(WalkedPath way) {
    return places.getOrDefault(way.fingerprint(), -1);
  }

  /** Tries to do without all steps of each part, which is cheap however long the path is. */
  private void dropParts() {
    for (int part : path.stream().skip(1).mapToInt(WalkedPath::part).distinct().toArray()) {
      if (hasEffortLeft()) {
        follow(path.get(0), path.stream().skip(1).filter(move -> move.part() != part).toList());
      }
    }
  }

  /** Tries to do without each run of steps, the long runs first. */
  private void dropSteps() {
    for (int count = path.size() / 2; count > 0; count /= 2) {
      for (int at = 1; at + count <= path.size() && hasEffortLeft(); ) {
        if (!follow(path.get(at - 1), path.subList(at + count, path.size()))) {
          at += count;
        }
      }
    }
  }

  private void takeShortcuts() {
    for (int at = 0; at < path.size() - 1 && hasEffortLeft(); ) {
      if (!search(List.of(path.get(at)), NEAR_STATES)) {
        at++;
      }
    }
  }

  /**
   * Goes on from a way by the last steps of others, as nearly as it can: one that is not enabled is
   * left out. Returns whether that gives a new best.
   */
  private boolean follow(WalkedPath from, List<WalkedPath> moves) {
    WalkedPath way = from;
    stepper.load(way.state(), way.depth());
    for (WalkedPath move : moves) {
      if (way.depth() >= path.size()) {
        return false;
      }
      if (goal >= 0 && accept(way, move.luck())) {
        return true;
      }
      if (!offer(move.part(), move.luck())) {
        if (accept(way, move.luck())) {
          return true;
        }
      } else if (stepper.allowed.size > 0) {
        int at = mostLike(move);
        way = stepper.extend(way, move.part(), move.luck(), at);
        stepper.take(at);
      }
    }
    return expand(way, best.luck(), (part, at) -> {});
  }

  private boolean offer(int part, long luck) {
    offers++;
    stepper.vary(luck);
    return stepper.offer(part);
  }

  /** Picks the allowed step that changes the same slots as a move, to the same values. */
  private int mostLike(WalkedPath move) {
    int chosen = stepper.allowed.items[0];
    int highest = Integer.MIN_VALUE;
    for (int i = 0; i < stepper.allowed.size && stepper.allowed.size > 1; i++) {
      long[] changes = stepper.changes(stepper.allowed.items[i]);
      int likeness = -changes.length / 2;
      for (int own = 0; own < changes.length; own += 2) {
        for (int other = 0; other < move.changes().length; other += 2) {
          if (changes[own] == move.changes()[other]) {
            likeness += changes[own + 1] == move.changes()[other + 1] ? 4 : 2;
          }
        }
      }
      if (likeness > highest) {
        highest = likeness;
        chosen = stepper.allowed.items[i];
      }
    }
    return chosen;
  }

  private interface Successors {
    void take(int part, int at);
  }

  /** Hands over the steps from the current state, and returns whether its way is a new best. */
  private boolean expand(WalkedPath way, long luck, Successors successors) {
    boolean isSound = true;
    boolean isStuck = true;
    offers += stepper.parts.length;
    stepper.vary(luck);
    stepper.screen();
    Arrays.sort(stepper.open.items, 0, stepper.open.size);
    for (int index = 0; index < stepper.open.size; index++) {
      int part = stepper.open.items[index];
      boolean keepsRules = stepper.offerOpen(part);
      isSound &= keepsRules;
      isStuck &= stepper.steps.size == 0;
      for (int i = 0; keepsRules && i < stepper.allowed.size; i++) {
        successors.take(part, stepper.allowed.items[i]);
      }
    }
    return (goal >= 0 || !isSound || isStuck) && accept(way, luck);
  }

  /**
   * Searches breadth-first through so many states, for the end itself or for a later state of the
   * path. Returns whether that gives a new best.
   */
  private boolean search(List<WalkedPath> roots, int mostStates) {
    Queue<WalkedPath> queue = new ArrayDeque<>(roots);
    Set<Long> seen = new HashSet<>();
    roots.forEach(root -> seen.add(root.fingerprint()));
    WalkedPath shortcut = roots.get(0);
    while (!queue.isEmpty() && queue.element().depth() < path.size() && hasEffortLeft()) {
      WalkedPath way = queue.remove();
      shortcut = gain(way) > gain(shortcut) ? way : shortcut;
      long luck = path.get(way.depth()).luck();
      stepper.load(way.state(), way.depth());
      Successors enqueue =
          (part, at) -> {
            cursor.measure(stepper.steps.items, at);
            boolean isWanted = seen.size() < mostStates || places.containsKey(cursor.nextHigh);
            if (isWanted && seen.add(cursor.nextHigh)) {
              queue.add(stepper.extend(way, part, luck, at));
            }
          };
      if (expand(way, luck, enqueue)) {
        return true;
      }
    }
    return gain(shortcut) > 0
        && follow(shortcut, path.subList(lastPlace(shortcut) + 1, path.size()));
  }

  /** How many steps sooner a way reaches its state than the path does. */
  private int gain(WalkedPath way) {
    return lastPlace(way) + 1 - way.depth();
  }

  /** Takes the way to the current state as the best, if it is shorter and has the same end. */
  private boolean accept(WalkedPath way, long luck) {
    StepInspector.Fault wanted = best.fault();
    if (way.depth() >= path.size()) {
      return false;
    }
    if (wanted == null) {
      stepper.vary(way.luck());
      return stepper.reaches(goal) && improve(new Counterexample(way, way.luck(), null));
    }
    offers += EFFORT_OF_SUCCESSOR * (long) stepper.parts.length;
    stepper.vary(luck);
    for (StepInspector.Fault fault : stepper.faults()) {
      if (isSameRule(fault.finding(), wanted.finding())) {
        return improve(new Counterexample(way, luck, fault));
      }
    }
    return false;
  }

  private static boolean isSameRule(Finding one, Finding other) {
    return one.outcome() == other.outcome() && one.name().equals(other.name());
  }

  private boolean improve(Counterexample shorter) {
    best = shorter;
    index();
    return true;
  }

  private void index() {
    WalkedPath way = best.way();
    path = way == null ? List.of() : way.prefixes();
    places.clear();
    for (int place = 0; place < path.size(); place++) {
      places.put(path.get(place).fingerprint(), place);
    }
    offers += path.size();
  }
}
