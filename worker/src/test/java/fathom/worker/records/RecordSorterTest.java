package fathom.worker.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RecordSorterTest {
  private final RecordSorter sorter = new RecordSorter();

  private record Entry(long high, int low, int row, long parent, long rank) {
    static Entry of(FingerprintRecords records, int i) {
      return new Entry(
          records.high(i), records.low(i), records.row(i), records.parent(i), records.rank(i));
    }
  }

  @Property(seed = "1", tries = 300)
  void keepsTheFirstOfLeastRankForEachFingerprintInOrder(
      @ForAll @Size(min = 1, max = 200) List<Long> highs,
      @ForAll @IntRange(max = 600) int count,
      @ForAll boolean ranked,
      @ForAll long seed) {
    Random random = new Random(seed);
    FingerprintRecords in =
        new FingerprintRecords(ranked ? FingerprintRecords.RANKED : FingerprintRecords.PLAIN);
    TreeMap<Entry, Entry> expected =
        new TreeMap<>(Comparator.comparingLong(Entry::high).thenComparingInt(Entry::low));
    for (int i = 0; i < count; i++) {
      long high = highs.get(random.nextInt(highs.size()));
      in.add(high, random.nextInt(-1, 2), random.nextInt(), i, random.nextInt(-2, 2));
      Entry entry = Entry.of(in, i);
      expected.merge(entry, entry, (old, later) -> later.rank < old.rank ? later : old);
    }
    FingerprintRecords out = new FingerprintRecords(in.width());
    sorter.sort(in, out);
    List<Entry> sorted = new ArrayList<>();
    for (int i = 0; i < out.size(); i++) {
      sorted.add(Entry.of(out, i));
    }
    assertThat(sorted).isEqualTo(List.copyOf(expected.values()));
  }
}
