package fathom.tla.replay;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.reduce.Reduction;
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
 * there can be several ways at once.
 *
 * <p>Where the saved states cannot be met, the saved actions are followed instead. A change that
 * only renumbers something must not pass for a fix.
 */
public final class SavedTraceReplay {
  private static final int MAX_WAYS = 10_000;
  private static final long TABLE_BYTES = 32L << 20;

  private final ExplorationPlan plan;
  private final TraceBuilder story;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final List<? extends ReplayOutcome.Saved> saved;

  /** The ways to the state in hand; before the first state, one that has no states. */
  private List<Way> ways = List.of(new Way(null, null, 0));

  private @Nullable Ending ending;

  private record Way(@Nullable Way before, TraceBuilder.@Nullable Visit last, int length) {
    Way then(String action, Value[] state) {
      return new Way(this, new TraceBuilder.Visit(action, state), length + 1);
    }

    List<TraceBuilder.Visit> visits() {
      List<TraceBuilder.Visit> visits = new ArrayList<>();
      for (Way way = this; way != null && way.last != null; way = way.before) {
        visits.add(way.last);
      }
      Collections.reverse(visits);
      return visits;
    }
  }

  private record Ending(Way way, StepInspector.Fault fault) {}

  public SavedTraceReplay(
      ExplorationPlan plan, TraceBuilder story, List<? extends ReplayOutcome.Saved> saved) {
    this.plan = plan;
    this.story = story;
    this.saved = saved;
    cursor = new StateCursor(plan, 0);
    cursor.context.environment().mute(true);
    reduction = Reduction.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
  }

  /** Follows the trace, and if it is a lasso, its way back to the state at an index. */
  public ReplayOutcome run(@Nullable Integer loop) {
    int agreed = follow(0, true);
    Way reached = ways.get(0);
    ReplayOutcome.Obstacle obstacle = ReplayOutcome.Obstacle.NONE;
    List<String> differing = List.of();
    if (agreed < saved.size() && ending == null) {
      obstacle = ReplayOutcome.Obstacle.NOT_ENABLED;
      for (List<Value> target : targets(reached)) {
        List<String> names = differing(target.toArray(new Value[0]), agreed);
        if (obstacle == ReplayOutcome.Obstacle.NOT_ENABLED || names.size() < differing.size()) {
          obstacle =
              names.isEmpty()
                  ? ReplayOutcome.Obstacle.CONSTRAINED
                  : ReplayOutcome.Obstacle.LEADS_ELSEWHERE;
          differing = names;
        }
      }
      follow(agreed, false);
    }
    if (ending == null && loop != null && ways.get(0).length() == saved.size()) {
      ReplayOutcome closed = close(loop, agreed, obstacle, differing);
      if (closed.finding() != null || obstacle == ReplayOutcome.Obstacle.NONE) {
        return closed;
      }
    }
    if (ending == null) {
      return new ReplayOutcome(
          story.tell(reached.visits(), null, null), null, agreed, obstacle, differing);
    }
    StepInspector.Fault fault = ending.fault();
    return new ReplayOutcome(
        story.tell(ending.way().visits(), fault.finding(), fault.problem()),
        fault.finding(),
        agreed,
        obstacle,
        differing);
  }

  /**
   * Closes each way to a lasso, and returns one that breaks a property, or else the nearest miss.
   */
  private ReplayOutcome close(
      int loop, int agreed, ReplayOutcome.Obstacle obstacle, List<String> differing) {
    TemporalSpec temporal = plan.spec().temporal();
    LabelledSteps strides = new LabelledSteps(plan);
    ConcreteLasso nearest = null;
    for (Way way : ways) {
      for (ConcreteLasso lasso : ConcreteLasso.through(way.visits(), loop, strides)) {
        boolean isFair = lasso.isFair(temporal);
        TemporalSpec.Claim broken = isFair ? lasso.firstBroken(temporal.claims()) : null;
        if (broken != null) {
          Finding finding = new Finding(Outcome.LIVENESS, broken.property(), "", false);
          return new ReplayOutcome(
              lasso.tell(plan, story, broken), finding, agreed, obstacle, differing);
        }
        nearest = nearest == null || isFair ? lasso : nearest;
      }
    }
    if (nearest == null) {
      Trace open = story.tell(ways.get(0).visits(), null, null);
      return new ReplayOutcome(open, null, agreed, ReplayOutcome.Obstacle.OPEN_CYCLE, differing);
    }
    ReplayOutcome.Obstacle why =
        nearest.isFair(temporal) ? obstacle : ReplayOutcome.Obstacle.UNFAIR;
    return new ReplayOutcome(nearest.tell(plan, story, null), null, agreed, why, differing);
  }

  /** Goes on from a saved state as far as it can, and returns the index of the next one. */
  private int follow(int from, boolean isExact) {
    int index = from;
    for (; index < saved.size() && ending == null; index++) {
      Step step = new Step(index, isExact);
      ways.forEach(step::takeFrom);
      if (step.next.isEmpty() && ending == null) {
        // An action that fails is no proof that its step has become impossible.
        ending = step.error;
        return index;
      }
      ways = step.next.isEmpty() ? ways : List.copyOf(step.next.values());
    }
    if (ending == null) {
      Step beyond = new Step(index, isExact);
      ways.forEach(beyond::takeFrom);
      ending = beyond.error != null ? beyond.error : beyond.deadlock;
    }
    return index;
  }

  private List<List<Value>> targets(Way way) {
    return way.last() == null
        ? List.of()
        : story.targets(way.last().state(), way.length(), saved.get(way.length()).call());
  }

  private List<String> differing(Value[] state, int index) {
    List<String> names = new ArrayList<>();
    story
        .named(state)
        .forEach(
            (name, value) -> {
              if (!saved.get(index).allows(name, JsonText.itf(value))) {
                names.add(name);
              }
            });
    return names;
  }

  /** Extends the ways by one saved state. */
  private final class Step implements StepInspector.Listener {
    final Map<List<Value>, Way> next = new LinkedHashMap<>();
    @Nullable Ending error;
    @Nullable Ending deadlock;
    private final int index;
    private final boolean isExact;
    private Way from = ways.get(0);
    private Predicate<Value[]> isWanted = state -> false;

    Step(int index, boolean isExact) {
      this.index = index;
      this.isExact = isExact;
    }

    void takeFrom(Way way) {
      from = way;
      if (index < saved.size() && isExact) {
        isWanted = state -> differing(state, index).isEmpty();
      } else if (index < saved.size()) {
        List<List<Value>> targets = targets(way);
        isWanted = state -> index == 0 ? next.size() < MAX_WAYS : targets.contains(List.of(state));
      }
      if (way.last() == null) {
        inspector.initialStates(this, () -> false);
      } else {
        trimTable();
        cursor.load(way.last().state(), way.length());
        inspector.successors(this, true);
      }
    }

    private void trimTable() {
      if (cursor.table.bytes() + reduction.bytes() > TABLE_BYTES) {
        cursor.clearTable();
        reduction.forget();
      }
    }

    @Override
    public void state(String action, long high, int low, long rank) {
      Value[] state = cursor.values();
      if (isWanted.test(state)) {
        next.putIfAbsent(List.of(state), from.then(action, state));
      }
      if (next.size() > MAX_WAYS) {
        String message = "the trace fits more than " + MAX_WAYS + " states at step " + (index + 1);
        throw new SpecException(Outcome.UNSUPPORTED, message, null);
      }
      if (index == 0) {
        trimTable();
      }
    }

    @Override
    public void fault(StepInspector.Fault fault) {
      Value[] state = fault.state();
      if (state != null) {
        if (ending == null && isWanted.test(state)) {
          ending = new Ending(from.then(fault.finding().action(), state), fault);
        }
      } else if (fault.finding().outcome() == Outcome.DEADLOCK) {
        deadlock = new Ending(from, fault);
      } else if (error == null) {
        error = new Ending(from, fault);
      }
    }
  }
}
