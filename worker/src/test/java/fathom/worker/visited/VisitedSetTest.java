package fathom.worker.visited;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.SectionPart;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.worker.Disk;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.records.RecordSorter;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.visited.stored.VisitedLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** One shard against a hash map, in memory and in real RocksDB. */
class VisitedSetTest {
  private final Map<Long, Long> parents = new HashMap<>();
  private final List<Long> seen = new ArrayList<>();
  private Path dir;
  private WorkDirectory directory;
  private VisitedSet visited;
  private MergeBuffers buffers;
  private Store store;
  private CheckpointFiles files;

  @BeforeTry
  void makeDirectory() throws IOException {
    dir = Files.createTempDirectory("visited");
    directory = new WorkDirectory(dir, false);
    store = Stores.at(dir.resolve("store").toString());
    files =
        new CheckpointFiles(store, new CheckpointLocation(store.location(), ""), 1, 0, directory);
    parents.clear();
    seen.clear();
  }

  @AfterTry
  void leavesNoFile() throws IOException {
    visited.close();
    directory.close();
    store.clear();
    Files.delete(dir);
  }

  private void open(long memoryBytes, long filterBytes) {
    visited = new VisitedSet(new int[] {7}, directory, new VisitedLimits(1, filterBytes, 0, 0));
    visited.limitMemory(memoryBytes);
    buffers = visited.newBuffers(new PagePool().newLocalPool());
  }

  /** Deduplicates a level of which about a third was seen before, and checks what is called new. */
  private void addLevel(int size, Random random) {
    FingerprintRecords level = new FingerprintRecords(FingerprintRecords.PLAIN);
    for (int i = 0; i < size; i++) {
      boolean repeats = !seen.isEmpty() && random.nextInt(3) == 0;
      long high = repeats ? seen.get(random.nextInt(seen.size())) : random.nextLong();
      level.add(high, Long.hashCode(high), i, random.nextLong(), 0);
    }
    FingerprintRecords sorted = new FingerprintRecords(FingerprintRecords.PLAIN);
    new RecordSorter().sort(level, sorted);
    int known = seen.size();
    for (int i = 0; i < sorted.size(); i++) {
      if (parents.putIfAbsent(sorted.high(i), sorted.parent(i)) == null) {
        seen.add(sorted.high(i));
      }
    }
    VisitedSet.Addition addition = visited.add(0, buffers);
    addition.keepNew(sorted);
    addition.finish();
    visited.commit();
    List<Long> fresh = new ArrayList<>();
    for (int i = 0; i < sorted.size(); i++) {
      fresh.add(sorted.high(i));
    }
    assertThat(fresh).isEqualTo(seen.subList(known, seen.size()));
  }

  @Property(seed = "1", tries = 30, edgeCases = EdgeCasesMode.NONE)
  void exactlyTheUnseenStatesAreNewAndEachKeepsItsParent(
      @ForAll @Size(min = 1, max = 24) List<@IntRange(max = 13) Integer> sizeBits,
      @ForAll @IntRange(min = 10, max = 23) int memoryBits,
      @ForAll @IntRange(max = 50_000) int filterBytes,
      @ForAll long seed) {
    open(1L << memoryBits, filterBytes);
    Random random = new Random(seed);
    sizeBits.forEach(bits -> addLevel(1 + random.nextInt(2 << bits), random));
    assertThat(visited.memoryBytes()).isLessThanOrEqualTo(Math.max(2048, 1L << memoryBits));
    for (int i = 0; i < 100; i++) {
      long high = seen.get(random.nextInt(seen.size()));
      assertThat(visited.parentOf(0, high)).hasValue(parents.get(high));
      assertThat(visited.parentOf(0, high + 1)).isEmpty();
    }
  }

  @Property(seed = "1", tries = 12, edgeCases = EdgeCasesMode.NONE)
  void aRollbackKeepsWhatTheCheckpointHoldsAndNothingElse(
      @ForAll @IntRange(min = 10, max = 20) int memoryBits,
      @ForAll @IntRange(min = 10, max = 20) int laterMemoryBits,
      @ForAll boolean isSavedAgain,
      @ForAll long seed) {
    open(1L << memoryBits, 10_000);
    var random = new Random(seed);
    List<SectionPart> parts = List.of();
    for (int level = 0; level < 6; level++) {
      addLevel(1 + random.nextInt(1000), random);
      parts = level % 2 == 1 ? save(parts) : parts;
    }
    int saved = seen.size();
    for (int level = 0; level < 6; level++) {
      addLevel(1 + random.nextInt(1000 << level), random);
      if (isSavedAgain && level == 3) {
        save(parts);
      }
    }

    int kept = restore(parts, 1L << laterMemoryBits);

    assertThat(isSavedAgain || kept == parts.size()).isTrue();
    assertThat(visited.states()).isEqualTo(saved);
    assertThat(visited.memoryBytes())
        .isLessThanOrEqualTo(Math.max(2048, 1L << laterMemoryBits) * 11 / 10);
    assertThat(directory.bytes()).isLessThan(20L * saved + 20_000);
    seen.subList(saved, seen.size()).forEach(parents::remove);
    for (int i = 0; i < seen.size(); i += 37) {
      assertThat(visited.parentOf(0, seen.get(i)).stream().boxed().findAny().orElse(null))
          .isEqualTo(parents.get(seen.get(i)));
    }
    seen.subList(saved, seen.size()).clear();
    addLevel(3000, random);
  }

  @Example
  void asManyOtherStatesAreNotTakenForTheCheckpoints() {
    open(1 << 20, 10_000);
    addLevel(1, new Random(1));
    List<SectionPart> parts = save(List.of());
    visited.reassign(new int[] {7});
    visited.dropSetAside();
    seen.clear();
    addLevel(1, new Random(2));

    assertThat(restore(parts, 1 << 20)).isZero();
    assertThat(visited.parentOf(0, seen.get(0))).isEmpty();
    assertThat(visited.states()).isOne();
  }

  private List<SectionPart> save(List<SectionPart> before) {
    var out = new ChunkWriter(files, "visited");
    List<SectionPart> parts = visited.save(0, before, out);
    out.finish();
    return parts;
  }

  /** Begins an epoch from the parts, and returns how many of them were kept. */
  private int restore(List<SectionPart> parts, long memoryBytes) {
    visited.reassign(new int[] {7});
    visited.limitMemory(memoryBytes);
    int kept = visited.keep(0, parts, buffers);
    List<SectionPart> missing = parts.subList(kept, parts.size());
    try (var source = new ReadAhead(new Downloads(files, 0), visited.readsOf(0, missing))) {
      assertThat(visited.restore(0, missing, source, buffers)).isEqualTo(missing);
    }
    visited.commit();
    return kept;
  }

  @Example
  void aStateBelowAStoredRunDoesNotUpsetItsScan() {
    open(0, 0);
    Random random = new Random(1);
    addLevel(3000, random);
    addLevel(60_000, random);
    assertThat(visited.hasSpilled()).isTrue();
  }

  @Example
  void mergedRunsLeaveTheDisk() {
    open(0, 1 << 20);
    Random random = new Random(1);
    for (int level = 0; level < 40; level++) {
      addLevel(6000, random);
    }
    List<Path> files = Disk.files(dir, "sst");
    assertThat(files).hasSizeLessThan(13);
    assertThat(files.stream().mapToLong(file -> file.toFile().length()).sum())
        .isEqualTo(directory.bytes())
        .isBetween(20L * seen.size(), 21L * seen.size());
  }
}
