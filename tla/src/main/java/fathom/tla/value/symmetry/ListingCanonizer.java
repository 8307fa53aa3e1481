package fathom.tla.value.symmetry;

import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps a bag's hash under each permutation of a small group, and takes the least. A prepared group
 * is its share of all those hashes: the first halves, and then the second.
 */
final class ListingCanonizer extends Canonizer<long[]> {
  private final PermutedHashes hashes;
  private final int size;
  private final long[] sums;
  private final long[] changed;

  ListingCanonizer(List<Permutation> group) {
    hashes = new PermutedHashes(group);
    size = group.size();
    sums = new long[2 * size];
    changed = new long[size];
  }

  @Override
  public long[] prepare(List<Value> group) {
    long[] terms = new long[2 * size];
    for (Value value : group) {
      long[] permuted = hashes.of(value);
      for (int i = 0; i < size; i++) {
        terms[i] += Hashes.highTerm(1, permuted[2 * i]);
        terms[size + i] += Hashes.lowTerm(1, permuted[2 * i + 1]);
      }
    }
    return terms;
  }

  @Override
  public long bytes(long[] group) {
    return 24 + 8L * group.length;
  }

  @Override
  public void clear() {
    Arrays.fill(sums, 0);
  }

  @Override
  public void replace(long[] removed, long[] added) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += added[i] - removed[i];
    }
  }

  @Override
  public void hash(List<long[]> replacements) {
    long[] highs = sums;
    for (int at = 0; at < replacements.size(); at += 2) {
      long[] removed = replacements.get(at);
      long[] added = replacements.get(at + 1);
      for (int i = 0; i < changed.length; i++) {
        changed[i] = highs[i] + added[i] - removed[i];
      }
      highs = changed;
    }
    int least = 0;
    long leastHigh = highs[0];
    for (int i = 1; i < size; i++) {
      least = highs[i] < leastHigh ? i : least;
      leastHigh = Math.min(leastHigh, highs[i]);
    }
    long sumLow = sums[size + least];
    for (int at = 0; at < replacements.size(); at += 2) {
      sumLow += replacements.get(at + 1)[size + least] - replacements.get(at)[size + least];
    }
    // The least of many hashes is small, and would crowd into few shards.
    low = (int) sumLow;
    high = Hashes.highTerm(low, leastHigh);
  }
}
