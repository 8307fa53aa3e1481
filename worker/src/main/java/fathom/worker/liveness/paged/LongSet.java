package fathom.worker.liveness.paged;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A set of the natural numbers below a bound, with a bit for each, which threads may change at
 * once. The numbers are cut into <em>chunks</em>, and a chunk that may have a member is
 * <em>marked</em>. So iteration skips the empty stretches, and threads can drain the set a chunk at
 * a time.
 */
public final class LongSet implements AutoCloseable {
  private final LongArray words;
  private final int chunkBits;
  private final AtomicLongArray marks;

  /** Where the search for a chunk to claim begins. Threads may race on it. */
  private volatile long nextClaim;

  /** Makes an empty set. A chunk has two to the power of {@code chunkBits} numbers, at least 64. */
  public LongSet(PageCache cache, long bound, int chunkBits) {
    this.chunkBits = chunkBits;
    words = new LongArray(cache);
    marks = new AtomicLongArray(Math.toIntExact((bound >>> chunkBits) / Long.SIZE + 1));
  }

  public boolean contains(long member) {
    return (wordOf(member) & 1L << member) != 0;
  }

  /** The bits of the 64 numbers among which this one lies. */
  public long wordOf(long member) {
    return words.get(member >>> 6);
  }

  /** Says whether the member is new. Of several threads that add it, one is told so. */
  public boolean add(long member) {
    return addWord(member, 1L << member);
  }

  private boolean addWord(long member, long bits) {
    long word;
    do {
      word = words.getVolatile(member >>> 6);
      if ((bits & ~word) == 0) {
        return false;
      }
    } while (!words.compareAndSet(member >>> 6, word, word | bits));
    // Otherwise the thread that set the word's first bit marks the chunk.
    if (word == 0 && !isMarked(member >>> chunkBits)) {
      long chunk = member >>> chunkBits;
      marks.getAndAccumulate((int) (chunk >>> 6), 1L << chunk, (a, b) -> a | b);
    }
    return true;
  }

  /** Adds the numbers from {@code from} up to {@code to}, which is not included. */
  public void addRange(long from, long to) {
    for (long first = from; first < to; first = (first | 63) + 1) {
      long below = to > (first | 63) ? -1L : (1L << to) - 1;
      addWord(first, -1L << first & below);
    }
  }

  /** Adds each of the other's members plus an offset, which is a multiple of 64. */
  public void addAll(LongSet other, long offset) {
    for (long member = other.next(0); member >= 0; member = other.next((member | 63) + 1)) {
      addWord(member + offset, other.wordOf(member));
    }
  }

  /** Says whether it was a member. Of several threads that remove it, one is told so. */
  public boolean remove(long member) {
    return removeWord(member, 1L << member) != 0;
  }

  /** Removes the 64 numbers among which this one lies, and returns the bits of those it held. */
  public long takeWord(long member) {
    return removeWord(member, -1L);
  }

  private long removeWord(long member, long bits) {
    long word;
    do {
      word = words.getVolatile(member >>> 6);
    } while ((word & bits) != 0 && !words.compareAndSet(member >>> 6, word, word & ~bits));
    return word & bits;
  }

  /** The least member from the given number on; negative if there is none. */
  public long next(long from) {
    long chunk = nextMarked(from >>> chunkBits);
    for (; chunk >= 0; chunk = nextMarked(chunk + 1)) {
      for (long at = Math.max(from, firstOf(chunk)); at < firstOf(chunk + 1); at = (at | 63) + 1) {
        long rest = wordOf(at) >>> at;
        if (rest != 0) {
          return at + Long.numberOfTrailingZeros(rest);
        }
      }
    }
    return -1;
  }

  /** Counts the members, which takes a pass over the marked chunks. */
  public long count() {
    long count = 0;
    for (long member = next(0); member >= 0; member = next((member | 63) + 1)) {
      count += Long.bitCount(wordOf(member));
    }
    return count;
  }

  /** The least number of a chunk. */
  public long firstOf(long chunk) {
    return chunk << chunkBits;
  }

  /** The number after that of the last marked chunk. */
  public long chunks() {
    int word = marks.length() - 1;
    while (word > 0 && marks.get(word) == 0) {
      word--;
    }
    return (word + 1L) * Long.SIZE - Long.numberOfLeadingZeros(marks.get(word));
  }

  public boolean isMarked(long chunk) {
    return (marks.get((int) (chunk >>> 6)) & 1L << chunk) != 0;
  }

  public long markedChunks() {
    long count = 0;
    for (int word = 0; word < marks.length(); word++) {
      count += Long.bitCount(marks.get(word));
    }
    return count;
  }

  /**
   * Unmarks the next marked chunk, going round in ascending order, and returns it; negative if
   * there is none. The caller must then {@link #takeWord} each of its words.
   */
  public long claim() {
    while (true) {
      long next = nextMarked(nextClaim);
      long chunk = next >= 0 ? next : nextMarked(0);
      if (chunk < 0) {
        return -1;
      }
      nextClaim = chunk + 1;
      long before = marks.getAndAccumulate((int) (chunk >>> 6), ~(1L << chunk), (a, b) -> a & b);
      if ((before & 1L << chunk) != 0) {
        return chunk;
      }
    }
  }

  private long nextMarked(long from) {
    for (long chunk = from; chunk >>> 6 < marks.length(); chunk = (chunk | 63) + 1) {
      long rest = marks.get((int) (chunk >>> 6)) >>> chunk;
      if (rest != 0) {
        return chunk + Long.numberOfTrailingZeros(rest);
      }
    }
    return -1;
  }

  /** Gives the pages back. */
  @Override
  public void close() {
    words.close();
  }
}
