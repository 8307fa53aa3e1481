package fathom.model.tla;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.compile.Part;
import fathom.model.runtime.Draws;
import fathom.model.tla.Story.Visit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a path of fingerprints through the model, to turn it into a trace. */
final class Replay implements Inspector.Listener {
  private final Plan plan;
  private final long budgetBytes;
  private final Cursor cursor;
  private final Reduction reduction;
  private final Inspector inspector;

  private final Story story;

  /** Whether the search kept the first state of each fingerprint, and not the least. */
  private final boolean keepsFirst;

  private @Nullable Long wantedState;
  private @Nullable Visit foundState;
  private long foundRank;
  private @Nullable Finding wantedFinding;
  private Inspector.@Nullable Fault foundFault;
  private boolean isInitial;

  Replay(Plan plan, Story story, boolean keepsFirst, long budgetBytes) {
    this.story = story;
    this.keepsFirst = keepsFirst;
    this.plan = plan;
    this.budgetBytes = budgetBytes;
    cursor = new Cursor(plan, 0);
    cursor.context.circumstances().mute(true);
    reduction = Reduction.of(plan, cursor);
    inspector = new Inspector(plan, cursor, reduction);
  }

  Trace run(long[] path, Finding finding) {
    Story.TraceWriter trace = story.newWriter();
    Visit last = null;
    for (int depth = 0; depth < path.length; depth++) {
      wantedState = path[depth];
      foundState = null;
      inspectAfter(last, depth, false);
      if (foundState == null) {
        inspectWithOneStream(last, depth, false);
      }
      if (foundState == null) {
        throw new IllegalStateException("the model does not take step " + depth);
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
      throw new IllegalStateException("the trace does not end in " + finding);
    }
    if (foundFault.state() != null) {
      trace.add(new Visit(finding.action(), foundFault.state()));
    }
    return trace.finish(finding, foundFault.problem());
  }

  private void requireGoal(String name, Visit last, int depth) {
    cursor.load(last.state(), depth);
    if (plan.parts(Part.Role.GOAL).stream()
        .noneMatch(goal -> goal.name().equals(name) && cursor.holds(goal))) {
      throw new IllegalStateException("the trace does not reach " + name);
    }
  }

  /** Takes the steps that a stored checkpoint may have: see {@link Draws#shareOneStream}. */
  private void inspectWithOneStream(@Nullable Visit last, int depth, boolean checksRules) {
    Draws draws = cursor.context.circumstances().draws();
    draws.shareOneStream(true);
    inspectAfter(last, depth, checksRules);
    draws.shareOneStream(false);
  }

  private void inspectAfter(@Nullable Visit last, int depth, boolean checksRules) {
    isInitial = last == null;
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
    if (cursor.table.bytes() + reduction.bytes() > budgetBytes) {
      cursor.clearTable();
      reduction.forget();
    }
  }

  /** Of the states with the wanted fingerprint, the search kept the one of least rank. */
  @Override
  public void state(String action, long high, int low, long rank) {
    if (wantedState != null
        && wantedState == high
        && (foundState == null || (!keepsFirst && rank < foundRank))) {
      foundState = new Visit(action, cursor.values());
      foundRank = rank;
    }
    if (isInitial) {
      makeRoom();
    }
  }

  @Override
  public void fault(Inspector.Fault fault) {
    if (foundFault == null && fault.finding().equals(wantedFinding)) {
      foundFault = fault;
    }
  }
}
