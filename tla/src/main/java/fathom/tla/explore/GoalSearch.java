package fathom.tla.explore;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import fathom.tla.value.symmetry.Symmetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * Searches breadth-first from one state for another that satisfies a goal, in memory and within the
 * constraints. It uses no symmetry and no view, since the goal may tell their states apart.
 */
public final class GoalSearch {
  /** A state takes about a third of this in the table of parents and in the frontier. */
  private static final int BYTES_PER_STATE = 600;

  private static final Set<Part.Role> KEPT =
      Set.of(Part.Role.ACTION, Part.Role.CONSTRAINT, Part.Role.ACTION_CONSTRAINT);

  private final TlaExplorer explorer;
  private final Explorer.Batch batch;
  private final Explorer.Sink sink = new Successors();
  private final long deadlineNanos;
  private final long maxStates = Runtime.getRuntime().maxMemory() / BYTES_PER_STATE;

  /** The fingerprint from which each was first reached. The start is its own parent. */
  private final Map<Long, Long> parents = new HashMap<>();

  private final List<Long> way = new ArrayList<>();
  private List<byte[]> next = new ArrayList<>();
  private int batched;
  private long current;
  private int steps;
  private boolean hasMetError;

  /**
   * What a search has found.
   *
   * @param way the states after the start, up to the goal; empty if none was found
   * @param steps no state within so many steps satisfies the goal, if none was found
   * @param isWhole whether every state that can be reached was tried
   * @param hasMetError whether some steps were left out because they cannot be evaluated
   */
  public record Answer(
      List<Visit> way, long states, int steps, boolean isWhole, boolean hasMetError) {}

  /** Turns the fingerprints of a way into its states. */
  interface Retracer {
    List<Visit> along(List<Long> fingerprints);
  }

  GoalSearch(StateExpression goal, Visit start, Duration time) {
    long budgetBytes = Runtime.getRuntime().maxMemory() / 4;
    explorer = new TlaExplorer(planFor(goal, start), budgetBytes, TlaExplorer.Mode.SEARCH);
    batch = explorer.newBatch();
    deadlineNanos = System.nanoTime() + time.toNanos();
  }

  /** Makes a model whose one initial state is the start, and whose one rule denies the goal. */
  private static ExplorationPlan planFor(StateExpression goal, Visit start) {
    CompiledSpec spec = goal.plan.spec();
    Part wanted = goal.part;
    List<Part> parts = new ArrayList<>(spec.parts());
    parts.removeIf(part -> !KEPT.contains(part.role()));
    Closure initial = Closure.of(context -> assign(start.state, context));
    parts.add(
        new Part(
            Part.Role.INITIAL_PREDICATE, "", wanted.place(), initial, true, false, false, false));
    parts.add(
        new Part(
            Part.Role.INVARIANT,
            wanted.name(),
            wanted.place(),
            Closure.of(context -> BoolValue.of(!Values.asBoolean(wanted.code().run(context)))),
            wanted.isPure(),
            wanted.hasEffects(),
            wanted.draws(),
            false));
    var model =
        new CompiledSpec(
            spec.runtime(),
            spec.constants(),
            spec.program(),
            parts,
            spec.labels(),
            TemporalSpec.NONE,
            Set.of(),
            null);
    return new ExplorationPlan(
        model, goal.plan.layout(), Symmetry.NONE, goal.plan.errors(), false, true, false, null);
  }

  private static Value assign(Value[] state, EvalContext context) {
    for (int variable = 0; variable < state.length; variable++) {
      context.assign(variable, state[variable]);
    }
    return BoolValue.of(context.emit());
  }

  /** Searches from a start that does not satisfy the goal itself. */
  Answer run(int startDepth, Retracer retracer) {
    boolean isWhole = true;
    try {
      explorer.initialStates(sink);
      for (seal(); !next.isEmpty(); seal()) {
        List<byte[]> level = next;
        next = new ArrayList<>();
        level.forEach(block -> expand(block, startDepth + steps));
        steps++;
      }
    } catch (CancellationException e) {
      isWhole = false;
    }
    return new Answer(retracer.along(way), parents.size(), steps, isWhole, hasMetError);
  }

  private void expand(byte[] block, int depth) {
    for (int row = 0, rows = explorer.open(block); row < rows; row++) {
      sink.makeRoom();
      explorer.select(row, depth);
      current = explorer.fingerprint();
      explorer.expand(sink);
    }
  }

  private void seal() {
    if (batched > 0) {
      next.add(batch.seal());
      batched = 0;
    }
  }

  private final class Successors implements Explorer.Sink {
    @Override
    public void state(long high, int low, long rank) {
      boolean isStart = parents.isEmpty();
      if (parents.putIfAbsent(high, isStart ? high : current) != null) {
        return;
      }
      if (!isStart && !explorer.successorHolds()) {
        for (long at = high;
            parents.getOrDefault(at, at) != at;
            at = parents.getOrDefault(at, at)) {
          way.add(at);
        }
        Collections.reverse(way);
        throw new CancellationException();
      }
      batch.add();
      if (++batched == Explorer.Batch.MAX_STATES) {
        seal();
      }
    }

    @Override
    public void makeRoom() {
      if (parents.size() > maxStates || System.nanoTime() - deadlineNanos > 0) {
        throw new CancellationException();
      }
      if (explorer.isFull()) {
        seal();
        explorer.reset();
      }
    }

    @Override
    public void finding(Finding finding) {
      hasMetError |= !finding.outcome().breaksARule();
    }
  }
}
