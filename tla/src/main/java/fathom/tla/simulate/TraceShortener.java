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
 * Looks for a shorter path to the same broken rule, error or goal. It cuts loops, drops steps and
 * searches for shortcuts. Every candidate is run on the model, so a step may depend on the depth or
 * on chance.
 *
 * <p>The effort is counted in the model's own work, so the result is the same on any machine. Only
 * a spec so slow that it meets the time limit first is an exception.
 */
final class TraceShortener {
  /** Trying a part costs 1. */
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
  private long effort;
  private Counterexample best;

  /** The prefixes of the best path, and for each fingerprint the index of its last occurrence. */
  private List<WalkedPath> prefixes = List.of();

  private final Map<Long, Integer> lastIndices = new HashMap<>();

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
    if (prefixes.size() > 1) {
      cutLoops();
      dropParts();
      do {
        int before;
        do {
          before = prefixes.size();
          dropSteps();
          takeShortcuts();
        } while (prefixes.size() < before);
      } while (search(roots(starts), FAR_STATES));
    }
    return best;
  }

  private List<WalkedPath> roots(List<Value[]> starts) {
    List<WalkedPath> roots = new ArrayList<>(prefixes.subList(0, 1));
    for (Value[] state : starts.subList(0, Math.min(MOST_STARTS, starts.size()))) {
      stepper.load(state, 1);
      roots.add(WalkedPath.from(cursor, roots.get(0).salt()));
    }
    return roots;
  }

  private boolean hasEffortLeft() {
    return effort + EFFORT_OF_SUCCESSOR * stepper.generated < EFFORT
        && System.nanoTime() - startNanos < LIMIT_NANOS;
  }

  private void cutLoops() {
    List<WalkedPath> moves = new ArrayList<>();
    for (int at = lastIndex(prefixes.get(0)) + 1;
        at < prefixes.size();
        at = lastIndex(prefixes.get(at)) + 1) {
      moves.add(prefixes.get(at));
    }
    follow(prefixes.get(0), moves);
  }

  private int lastIndex(WalkedPath path) {
    return lastIndices.getOrDefault(path.fingerprint(), -1);
  }

  /** Tries to do without all steps of each part, which is cheap however long the path is. */
  private void dropParts() {
    for (int part : prefixes.stream().skip(1).mapToInt(WalkedPath::part).distinct().toArray()) {
      if (hasEffortLeft()) {
        follow(
            prefixes.get(0),
            prefixes.stream().skip(1).filter(move -> move.part() != part).toList());
      }
    }
  }

  /** Tries to do without each run of steps, the long runs first. */
  private void dropSteps() {
    for (int count = prefixes.size() / 2; count > 0; count /= 2) {
      for (int at = 1; at + count <= prefixes.size() && hasEffortLeft(); ) {
        if (!follow(prefixes.get(at - 1), prefixes.subList(at + count, prefixes.size()))) {
          at += count;
        }
      }
    }
  }

  private void takeShortcuts() {
    for (int at = 0; at < prefixes.size() - 1 && hasEffortLeft(); ) {
      if (!search(List.of(prefixes.get(at)), NEAR_STATES)) {
        at++;
      }
    }
  }

  /**
   * Extends a path by the last steps of others, as nearly as it can: a step that is not enabled is
   * left out. Returns whether that gives a new best.
   */
  private boolean follow(WalkedPath from, List<WalkedPath> moves) {
    WalkedPath path = from;
    stepper.load(path.state(), path.depth());
    for (WalkedPath move : moves) {
      if (path.depth() >= prefixes.size()) {
        return false;
      }
      if (goal >= 0 && accept(path, move.salt())) {
        return true;
      }
      if (!tryPart(move.part(), move.salt())) {
        if (accept(path, move.salt())) {
          return true;
        }
      } else if (stepper.allowed.size > 0) {
        int at = mostLike(move);
        path = stepper.extend(path, move.part(), move.salt(), at);
        stepper.take(at);
      }
    }
    return expand(path, best.salt(), (part, at) -> {});
  }

  private boolean tryPart(int part, long salt) {
    effort++;
    stepper.vary(salt);
    return stepper.tryPart(part);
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

  /** Hands over the steps from the current state, and returns whether its path is a new best. */
  private boolean expand(WalkedPath path, long salt, Successors successors) {
    boolean isFaultless = true;
    boolean hasNoSteps = true;
    effort += stepper.parts.length;
    stepper.vary(salt);
    stepper.screen();
    Arrays.sort(stepper.candidates.items, 0, stepper.candidates.size);
    for (int index = 0; index < stepper.candidates.size; index++) {
      int part = stepper.candidates.items[index];
      boolean keepsRules = stepper.tryCandidate(part);
      isFaultless &= keepsRules;
      hasNoSteps &= stepper.steps.size == 0;
      for (int i = 0; keepsRules && i < stepper.allowed.size; i++) {
        successors.take(part, stepper.allowed.items[i]);
      }
    }
    return (goal >= 0 || !isFaultless || hasNoSteps) && accept(path, salt);
  }

  /**
   * Searches breadth-first through so many states, for the end itself or for a later state of the
   * best path. Returns whether that gives a new best.
   */
  private boolean search(List<WalkedPath> roots, int mostStates) {
    Queue<WalkedPath> queue = new ArrayDeque<>(roots);
    Set<Long> seen = new HashSet<>();
    roots.forEach(root -> seen.add(root.fingerprint()));
    WalkedPath shortcut = roots.get(0);
    while (!queue.isEmpty() && queue.element().depth() < prefixes.size() && hasEffortLeft()) {
      WalkedPath path = queue.remove();
      shortcut = gain(path) > gain(shortcut) ? path : shortcut;
      long salt = prefixes.get(path.depth()).salt();
      stepper.load(path.state(), path.depth());
      Successors enqueue =
          (part, at) -> {
            cursor.hashStep(stepper.steps.items, at);
            boolean isWanted = seen.size() < mostStates || lastIndices.containsKey(cursor.nextHigh);
            if (isWanted && seen.add(cursor.nextHigh)) {
              queue.add(stepper.extend(path, part, salt, at));
            }
          };
      if (expand(path, salt, enqueue)) {
        return true;
      }
    }
    return gain(shortcut) > 0
        && follow(shortcut, prefixes.subList(lastIndex(shortcut) + 1, prefixes.size()));
  }

  /** How many steps sooner a path reaches its state than the best one does. */
  private int gain(WalkedPath path) {
    return lastIndex(path) + 1 - path.depth();
  }

  /** Takes the path to the current state as the best, if it is shorter and has the same end. */
  private boolean accept(WalkedPath path, long salt) {
    StepInspector.Fault wanted = best.fault();
    if (path.depth() >= prefixes.size()) {
      return false;
    }
    if (wanted == null) {
      stepper.vary(path.salt());
      return stepper.reaches(goal) && improve(new Counterexample(path, path.salt(), null));
    }
    effort += EFFORT_OF_SUCCESSOR * (long) stepper.parts.length;
    stepper.vary(salt);
    for (StepInspector.Fault fault : stepper.faults()) {
      if (isSameRule(fault.finding(), wanted.finding())) {
        return improve(new Counterexample(path, salt, fault));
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
    WalkedPath path = best.path();
    prefixes = path == null ? List.of() : path.prefixes();
    lastIndices.clear();
    for (int place = 0; place < prefixes.size(); place++) {
      lastIndices.put(prefixes.get(place).fingerprint(), place);
    }
    effort += prefixes.size();
  }
}
