package fathom.tla.state;

/**
 * A question about the state, such as the size of a set, that a run can depend on in place of the
 * slots that answer it. Many states give the same answer, so the memo's keys stay few.
 */
public abstract class Query {
  public static final int ANY_SLOT = -1;
  public static final int NO_SLOT = -2;

  private final boolean readsSecond;

  // The rest belongs to the ReadLog.
  int code;
  long epoch = -1;
  boolean wasRead;
  private long stamp = -1;
  private int answer;

  protected Query(boolean readsSecond) {
    this.readsSecond = readsSecond;
  }

  public final boolean readsSecond() {
    return readsSecond;
  }

  /** Returns the one slot of the layout on which the answer depends, or a constant from here. */
  public int slot() {
    return ANY_SLOT;
  }

  /** Returns the answer in the present state: a positive number, and a small one if possible. */
  protected abstract int compute();

  /** Returns the answer, and records no read. */
  public final int answer(StateVectors state) {
    long now = state.currentStamp + (readsSecond ? state.secondStamp : 0);
    if (stamp != now) {
      answer = compute();
      stamp = now;
    }
    return answer;
  }

  /** Stands for a choice among the keys of a collection. It has an answer for each key. */
  public static final class Scan extends Query {
    public final Contents contents;

    Scan(Contents contents) {
      super(false);
      this.contents = contents;
    }

    @Override
    protected int compute() {
      throw new IllegalStateException("a scan has no single answer");
    }
  }
}
