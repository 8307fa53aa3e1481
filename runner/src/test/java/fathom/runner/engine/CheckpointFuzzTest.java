package fathom.runner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.model.Model;
import fathom.model.toy.Graph;
import fathom.protocol.Engine;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.api.Json;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.runner.Fixtures;
import fathom.tla.parse.FrontEnd;
import fathom.worker.Worker;
import fathom.worker.exchange.NoExchange;
import fathom.worker.node.JobModels;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Changes the data files of real checkpoints, and has a worker restore them. A plain change must be
 * refused. One with a checksum to match is restored or refused, but causes no other fault.
 */
class CheckpointFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fathom.rounds", 150);
  private static final int HEADER_BYTES = 12;
  private static final long MOST_BYTES = 64 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @TempDir Path dir;
  private CheckpointLocation site;
  private Saved saved;
  private long epoch;

  private record Saved(Job job, Checkpoint checkpoint) {}

  @ParameterizedTest
  @ValueSource(strings = {"checkpoint-1", "kept-1", "liveness-1-holds"})
  void aChangedFileIsRestoredOrRefusedByName(String fixture) throws IOException {
    open(fixture);
    Model model =
        fixture.startsWith("kept")
            ? new Graph(new int[] {1}, n -> new int[0])
            : JobModels.compile(FrontEnd.parse(saved.job().sources()), saved.job(), line -> {});
    List<List<SectionPart>> sections =
        saved.checkpoint().sections().parts().values().stream()
            .filter(parts -> !parts.isEmpty())
            .toList();
    var options = new Worker.Options(dir.resolve("worker"), 1, 128 << 20, 16 << 20, false);
    try (var worker = new Worker(options, new NoExchange(), (job, printer) -> model)) {
      assertThat(restore(worker))
          .isInstanceOfSatisfying(
              Report.Restored.class,
              whole ->
                  assertThat(whole.received()).isEqualTo(saved.checkpoint().counts().candidates()));
      var random = new Random(1);
      for (int round = 0; round < ROUNDS; round++) {
        Extent extent = pick(pick(pick(sections, random), random).extents(), random);
        if (extent.bytes() > 0) {
          restoreChanged(worker, extent, round % 5 > 0, random);
        }
      }
    }
  }

  private void restoreChanged(Worker worker, Extent extent, boolean isForged, Random random)
      throws IOException {
    Path file = Path.of(site.location(), extent.file());
    byte[] good = Files.readAllBytes(file);
    Files.write(file, isForged ? forge(good, extent, random) : spoil(good, extent, random));
    long before = THREADS.getCurrentThreadAllocatedBytes();
    Report report = restore(worker);
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
    if (!isForged || !(report instanceof Report.Restored)) {
      assertThat(report)
          .isInstanceOfSatisfying(
              Report.Failed.class,
              failed -> {
                assertThat(failed.message()).startsWith(extent.file()).contains("is damaged");
                assertThat(failed.kind()).isEqualTo(FaultKind.DAMAGE);
              });
    }
    Files.write(file, good);
  }

  /** Flips a bit of the extent, or cuts the file within it. */
  private static byte[] spoil(byte[] good, Extent extent, Random random) {
    int at = (int) (extent.offset() + random.nextLong(extent.bytes()));
    byte[] bytes = good.clone();
    bytes[at] ^= (byte) (1 << random.nextInt(8));
    return random.nextBoolean() ? bytes : Arrays.copyOf(good, at);
  }

  /** Changes the extent's first chunk, mostly near its start, where the lengths are. */
  private static byte[] forge(byte[] good, Extent extent, Random random) {
    byte[] bytes = good.clone();
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int start = (int) extent.offset();
    int length = file.getInt(start);
    int at = random.nextInt(random.nextInt(3) == 0 ? length : Math.min(length, 32));
    bytes[start + HEADER_BYTES + at] = (byte) random.nextInt(random.nextBoolean() ? 4 : 256);
    var crc = new CRC32C();
    crc.update((extent.file() + "@" + start).getBytes(UTF_8));
    crc.update(bytes, start + HEADER_BYTES, length);
    file.putInt(start + 2 * Integer.BYTES, (int) crc.getValue());
    return bytes;
  }

  private Report restore(Worker worker) {
    ShardMap map = ShardMap.even(saved.job().shards(), List.of(new NoExchange().address()));
    Job job = saved.job().withEngine(Engine.current());
    // Otherwise it would keep what it has read before.
    worker.handle(new Command.Finish(++epoch));
    worker.handle(new Command.Load(++epoch, job, map, 0, false));
    Checkpoint checkpoint = saved.checkpoint();
    return worker.handle(
        new Command.Restore(epoch, site, checkpoint.counts().depth(), checkpoint.sections()));
  }

  private void open(String name) throws IOException {
    Path fixture = Fixtures.ROOT.resolve(name);
    Path store = dir.resolve("store");
    try (Stream<Path> all = Files.walk(fixture)) {
      for (Path path : all.sorted().toList()) {
        Path copy = Files.copy(path, store.resolve(fixture.relativize(path)));
        if (copy.toString().endsWith(".json.gz")) {
          readEntry(copy, store);
        }
      }
    }
  }

  private void readEntry(Path file, Path store) throws IOException {
    try (var in = new GZIPInputStream(Files.newInputStream(file))) {
      Saved entry = Json.read(new String(in.readAllBytes(), UTF_8), Saved.class);
      if (entry.checkpoint() != null) {
        saved = entry;
        site = new CheckpointLocation(store.toString(), store.relativize(file).toString());
      }
    }
  }

  private static <T> T pick(List<T> all, Random random) {
    return all.get(random.nextInt(all.size()));
  }
}
