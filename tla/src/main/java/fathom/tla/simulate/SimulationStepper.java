package fathom.tla.simulate;

import fathom.tla.compile.part.Part;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.expand.StepInspector;
import fathom.tla.memo.Memo;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepRules;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps of one part of the next-state relation at a time, and checks them. Like a {@code
 * TlaExplorer} it only notices that something is wrong, and leaves the rest to its inspector.
 */
final class SimulationStepper {
  final StateCursor cursor;
  final StepInspector inspector;
  final Part[] parts;
  final StepRules rules;

  /** Null unless there is a liveness property. */
  final @Nullable EdgeLabeller labeller;

  /** The parts that may have a step, in no order, as of the last {@link #screen}. */
  final IntList candidates = new IntList();

  /** The steps of the part that was last tried. */
  final IntList steps = new IntList();

  /** The positions of those that the constraints allow. */
  final IntList allowed = new IntList();

  /** How many successors have been checked. */
  long generated;

  private final Memo actions;

  /** For each part that the memo knows to have steps: its index, their length, and the steps. */
  private final IntList known = new IntList();

  /** For each candidate, where its steps are in {@link #known}; 0 if it has to be run. */
  private final int[] positions;

  private final List<MemoizedPredicates> goals = new ArrayList<>();

  private final long tableBudgetBytes;

  SimulationStepper(ExplorationPlan plan, long budgetBytes) {
    long share = plan.cacheShare(budgetBytes);
    cursor = new StateCursor(plan, 4 * share);
    inspector = new StepInspector(plan, cursor, new Reduction.None(cursor));
    parts = plan.parts(Part.Role.ACTION).toArray(new Part[0]);
    positions = new int[parts.length];
    labeller = plan.checksLiveness() ? new EdgeLabeller(plan, cursor, 5 * share, false) : null;
    actions =
        new Memo(parts.length, cursor.view, this::runLabelled, (labeller == null ? 8 : 3) * share);
    rules = MemoizedPredicates.rules(plan, cursor, share);
    List<Part> wanted = plan.parts(Part.Role.GOAL);
    wanted.forEach(
        goal -> goals.add(new MemoizedPredicates(List.of(goal), cursor, share / wanted.size())));

    tableBudgetBytes = budgetBytes / 2;
  }

  /** Sets the salt, on which the spec's random draws depend beside the seed and the state. */
  void vary(long salt) {
    cursor.context.environment().setStepSeed(salt);
  }

  private void runLabelled(int part, IntList output) {
    int start = output.size;
    output.add(part);
    output.add(0);
    cursor.takeSteps(parts[part], output);
    output.items[start + 1] = output.size - start - 2;
    if (output.size == start + 2) {
      output.size = start;
    }
  }

  /**
   * Asks the memo which parts are {@link #candidates} in the current state. One walk of its tree
   * rules most of them out. Returns about how many ints that has taken.
   */
  int screen() {
    known.size = 0;
    candidates.size = 0;
    try {
      actions.screen(known, candidates);
    } catch (EvalError | StackOverflowError e) {
      // An error counts only if its part is tried, as it would without the memo.
      known.size = 0;
      for (int part = 0; part < parts.length; part++) {
        candidates.add(part);
      }
    }
    for (int i = 0; i < candidates.size; i++) {
      positions[candidates.items[i]] = 0;
    }
    for (int at = 0; at < known.size; at += 2 + known.items[at + 1]) {
      candidates.add(known.items[at]);
      positions[known.items[at]] = at + 2;
    }
    return known.size + 4 * candidates.size;
  }

  /** Lists a part's steps from the current state, and returns whether none breaks a rule. */
  boolean tryPart(int part) {
    return tryFrom(part, 0);
  }

  /** Does the same for a candidate, reusing what {@link #screen} found in this state. */
  boolean tryCandidate(int part) {
    return tryFrom(part, positions[part]);
  }

  private boolean tryFrom(int part, int position) {
    steps.size = 0;
    allowed.size = 0;
    try {
      if (position == 0) {
        cursor.takeSteps(parts[part], steps);
      } else {
        steps.addAll(known.items, position, known.items[position - 1]);
      }
      for (int at = 0; at < steps.size; at = StateCursor.end(steps.items, at)) {
        if (!check(steps.items, at)) {
          return false;
        }
      }
      return true;
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  private boolean check(int[] all, int at) {
    generated += all[at + StateCursor.WEIGHT];
    cursor.hashStep(all, at);
    StepRules.Judgement judgement = rules.check(all, at);
    if (judgement.isViolating()) {
      return false;
    }
    if (judgement.isAllowed()) {
      if (!rules.invariantsHoldAfter(all, at)) {
        return false;
      }
      allowed.add(at);
      tryGoals(all, at);
    }
    return true;
  }

  /** A goal may be false in a successor, but it must have a value. */
  private void tryGoals(int[] all, int at) {
    if (!goals.isEmpty()) {
      cursor.enter(all, at);
      try {
        goals.forEach(MemoizedPredicates::hold);
      } finally {
        cursor.leave();
      }
    }
  }

  /** Whether the current state satisfies a goal. */
  boolean reaches(int goal) {
    try {
      return goals.get(goal).hold();
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  /** Takes the step at a position of {@link #steps}. */
  void take(int at) {
    cursor.hashStep(steps.items, at);
    cursor.enter(steps.items, at);
    trim();
  }

  /** Appends a step to the path to the current state. The cursor does not move. */
  WalkedPath extend(WalkedPath path, int part, long salt, int at) {
    long[] changes = changes(at);
    cursor.hashStep(steps.items, at);
    cursor.enter(steps.items, at);
    var longer =
        new WalkedPath(path, part, salt, changes, cursor.values(), cursor.high, cursor.depth);
    cursor.leave();
    return longer;
  }

  /** Returns the slots that a step really changes: a memoized step may also list unchanged ones. */
  long[] changes(int at) {
    long[] changes = new long[2 * steps.items[at + StateCursor.CHANGE_COUNT]];
    int size = 0;
    for (int i = at + StateCursor.CHANGES; i < StateCursor.end(steps.items, at); i++) {
      int id = steps.items[i];
      if (cursor.view.vectors.id(cursor.table.slot(id)) != id) {
        changes[size++] = cursor.table.slot(id);
        changes[size++] = cursor.table.high(id);
      }
    }
    return Arrays.copyOf(changes, size);
  }

  void load(Value[] state, int depth) {
    cursor.load(state, depth);
    trim();
  }

  /** Empties the tables if they have outgrown their budget. The current state stays. */
  void trim() {
    if (cursor.table.bytes() <= tableBudgetBytes) {
      return;
    }
    Value[] state = cursor.values();
    cursor.clearTable();
    actions.clear();
    if (labeller != null) {
      labeller.clear();
    }
    rules.clear();
    goals.forEach(MemoizedPredicates::clear);
    cursor.load(state, cursor.depth);
  }

  /** Returns all that is wrong at the current state or on a step from it, in TLC's order. */
  List<StepInspector.Fault> faults() {
    List<StepInspector.Fault> faults = new ArrayList<>();
    inspector.successors(faults::add, true);
    return faults;
  }
}
