package fathom.tla.reduce;

import fathom.tla.step.StateCursor;

/** Gives states the fingerprints under which the search knows them. */
public abstract class Reduction {
  final StateCursor cursor;

  /** The fingerprint that was last worked out. */
  public long high;

  public int low;

  Reduction(StateCursor cursor) {
    this.cursor = cursor;
  }

  /** Works out the current state's fingerprint. It must come before that of any of its steps. */
  public abstract void ofState();

  /** Works out the fingerprint after the step that the cursor last hashed. */
  public abstract void ofStep(int[] steps, int at);

  /** Returns the rank of the state of {@link #ofState} among those with its fingerprint. */
  public long rank() {
    return cursor.high;
  }

  /** Returns the memory of the cursor's table, and of what this holds for its ids. */
  public long tableBytes() {
    return cursor.table.bytes();
  }

  /** Empties the cursor's table, and drops what this holds for its ids. */
  public void clearTables() {
    cursor.clearTable();
  }

  /** Empties them if they have outgrown a budget. No state is then current. */
  public final void trim(long budgetBytes) {
    if (tableBytes() > budgetBytes) {
      clearTables();
    }
  }

  /** No reduction: a state keeps its own fingerprint. */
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
