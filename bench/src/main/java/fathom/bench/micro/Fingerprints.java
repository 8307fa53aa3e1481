package fathom.bench.micro;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import java.util.SplittableRandom;

/** Seeded records for the benchmarks. Lists of one seed begin alike. */
final class Fingerprints {
  private Fingerprints() {}

  static FingerprintRecords random(long seed, int count) {
    SplittableRandom random = new SplittableRandom(seed);
    FingerprintRecords records = new FingerprintRecords(FingerprintRecords.PLAIN);
    for (int row = 0; row < count; row++) {
      records.add(random.nextLong(), random.nextInt(), row, random.nextLong(), 0);
    }
    return records;
  }

  static FingerprintRecords sorted(FingerprintRecords records) {
    FingerprintRecords sorted = new FingerprintRecords(FingerprintRecords.PLAIN);
    new RecordSorter().sort(records, sorted);
    return sorted;
  }
}
