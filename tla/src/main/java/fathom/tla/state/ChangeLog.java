package fathom.tla.state;

/**
 * The slots of the current state that changed lately, in order. Whatever keeps something about the
 * state notes the log's {@link #end}, and later catches up at the cost of what has changed.
 */
public final class ChangeLog {
  private static final int CAPACITY = 1 << 13;

  private int[] slots = new int[CAPACITY];

  /** The offset of the first item, counted from the start of the run. */
  private long start;

  int size;

  /** Returns the array of the slots, with room for so many more. */
  int[] room(int more) {
    if (size + more > slots.length) {
      start += size;
      size = 0;
      slots = more > slots.length ? new int[more] : slots;
    }
    return slots;
  }

  public long end() {
    return start + size;
  }

  /** Whether the log still goes back to an offset. */
  public boolean reaches(long offset) {
    return offset >= start;
  }

  public int slotAt(long offset) {
    return slots[(int) (offset - start)];
  }

  /** Puts every offset so far out of reach. */
  void clear() {
    start += size + 1;
    size = 0;
  }
}
