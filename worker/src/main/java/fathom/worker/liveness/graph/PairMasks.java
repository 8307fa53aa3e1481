package fathom.worker.liveness.graph;

import fathom.protocol.liveness.CycleTask;

/** Sets of a pattern's pairs, as the bits above {@link CycleTask#MOVED_BIT}. */
public final class PairMasks {
  static final long MOVED = 1L << CycleTask.MOVED_BIT;

  private PairMasks() {}

  public static int wordsFor(int pairs) {
    return pairs / Long.SIZE + 1;
  }

  public static boolean contains(long[] whole, long[] part) {
    for (int i = 0; i < part.length; i++) {
      if ((part[i] & ~whole[i]) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Mixes a word into a hash, so that every bit of each affects every bit of the result. */
  public static long mix(long hash, long word) {
    long mixed = (hash ^ word ^ word >>> 32) * 0xFF51AFD7ED558CCDL;
    mixed = (mixed ^ mixed >>> 29) * 0xC4CEB9FE1A85EC53L;
    return mixed ^ mixed >>> 32;
  }
}
