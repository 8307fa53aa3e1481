package fathom.tla.expand;

import fathom.model.Coverage;
import fathom.model.Place;
import fathom.model.StateGraph;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.Part;
import fathom.tla.ir.CodeSite;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.runtime.UnchangedClashes;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one explorer's {@link Coverage}.
 *
 * <p>Only a state's owner knows that it is new. So a block ends with the number of the action that
 * made each row, and the action is credited when that row is taken from a frontier.
 */
public final class CoverageCollector {
  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final List<ActionLabel> labels;

  /** By the number of the action. */
  public final long[] steps;

  private final long[] states;
  private final List<Part> goals;
  private final List<MemoizedPredicates> goalTests = new ArrayList<>();
  private final Coverage.@Nullable ReachedGoal[] reached;

  /** Null unless a state graph was asked for. */
  final @Nullable StateGraphCollector graph;

  /** The bytes of an action's number in a block. */
  private final int width;

  private byte[] block = new byte[0];
  private int rows;
  private int row;

  public CoverageCollector(
      ExplorationPlan plan, StateCursor cursor, Reduction reduction, long budgetBytes) {
    this.plan = plan;
    this.cursor = cursor;
    this.reduction = reduction;
    labels = plan.spec().labels();
    steps = new long[Math.max(1, labels.size())];
    states = new long[steps.length];
    width = steps.length <= 256 ? 1 : 3;
    goals = plan.parts(Part.Role.GOAL);
    for (Part goal : goals) {
      goalTests.add(new MemoizedPredicates(List.of(goal), cursor, budgetBytes / goals.size()));
    }
    reached = new Coverage.ReachedGoal[goals.size()];
    List<Part> projections = plan.parts(Part.Role.PROJECTION);
    graph =
        projections.isEmpty()
            ? null
            : new StateGraphCollector(plan, cursor, reduction, projections.get(0));
  }

  /** Returns a block with the action of each of its rows at the end. */
  byte[] appendActions(byte[] plain, int[] actions, int count) {
    byte[] withActions = Arrays.copyOf(plain, plain.length + width * count);
    for (int part = 0, at = plain.length; part < width; part++) {
      for (int i = 0; i < count; i++) {
        withActions[at++] = (byte) (actions[i] >>> (8 * part));
      }
    }
    return withActions;
  }

  void open(byte[] withActions, int count) {
    block = withActions;
    rows = count;
  }

  void select(int index) {
    row = index;
  }

  /** Returns the action that made the current state. */
  int origin() {
    int action = 0;
    for (int part = 0; part < width; part++) {
      action |= (block[block.length - (width - part) * rows + row] & 0xff) << (8 * part);
    }
    return action;
  }

  /** Notes the current state, and returns false if a goal cannot be evaluated in it. */
  boolean visit() {
    states[origin()]++;
    if (graph != null) {
      graph.visit();
    }
    return reached.length == 0 || testGoals();
  }

  /** Credits an action with a new state. */
  public void countState(int action) {
    states[action]++;
  }

  private boolean testGoals() {
    try {
      for (int i = 0; i < reached.length; i++) {
        if (goalTests.get(i).hold()) {
          noteGoal(i);
        }
      }
      return true;
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  private void noteGoal(int goal) {
    Coverage.ReachedGoal known = reached[goal];
    if (known == null || known.depth() >= cursor.depth) {
      reduction.ofState();
      if (known == null || known.depth() > cursor.depth || known.state() > reduction.high) {
        reached[goal] =
            new Coverage.ReachedGoal(goals.get(goal).name(), cursor.depth, reduction.high);
      }
    }
  }

  /** Drops all that depends on the ids of the cursor's table. */
  void clear() {
    goalTests.forEach(MemoizedPredicates::clear);
  }

  public Coverage take() {
    List<Coverage.Use> uses = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      if (steps[i] > 0 || states[i] > 0) {
        uses.add(new Coverage.Use(labels.get(i).name(), steps[i], states[i]));
      }
    }
    Arrays.fill(steps, 0);
    Arrays.fill(states, 0);
    List<Coverage.Clash> clashes = new ArrayList<>();
    for (UnchangedClashes.Clash clash : cursor.context.clashes().take()) {
      ActionLabel label = labels.get(clash.action());
      List<CodeSite> sites = plan.spec().program().sitesOf(clash.stack());
      Place place = sites.isEmpty() ? label.place() : sites.get(0).place();
      String variable = plan.spec().runtime().variables().get(clash.variable());
      clashes.add(new Coverage.Clash(label.name(), variable, place));
    }
    // A deep space asks once for each state, so the usual case starts no stream.
    List<Coverage.ReachedGoal> seen =
        reached.length == 0
            ? List.of()
            : Arrays.stream(reached).filter(goal -> goal != null).toList();
    // A spec of assumptions alone has no search for the draws of its constants to bear on.
    List<String> drawers =
        plan.spec().runtime().drawers().isEmpty()
                || plan.parts(Part.Role.INITIAL_PREDICATE).isEmpty()
            ? List.of()
            : plan.spec().runtime().drawers().stream().sorted().toList();
    return new Coverage(
        uses, clashes, seen, graph == null ? StateGraph.NONE : graph.take(), drawers);
  }
}
