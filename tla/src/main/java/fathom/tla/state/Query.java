package fathom.tla.state;

/**
 * A question about the state, such as the size of a set, that a run can depend on in place of the
 * slots that answer it. Many states give the same answer, so the memo's keys stay few.
 */
public abstract class Query {
  public static final int ANY_SLOT = -1;
  public static final int NO_SLOT = -2;

  /** All that its latest answer depends on. It may grow with each computation. */
  public final Footprint footprint;

  // The rest belongs to the ReadLog.
  int code;
  long epoch = -1;
  boolean wasRead;

  /** The state's clock when the answer was last known to hold, or -1. */
  private long stamp = -1;

  private int answer;
  private int reuses;

  protected Query(Footprint footprint) {
    this.footprint = footprint;
  }

  /** Returns in how many states the answer has served unchanged, since the last call. */
  protected final int takeReuses() {
    int count = reuses;
    reuses = 0;
    return count & Integer.MAX_VALUE;
  }

  /** Returns the one slot of the layout on which the answer depends, or a constant from here. */
  public int slot() {
    return ANY_SLOT;
  }

  /** Returns the answer in the present state: a positive number, and a small one if possible. */
  protected abstract int compute();

  /** Returns the answer, and records no read. It is computed only if what it read has changed. */
  public final int answer(StateVectors state) {
    if (stamp < (footprint.second == 0 ? state.currentStamp : state.clock)) {
      if (stamp < 0 || state.hasChanged(footprint, stamp)) {
        answer = compute();
      } else {
        reuses++;
      }
      stamp = state.clock;
    }
    return answer;
  }

  /** Stands for a choice among the keys of a collection. It has an answer for each key. */
  public static final class Scan extends Query {
    public final Contents contents;

    Scan(Contents contents) {
      super(new Footprint());
      this.contents = contents;
    }

    @Override
    protected int compute() {
      throw new IllegalStateException("a scan has no single answer");
    }
  }
}
