package fathom.worker.liveness.paged;

import java.util.BitSet;

/** A set of natural numbers, with a bit for each. Iteration costs by its size, not by its range. */
public final class LongSet implements AutoCloseable {
  private final LongArray words;

  /** The words that may have a bit. */
  private final BitSet used = new BitSet();

  private long size;

  public LongSet(PageCache cache) {
    words = new LongArray(cache);
  }

  public long size() {
    return size;
  }

  public boolean contains(long member) {
    return (words.get(member >>> 6) & 1L << member) != 0;
  }

  /** Says whether the member is new. */
  public boolean add(long member) {
    return addWord(member >>> 6, 1L << member);
  }

  private boolean addWord(long index, long bits) {
    long word = words.get(index);
    if ((bits & ~word) == 0) {
      return false;
    }
    if (word == 0) {
      used.set(Math.toIntExact(index));
    }
    words.set(index, word | bits);
    size += Long.bitCount(bits & ~word);
    return true;
  }

  /** Adds the numbers from {@code from} up to {@code to}, which is not included. */
  public void addRange(long from, long to) {
    for (long first = from; first < to; first = (first | 63) + 1) {
      long below = to > (first | 63) ? -1L : (1L << to) - 1;
      addWord(first >>> 6, -1L << first & below);
    }
  }

  public void addAll(LongSet other) {
    for (long member = other.next(0); member >= 0; member = other.next((member | 63) + 1)) {
      addWord(member >>> 6, other.wordOf(member));
    }
  }

  /** The bits of the 64 numbers among which this one lies. */
  public long wordOf(long member) {
    return words.get(member >>> 6);
  }

  /** Removes what must be a member. */
  public void remove(long member) {
    words.set(member >>> 6, wordOf(member) & ~(1L << member));
    size--;
  }

  /** The least member from the given number on; negative if there is none. */
  public long next(long from) {
    long rest = wordOf(from) >>> from;
    if (rest != 0) {
      return from + Long.numberOfTrailingZeros(rest);
    }
    for (int i = used.nextSetBit((int) (from >>> 6) + 1); i >= 0; i = used.nextSetBit(i + 1)) {
      long word = words.get(i);
      if (word != 0) {
        return (long) i * Long.SIZE + Long.numberOfTrailingZeros(word);
      }
      used.clear(i);
    }
    return -1;
  }

  /** Gives the pages back, which leaves it empty. */
  @Override
  public void close() {
    words.close();
    used.clear();
    size = 0;
  }
}
