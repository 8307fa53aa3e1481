package fathom.model.tla;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.compile.Part;
import fathom.model.tla.Story.Visit;
import java.util.ArrayList;
import java.util.List;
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
    List<Visit> visits = new ArrayList<>();
    for (long fingerprint : path) {
      wantedState = fingerprint;
      foundState = null;
      inspectAfter(visits, false);
      if (foundState == null) {
        throw new IllegalStateException("the model does not take step " + visits.size());
      }
      visits.add(foundState);
    }
    if (finding.outcome() == Outcome.REACH) {
      requireGoal(finding.name(), visits);
      return story.tell(visits, null, null);
    }
    wantedState = null;
    wantedFinding = finding;
    inspectAfter(visits, true);
    if (foundFault == null) {
      throw new IllegalStateException("the trace does not end in " + finding);
    }
    if (foundFault.state() != null) {
      visits.add(new Visit(finding.action(), foundFault.state()));
    }
    return story.tell(visits, finding, foundFault.problem());
  }

  private void requireGoal(String name, List<Visit> visits) {
    cursor.load(visits.get(visits.size() - 1).state(), visits.size());
    if (plan.parts(Part.Role.GOAL).stream()
        .noneMatch(goal -> goal.name().equals(name) && cursor.holds(goal))) {
      throw new IllegalStateException("the trace does not reach " + name);
    }
  }

  private void inspectAfter(List<Visit> visits, boolean checksRules) {
    isInitial = visits.isEmpty();
    if (isInitial) {
      inspector.initialStates(this, () -> !checksRules);
    } else {
      makeRoom();
      cursor.load(visits.get(visits.size() - 1).state(), visits.size());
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
