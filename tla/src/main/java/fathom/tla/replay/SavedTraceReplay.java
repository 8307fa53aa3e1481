package fathom.tla.replay;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.replay.ReplayOutcome.Obstacle;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.JsonText;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows a saved trace through a model. A variable that the trace lacks may take any value, so
 * several paths can match it at once.
 *
 * <p>Where the saved states cannot be met, the saved actions are followed instead. A change that
 * only renumbers something must not pass for a fix.
 */
public final class SavedTraceReplay {
  private static final int MAX_PATHS = 10_000;
  private static final long TABLE_BYTES = 32L << 20;

  private final ExplorationPlan plan;
  private final TraceBuilder traces;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final List<? extends ReplayOutcome.Saved> saved;

  /** The paths that match so far; before the first state, one that has no states. */
  private List<MatchedPath> paths = List.of(new MatchedPath(null, null, 0));

  private @Nullable Violation violation;

  private record MatchedPath(@Nullable MatchedPath before, @Nullable TraceState last, int length) {
    MatchedPath then(String action, Value[] state) {
      return new MatchedPath(this, new TraceState(action, state), length + 1);
    }

    List<TraceState> states() {
      List<TraceState> states = new ArrayList<>();
      for (MatchedPath path = this; path != null && path.last != null; path = path.before) {
        states.add(path.last);
      }
      Collections.reverse(states);
      return states;
    }
  }

  private record Violation(MatchedPath path, StepInspector.Fault fault) {}

  public SavedTraceReplay(
      ExplorationPlan plan, TraceBuilder traces, List<? extends ReplayOutcome.Saved> saved) {
    this.plan = plan;
    this.traces = traces;
    this.saved = saved;
    cursor = StateCursor.muted(plan);
    reduction = Reductions.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
  }

  /** Follows the trace, and if it is a lasso, its step back to the state at an index. */
  public ReplayOutcome run(@Nullable Integer loop) {
    int agreed = follow(0, true);
    MatchedPath reached = paths.get(0);
    Obstacle obstacle = Obstacle.NONE;
    List<String> differing = List.of();
    if (agreed < saved.size() && violation == null) {
      obstacle = Obstacle.NOT_ENABLED;
      for (List<Value> target : targets(reached)) {
        List<String> names = differing(target.toArray(new Value[0]), agreed);
        if (obstacle == Obstacle.NOT_ENABLED || names.size() < differing.size()) {
          obstacle = names.isEmpty() ? Obstacle.CONSTRAINED : Obstacle.LEADS_ELSEWHERE;
          differing = names;
        }
      }
      follow(agreed, false);
    }
    if (violation == null && loop != null && paths.get(0).length() == saved.size()) {
      ReplayOutcome closed = close(loop, agreed, obstacle, differing);
      if (closed.finding() != null || obstacle == Obstacle.NONE) {
        return closed;
      }
    }
    if (violation == null) {
      return new ReplayOutcome(
          traces.toTrace(reached.states(), null, null), null, agreed, obstacle, differing);
    }
    StepInspector.Fault fault = violation.fault();
    return new ReplayOutcome(
        traces.toTrace(violation.path().states(), fault.finding(), fault.problem()),
        fault.finding(),
        agreed,
        obstacle,
        differing);
  }

  /**
   * Closes each path into a lasso, and returns one that breaks a property, or else the nearest
   * miss.
   */
  private ReplayOutcome close(int loop, int agreed, Obstacle obstacle, List<String> differing) {
    TemporalSpec temporal = plan.spec().temporal();
    LabelledSteps model = new LabelledSteps(plan);
    ConcreteLasso nearest = null;
    for (MatchedPath path : paths) {
      for (ConcreteLasso lasso : ConcreteLasso.through(path.states(), loop, model)) {
        boolean isFair = lasso.isFair(temporal);
        TemporalSpec.Claim broken = isFair ? lasso.firstBroken(temporal.claims()) : null;
        if (broken != null) {
          Finding finding = new Finding(Outcome.LIVENESS, broken.property(), "", false);
          return new ReplayOutcome(
              lasso.toTrace(plan, traces, broken), finding, agreed, obstacle, differing);
        }
        nearest = nearest == null || isFair ? lasso : nearest;
      }
    }
    if (nearest == null) {
      Trace open = traces.toTrace(paths.get(0).states(), null, null);
      return new ReplayOutcome(open, null, agreed, Obstacle.OPEN_CYCLE, differing);
    }
    Obstacle why = nearest.isFair(temporal) ? obstacle : Obstacle.UNFAIR;
    return new ReplayOutcome(nearest.toTrace(plan, traces, null), null, agreed, why, differing);
  }

  /** Goes on from a saved state as far as it can, and returns the index of the next one. */
  private int follow(int from, boolean isExact) {
    int index = from;
    for (; index < saved.size() && violation == null; index++) {
      Step step = new Step(index, isExact);
      paths.forEach(step::takeFrom);
      if (step.next.isEmpty() && violation == null) {
        // An action that fails is no proof that its step has become impossible.
        violation = step.error;
        return index;
      }
      paths = step.next.isEmpty() ? paths : List.copyOf(step.next.values());
    }
    if (violation == null) {
      Step beyond = new Step(index, isExact);
      paths.forEach(beyond::takeFrom);
      violation = beyond.error != null ? beyond.error : beyond.deadlock;
    }
    return index;
  }

  private List<List<Value>> targets(MatchedPath path) {
    return path.last() == null
        ? List.of()
        : traces.targets(path.last().state(), path.length(), saved.get(path.length()).call());
  }

  private List<String> differing(Value[] state, int index) {
    List<String> names = new ArrayList<>();
    for (var variable : traces.named(state).entrySet()) {
      if (!saved.get(index).allows(variable.getKey(), JsonText.itf(variable.getValue()))) {
        names.add(variable.getKey());
      }
    }
    return names;
  }

  /** Extends the paths by one saved state. */
  private final class Step implements StepInspector.Listener {
    final Map<List<Value>, MatchedPath> next = new LinkedHashMap<>();
    @Nullable Violation error;
    @Nullable Violation deadlock;
    private final int index;
    private final boolean isExact;
    private MatchedPath from = paths.get(0);
    private Predicate<Value[]> isWanted = state -> false;

    Step(int index, boolean isExact) {
      this.index = index;
      this.isExact = isExact;
    }

    void takeFrom(MatchedPath path) {
      from = path;
      if (index < saved.size() && isExact) {
        isWanted = state -> differing(state, index).isEmpty();
      } else if (index < saved.size()) {
        List<List<Value>> targets = targets(path);
        isWanted = state -> index == 0 ? next.size() < MAX_PATHS : targets.contains(List.of(state));
      }
      if (path.last() == null) {
        inspector.initialStates(this, () -> false);
      } else {
        reduction.trim(TABLE_BYTES);
        cursor.load(path.last().state(), path.length());
        inspector.successors(this, true);
      }
    }

    @Override
    public void state(String action, long high, int low, long rank) {
      Value[] state = cursor.values();
      if (isWanted.test(state)) {
        next.putIfAbsent(List.of(state), from.then(action, state));
      }
      if (next.size() > MAX_PATHS) {
        String message = "the trace fits more than " + MAX_PATHS + " states at step " + (index + 1);
        throw new SpecException(Outcome.UNSUPPORTED, message, null);
      }
      if (index == 0) {
        reduction.trim(TABLE_BYTES);
      }
    }

    @Override
    public void fault(StepInspector.Fault fault) {
      Value[] state = fault.state();
      if (state != null) {
        if (violation == null && isWanted.test(state)) {
          violation = new Violation(from.then(fault.finding().action(), state), fault);
        }
      } else if (fault.finding().outcome() == Outcome.DEADLOCK) {
        deadlock = new Violation(from, fault);
      } else if (error == null) {
        error = new Violation(from, fault);
      }
    }
  }
}
