package fathom.tla.replay;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.runtime.Draws;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a path of fingerprints through the model, to turn it into a trace. */
public final class PathReplay implements StepInspector.Listener {
  private static final long TABLE_BYTES = 32L << 20;

  private final ExplorationPlan plan;

  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;

  private final TraceBuilder traces;

  /** Whether the search kept the first state of each fingerprint, and not the least. */
  private final boolean keepsFirst;

  private @Nullable Long wantedState;
  private @Nullable TraceState foundState;
  private long foundRank;
  private @Nullable Finding wantedFinding;
  private StepInspector.@Nullable Fault foundFault;
  private boolean isInitial;

  /** An error in a step from the state that was inspected last. */
  private @Nullable Problem lastError;

  public PathReplay(ExplorationPlan plan, TraceBuilder traces, boolean keepsFirst) {
    this.traces = traces;
    this.keepsFirst = keepsFirst;
    this.plan = plan;

    cursor = StateCursor.muted(plan);
    reduction = Reductions.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
  }

  public Trace run(long[] path, Finding finding) {
    TraceBuilder.TraceWriter trace = traces.newWriter();
    TraceState last = null;
    for (int depth = 0; depth < path.length; depth++) {
      wantedState = path[depth];
      foundState = null;
      inspectAfter(last, depth, false);
      if (foundState == null) {
        inspectWithOneStream(last, depth, false);
      }
      if (foundState == null) {
        return unreachable("the model does not take step " + depth);
      }
      last = foundState;
      trace.add(last);
    }
    if (finding.outcome() == Outcome.REACH) {
      requireGoal(finding.name(), Objects.requireNonNull(last), path.length);
      return trace.finish(null, null);
    }
    wantedState = null;
    wantedFinding = finding;
    inspectAfter(last, path.length, true);
    if (foundFault == null) {
      inspectWithOneStream(last, path.length, true);
    }
    if (foundFault == null) {
      return unreachable("the trace does not end in " + finding);
    }
    if (foundFault.state() != null) {
      trace.add(new TraceState(finding.action(), foundFault.state()));
    }
    return trace.finish(finding, foundFault.problem());
  }

  /**
   * The search never computed the parts that it dropped or capped, so only here can they overflow.
   */
  private Trace unreachable(String fault) {
    if (plan.searched() == null || lastError == null) {
      throw new IllegalStateException(fault);
    }
    String where = lastError.place() == null ? "" : ", at " + lastError.place();
    return Trace.absent(
        "a part that --reduce has merged has no value on the way"
            + where
            + ": "
            + lastError.message(),
        null);
  }

  private void requireGoal(String name, TraceState last, int depth) {
    cursor.load(last.state(), depth);
    if (plan.parts(Part.Role.GOAL).stream()
        .noneMatch(goal -> goal.name().equals(name) && cursor.holds(goal))) {
      throw new IllegalStateException("the trace does not reach " + name);
    }
  }

  /** Takes the steps that a stored checkpoint may have: see {@link Draws#shareOneStream}. */
  private void inspectWithOneStream(@Nullable TraceState last, int depth, boolean checksRules) {
    Draws draws = cursor.context.environment().draws();
    draws.shareOneStream(true);
    inspectAfter(last, depth, checksRules);
    draws.shareOneStream(false);
  }

  private void inspectAfter(@Nullable TraceState last, int depth, boolean checksRules) {
    isInitial = last == null;
    lastError = null;
    if (last == null) {
      inspector.initialStates(this, () -> !checksRules);
    } else {
      makeRoom();
      cursor.load(last.state(), depth);
      inspector.successors(this, checksRules);
    }
  }

  @Override
  public void makeRoom() {
    reduction.trim(TABLE_BYTES);
  }

  /** Of the states with the wanted fingerprint, the search kept the one of least rank. */
  @Override
  public void state(String action, long high, int low, long rank) {
    if (wantedState != null
        && wantedState == high
        && (foundState == null || (!keepsFirst && rank < foundRank))) {
      foundState = new TraceState(action, cursor.values());
      foundRank = rank;
    }
    if (isInitial) {
      makeRoom();
    }
  }

  @Override
  public void fault(StepInspector.Fault fault) {
    lastError = fault.problem() == null ? lastError : fault.problem();
    if (foundFault == null && fault.finding().equals(wantedFinding)) {
      foundFault = fault;
    }
  }
}
