package fathom.bench.micro;

import fathom.worker.resource.Records;
import fathom.worker.visited.Sorter;
import java.util.SplittableRandom;

/** Seeded records for the benchmarks. Lists of one seed begin alike. */
final class Fingerprints {
  private Fingerprints() {}

  static Records random(long seed, int count) {
    SplittableRandom random = new SplittableRandom(seed);
    Records records = new Records(Records.PLAIN);
    for (int row = 0; row < count; row++) {
      records.add(random.nextLong(), random.nextInt(), row, random.nextLong(), 0);
    }
    return records;
  }

  static Records sorted(Records records) {
    Records sorted = new Records(Records.PLAIN);
    new Sorter().sort(records, sorted);
    return sorted;
  }
}
