package fathom.tla.runtime;

import java.util.ArrayList;
import java.util.List;

/**
 * The assignments that a run has passed without evaluating them. Each may fail, and no error may be
 * lost. So each is evaluated before it is taken back, unless something else will do that: a step
 * that holds it, or the runs of a fork's alternatives.
 */
public final class PendingAssignments {
  private final List<Assignment> assignments = new ArrayList<>();

  /** Whether the run under way may defer assignments. */
  private boolean isAllowed;

  /** Stands for a variable's value in the successor. */
  public abstract static class Assignment {
    public final int variable;

    /** The length of the trail before it. */
    private final int mark;

    private boolean isCovered;
    private boolean isEvaluated;

    Assignment(int variable, int mark) {
      this.variable = variable;
      this.mark = mark;
    }

    public boolean isEvaluated() {
      return isEvaluated;
    }

    /** Puts the variable's value in its place. After an error it is still pending. */
    final void evaluate() {
      if (!isEvaluated) {
        run();
        isEvaluated = true;
      }
    }

    abstract void run();
  }

  public void allow(boolean allows) {
    isAllowed = allows;
  }

  boolean isAllowed() {
    return isAllowed;
  }

  /** Returns them in the order of the action, with those that have been evaluated since. */
  public List<Assignment> all() {
    return assignments;
  }

  public boolean isEmpty() {
    return assignments.isEmpty();
  }

  /** Returns how many have not been evaluated. */
  public int unevaluated() {
    int count = 0;
    for (int i = 0; i < assignments.size(); i++) {
      count += assignments.get(i).isEvaluated ? 0 : 1;
    }
    return count;
  }

  boolean holds(int variable) {
    for (int i = 0; i < assignments.size(); i++) {
      if (assignments.get(i).variable == variable && !assignments.get(i).isEvaluated) {
        return true;
      }
    }
    return false;
  }

  /** Notes that something else will evaluate them all. */
  public void cover() {
    for (int i = 0; i < assignments.size(); i++) {
      assignments.get(i).isCovered = true;
    }
  }

  /** Evaluates those from a mark of the trail on that nothing else will. */
  void evaluateFrom(int mark) {
    for (int i = 0; i < assignments.size(); i++) {
      Assignment assignment = assignments.get(i);
      if (assignment.mark >= mark && !assignment.isCovered) {
        assignment.evaluate();
      }
    }
  }

  /** Comes before the trail is cut back to a mark. */
  void undo(int mark) {
    evaluateFrom(mark);
    while (!isEmpty() && assignments.get(assignments.size() - 1).mark >= mark) {
      assignments.remove(assignments.size() - 1);
    }
  }

  /** Drops those of a run that an error or an effect has ended. */
  void clear() {
    assignments.clear();
  }
}
