package fathom.worker.frontier;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** What goes into a level's spools and lists comes out again, from memory or from a file. */
class FrontierTest {
  private final PagePool.Local pool = new PagePool().newLocalPool();
  private Path dir;

  @BeforeTry
  void makeDirectory() throws IOException {
    dir = Files.createTempDirectory("frontier");
  }

  @AfterTry
  void leavesNoFile() throws IOException {
    Files.delete(dir);
  }

  @Property(seed = "1", tries = 60)
  void aSpoolGivesItsBlocksBackInOrder(
      @ForAll @Size(max = 20) List<@IntRange(max = 60_000) Integer> lengths,
      @ForAll @IntRange(max = 200_000) int memoryBytes,
      @ForAll boolean direct,
      @ForAll boolean compresses,
      @ForAll long seed) {
    Random random = new Random(seed);
    MemoryQuota memory = new MemoryQuota(memoryBytes);
    try (WorkDirectory directory = new WorkDirectory(dir, direct)) {
      Spool spool = new Spool(memory, directory, new IoBuffer(10_000));
      List<byte[]> blocks = new ArrayList<>();
      for (int length : lengths) {
        byte[] block = new byte[length];
        random.nextBytes(block);
        Arrays.fill(block, 0, random.nextInt(length + 1), (byte) 7);
        spool.append(block.clone(), blocks.size(), 1, 0, compresses, pool);
        blocks.add(block);
      }
      assertThat(memory.usedBytes()).isLessThanOrEqualTo(memoryBytes);
      Frontier frontier = new Frontier(List.of(spool), blocks.size());
      IoBuffer buffer = new IoBuffer(10_000);
      assertThat(frontier.blocks().stream().map(block -> block.content().read(buffer)).toArray())
          .isEqualTo(blocks.toArray());
      frontier.drop(pool);
      assertThat(memory.usedBytes()).isZero();
      assertThat(directory.bytes()).isZero();
    }
  }

  @Property(seed = "1", tries = 30, edgeCases = EdgeCasesMode.NONE)
  void eachShardGetsItsCandidatesBackInOrder(
      @ForAll @IntRange(max = 40_000) int count,
      @ForAll @IntRange(min = 1, max = 5) int shards,
      @ForAll @IntRange(max = 600_000) int memoryBytes,
      @ForAll @IntRange(min = FingerprintRecords.PLAIN, max = FingerprintRecords.RANKED) int width,
      @ForAll boolean direct) {
    MemoryQuota memory = new MemoryQuota(memoryBytes);
    try (WorkDirectory directory = new WorkDirectory(dir, direct)) {
      Candidates.Setup setup = new Candidates.Setup(shards, width, 1, memory, directory);
      Candidates lists = new Candidates(setup, pool, new IoBuffer(50_000));
      FingerprintRecords in = new FingerprintRecords(width);
      List<FingerprintRecords> expected =
          Stream.generate(() -> new FingerprintRecords(width)).limit(shards).toList();
      for (int i = 0; i < count; i++) {
        in.add(i * 31L, -i, i, ~i, i * 7L);
        expected.get(i % shards).add(i * 31L, -i, i + Integer.MIN_VALUE, ~i, i * 7L);
        lists.add(i % shards, in, i, 1L << 31);
      }
      for (int shard = 0; shard < shards; shard++) {
        FingerprintRecords out = new FingerprintRecords(width);
        Candidates.Reader reader = new Candidates.Reader(new IoBuffer(50_000));
        lists.read(shard, 0, reader, (page, records) -> out.addAll(page, 0, records));
        assertThat(lists.count(shard)).isEqualTo(out.size());
        assertThat(longs(out)).isEqualTo(longs(expected.get(shard)));
        lists.discard(shard, pool);
      }
      lists.reset();
      assertThat(memory.usedBytes()).isZero();
    }
  }

  private static long[] longs(FingerprintRecords records) {
    return Arrays.copyOf(records.data(), records.size() * records.width());
  }

  @Property(seed = "1", tries = 200)
  void threadsClaimEveryLiveRowOnce(
      @ForAll @Size(max = 30) List<@IntRange(min = 1, max = 200) Integer> blockRows,
      @ForAll @IntRange(min = 1, max = 64) int threads,
      @ForAll long seed) {
    Random random = new Random(seed);
    Spool spool =
        new Spool(new MemoryQuota(1 << 20), new WorkDirectory(dir, false), new IoBuffer(0));
    int rows = 0;
    for (int count : blockRows) {
      spool.append(new byte[0], rows, count, random.nextFloat(), false, pool);
      rows += count;
    }
    Frontier frontier = new Frontier(List.of(spool), rows);
    assertThat(frontier.blocks()).extracting(Block::place).isSorted();
    List<Long> live = new ArrayList<>();
    int sparseness = 1 + random.nextInt(100);
    for (int row = 0; row < rows; row++) {
      if (random.nextInt(sparseness) == 0) {
        frontier.mark(row);
        live.add((long) row);
      }
    }
    FrontierPartition claims = new FrontierPartition(frontier, threads, false);
    List<Long> taken = new ArrayList<>();
    for (FrontierPartition.RowRange range = claims.claim(0);
        range != null;
        range = claims.claim(random.nextInt(threads))) {
      long row = frontier.nextLive(range.from(), range.to());
      for (; row < range.to(); row = frontier.nextLive(row + 1, range.to())) {
        taken.add(row);
      }
    }
    assertThat(taken.stream().sorted().toList()).isEqualTo(live);
  }
}
