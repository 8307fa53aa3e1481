package fathom.model.tla;

import fathom.model.Finding;
import fathom.model.Trace;
import fathom.model.compile.Part;
import fathom.model.value.EvalError;
import fathom.model.value.FunctionValue;
import fathom.model.value.JsonText;
import fathom.model.value.Value;
import fathom.model.value.Values;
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

  private record Visit(String action, Value[] state, long rank) {}

  private @Nullable Long wantedState;
  private @Nullable Visit foundState;
  private @Nullable Finding wantedFinding;
  private Inspector.@Nullable Fault foundFault;
  private boolean isInitial;

  Replay(Plan plan, long budgetBytes) {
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
    wantedState = null;
    wantedFinding = finding;
    inspectAfter(visits, true);
    if (foundFault == null) {
      throw new IllegalStateException("the trace does not end in " + finding);
    }
    if (foundFault.state() != null) {
      visits.add(new Visit(finding.action(), foundFault.state(), 0));
    }
    List<Trace.Step> steps = new ArrayList<>();
    for (int i = 0; i < visits.size(); i++) {
      steps.add(new Trace.Step(visits.get(i).action(), show(visits, i)));
    }
    return new Trace(steps, foundFault.problem());
  }

  private void inspectAfter(List<Visit> visits, boolean checksRules) {
    isInitial = visits.isEmpty();
    if (isInitial) {
      inspector.initialStates(this, () -> !checksRules);
    } else {
      trimTable();
      cursor.load(visits.get(visits.size() - 1).state(), visits.size());
      inspector.successors(this, checksRules);
    }
  }

  private void trimTable() {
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
        && (foundState == null || rank < foundState.rank())) {
      foundState = new Visit(action, cursor.values(), rank);
    }
    if (isInitial) {
      trimTable();
    }
  }

  @Override
  public void fault(Inspector.Fault fault) {
    if (foundFault == null && fault.finding().equals(wantedFinding)) {
      foundFault = fault;
    }
  }

  private List<Trace.Variable> show(List<Visit> visits, int index) {
    List<Trace.Variable> shown = new ArrayList<>();
    for (Part alias : plan.parts(Part.Role.ALIAS)) {
      try {
        return aliased(alias, visits, index);
      } catch (EvalError | StackOverflowError e) {
        // As in TLC, an alias that fails leaves the state as it is, and never changes the verdict.
        String message = plan.problems().of(e, alias).message();
        shown.add(variable("_ALIASEvalError", cursor.context.names().string(message)));
      }
    }
    List<String> names = plan.spec().environment().variables();
    for (int i = 0; i < names.size(); i++) {
      shown.add(variable(names.get(i), visits.get(index).state()[i]));
    }
    return shown;
  }

  /** An alias sees the step to the next state of the trace; the last state steps to itself. */
  private List<Trace.Variable> aliased(Part alias, List<Visit> visits, int index) {
    cursor.load(visits.get(Math.min(index + 1, visits.size() - 1)).state(), index + 2);
    System.arraycopy(cursor.ids, 0, cursor.ids, cursor.slots, cursor.slots);
    cursor.load(visits.get(index).state(), index + 1);
    FunctionValue record = Values.asFunction(cursor.context.evaluateOnStep(alias.code()));
    List<Trace.Variable> fields = new ArrayList<>();
    for (int i = 0; i < record.values.length; i++) {
      fields.add(variable(Values.asString(record.key(i)), record.values[i]));
    }
    return fields;
  }

  private static Trace.Variable variable(String name, Value value) {
    return new Trace.Variable(name, value.toString(), JsonText.itf(value));
  }
}
