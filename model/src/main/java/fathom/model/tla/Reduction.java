package fathom.model.tla;

import fathom.model.compile.Part;
import java.util.List;

/** Gives states the fingerprints under which the search knows them. */
abstract sealed class Reduction permits Reduction.None, SymmetryReduction, ViewReduction {
  final Cursor cursor;

  /** The fingerprint that was last worked out. */
  long high;

  int low;

  Reduction(Cursor cursor) {
    this.cursor = cursor;
  }

  static Reduction of(Plan plan, Cursor cursor) {
    List<Part> views = plan.parts(Part.Role.VIEW);
    if (!views.isEmpty()) {
      return new ViewReduction(cursor, views.get(0), plan.symmetry());
    }
    return plan.symmetry().isEmpty() ? new None(cursor) : new SymmetryReduction(cursor, plan);
  }

  /** Works out the current state's fingerprint. It must come before that of any of its steps. */
  abstract void ofState();

  /** Works out the fingerprint after the step that the cursor last measured. */
  abstract void ofStep(int[] steps, int at);

  /** Returns the memory that it holds for the ids of the cursor's table. */
  long bytes() {
    return 0;
  }

  /** Drops all that depends on those ids. */
  void forget() {}

  /** Each state is itself. */
  static final class None extends Reduction {
    None(Cursor cursor) {
      super(cursor);
    }

    @Override
    void ofState() {
      high = cursor.high;
      low = cursor.low;
    }

    @Override
    void ofStep(int[] steps, int at) {
      high = cursor.nextHigh;
      low = cursor.nextLow;
    }
  }
}
