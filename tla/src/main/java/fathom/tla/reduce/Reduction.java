package fathom.tla.reduce;

import fathom.tla.compile.part.Part;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.List;

/** Gives states the fingerprints under which the search knows them. */
public abstract sealed class Reduction permits Reduction.None, SymmetryReduction, ViewReduction {
  final StateCursor cursor;

  /** The fingerprint that was last worked out. */
  public long high;

  public int low;

  Reduction(StateCursor cursor) {
    this.cursor = cursor;
  }

  public static Reduction of(ExplorationPlan plan, StateCursor cursor) {
    List<Part> views = plan.parts(Part.Role.VIEW);
    if (!views.isEmpty()) {
      return new ViewReduction(cursor, views.get(0), plan.symmetry());
    }
    return plan.symmetry().isEmpty() ? new None(cursor) : new SymmetryReduction(cursor, plan);
  }

  /** Works out the current state's fingerprint. It must come before that of any of its steps. */
  public abstract void ofState();

  /** Works out the fingerprint after the step that the cursor last measured. */
  public abstract void ofStep(int[] steps, int at);

  /** Returns the memory that it holds for the ids of the cursor's table. */
  public long bytes() {
    return 0;
  }

  /** Drops all that depends on those ids. */
  public void forget() {}

  /** Each state is itself. */
  public static final class None extends Reduction {
    public None(StateCursor cursor) {
      super(cursor);
    }

    @Override
    public void ofState() {
      high = cursor.high;
      low = cursor.low;
    }

    @Override
    public void ofStep(int[] steps, int at) {
      high = cursor.nextHigh;
      low = cursor.nextLow;
    }
  }
}
