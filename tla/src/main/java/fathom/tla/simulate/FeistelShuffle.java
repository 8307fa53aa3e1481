package fathom.tla.simulate;

import fathom.tla.value.Hashes;

/**
 * A random order of some items for each key. It is a Feistel network, so both an item's place and a
 * place's item take constant time. There are more places than items, and the others are empty.
 */
public final class FeistelShuffle {
  private static final int ROUNDS = 4;

  /** Fewer bits would not mix evenly. */
  private static final int LEAST_HALF_BITS = 4;

  private final int halfBits;
  private final int mask;

  public FeistelShuffle(int items) {
    halfBits = Math.max(LEAST_HALF_BITS, (33 - Integer.numberOfLeadingZeros(items)) / 2);
    mask = (1 << halfBits) - 1;
  }

  public int places() {
    return 1 << (2 * halfBits);
  }

  public int placeOf(int item, long key) {
    return mix(item, key, 0, 1);
  }

  /** Returns a number past the last item if the place is empty. */
  public int itemAt(int place, long key) {
    return mix(place, key, ROUNDS - 1, -1);
  }

  /** The halves end up swapped, so that the same rounds backwards undo it. */
  private int mix(int number, long key, int firstRound, int direction) {
    int left = number >>> halfBits;
    int right = number & mask;
    for (int i = 0; i < ROUNDS; i++) {
      long round = firstRound + (long) i * direction;
      int mixed = left ^ ((int) Hashes.highTerm(round << 32 | right, key) & mask);
      left = right;
      right = mixed;
    }
    return right << halfBits | left;
  }
}
