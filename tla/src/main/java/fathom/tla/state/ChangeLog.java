package fathom.tla.state;

/**
 * The slots of the current state that changed lately, in order. Whatever keeps something about the
 * state notes the log's {@link #take end}, and later catches up at the cost of what has changed.
 */
public final class ChangeLog {
  private static final int CAPACITY = 1 << 13;

  private final int[] slots = new int[CAPACITY];

  /** The offset of the first item, counted from the start of the run. */
  private long start;

  private int size;

  /** The greatest offset that someone holds. */
  private long taken;

  void add(int slot) {
    if (size == CAPACITY) {
      start += size;
      size = 0;
    }
    slots[size++] = slot;
  }

  public long end() {
    return start + size;
  }

  /** Returns the end, to be kept. */
  public long take() {
    taken = end();
    return taken;
  }

  /** Whether the log still goes back to an offset. */
  public boolean reaches(long offset) {
    return offset >= start;
  }

  public int slotAt(long offset) {
    return slots[(int) (offset - start)];
  }

  /** Forgets the changes since an offset, which have all been undone, unless someone saw them. */
  void retract(long offset) {
    if (offset >= start && offset >= taken) {
      size = (int) (offset - start);
    }
  }

  /** Puts every offset so far out of reach. */
  void clear() {
    start += size + 1;
    size = 0;
  }
}
