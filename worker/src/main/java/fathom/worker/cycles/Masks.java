package fathom.worker.cycles;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Sets of a pattern's pairs, as bits. Bit 0 is a pair of the search's own: every edge requests it,
 * and an edge to another node responds. So a node's edges to itself are never taken for a cycle.
 */
final class Masks {
  static final long MOVED = 1;

  private Masks() {}

  static int wordsFor(int pairs) {
    return pairs / Long.SIZE + 1;
  }

  static long[] of(BitSet bits, int words) {
    return Arrays.copyOf(bits.toLongArray(), words);
  }

  static boolean contains(long[] whole, long[] part) {
    for (int i = 0; i < part.length; i++) {
      if ((part[i] & ~whole[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Mixes a word into a hash, so that every bit of each affects every bit of the result. */
  static long mix(long hash, long word) {
    long mixed = (hash ^ word ^ word >>> 32) * 0xFF51AFD7ED558CCDL;
    mixed = (mixed ^ mixed >>> 29) * 0xC4CEB9FE1A85EC53L;
    return mixed ^ mixed >>> 32;
  }
}
