package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.recovery.journal.Journal;
import fathom.model.Coverage;
import fathom.protocol.FaultKind;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.storage.Store;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How a checkpoint's files get to a store and back, and how they leave it. */
@Timeout(120)
class CheckpointTransferTest {
  private static final int WINDOW_BYTES = 8 << 20;

  @TempDir Path dir;

  private final AtomicInteger requests = new AtomicInteger();

  @Test
  void neighbouringExtentsShareARequest() {
    Store store = cutting(request -> Integer.MAX_VALUE);
    List<Extent> extents = interleave(write(store, 0, 1000, 500), write(store, 1, 1000, 500));

    assertReads(store, extents, 500);
    assertThat(requests).hasValue(2);
  }

  @Test
  void aBrokenDownloadIsRepeatedFromWhereItBroke() {
    Store store = cutting(request -> request % 3 == 0 ? 0 : 100_000);

    assertReads(store, write(store, 0, 3, 700_000), 700_000);
  }

  @Test
  void aStoreThatSendsNothingIsAFaultOfTheStore() {
    Store store = cutting(request -> 0);
    List<Extent> extents = write(store, 0, 1, 10);

    assertThatThrownBy(() -> assertReads(store, extents, 10))
        .isInstanceOfSatisfying(
            WorkerFault.class, fault -> assertThat(fault.kind()).isEqualTo(FaultKind.STORE))
        .hasMessageContaining(extents.get(0).file());
  }

  @Test
  void severalRequestsAreInFlightButNoMoreThanTheLimit() {
    var inFlight = new AtomicInteger();
    var most = new AtomicInteger();
    var together = new CountDownLatch(24);
    Store store =
        new ForwardingStore(dir) {
          @Override
          public InputStream read(String name, long offset, long length) throws IOException {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            together.countDown();
            await(together);
            inFlight.decrementAndGet();
            return super.read(name, offset, length);
          }
        };

    assertReads(
        store,
        IntStream.range(0, 60).mapToObj(file -> write(store, file, 1, 10).get(0)).toList(),
        10);
    assertThat(most).hasValue(24);
  }

  @Test
  void aRelayedFileIsSentOnlyOnceTheSearchHasGoneOn() {
    Store relay = relay();
    var directory = new WorkDirectory(dir.resolve("worker"), false);
    var out = new ChunkWriter(files(relay, 0, directory), "level");
    List<Extent> extents = fill(out, 3, 300_000);
    assertThat(requests).hasValue(0);
    assertThat(directory.bytes()).isGreaterThan(900_000);

    out.finish();
    assertThat(directory.bytes()).isZero();
    assertThat(directory.path()).isEmptyDirectory();
    assertReads(relay, extents, 300_000);
  }

  @Test
  void aRelayedFileIsSentAtOnceWhenTheDiskIsHalfFull() {
    Store relay = relay();
    var directory = new WorkDirectory(dir.resolve("worker"), false);
    var out = new ChunkWriter(files(relay, 0, directory), "level");
    List<Extent> extents = new ArrayList<>(fill(out, 2, 300_000));
    long others = 2 * directory.freeBytes();
    directory.count(others);
    extents.addAll(fill(out, 2, 300_000));
    assertThat(requests).hasValue(1);
    assertThat(directory.bytes()).isEqualTo(others);

    out.finish();
    assertReads(relay, extents, 300_000);
  }

  @Test
  void aCommitDoesNotWaitForDeletesAndTheySpareTheNextCheckpoint() throws IOException {
    var mayDelete = new CountDownLatch(1);
    Store store =
        new ForwardingStore(dir) {
          @Override
          public void delete(List<String> names) throws IOException {
            await(mayDelete);
            super.delete(names);
          }
        };
    var journal = new Journal(store, ToyCluster.job("", 9), () -> "only");
    journal.nextEpoch(1);
    journal.claim();
    for (int file = 0; file < 4; file++) {
      var part = new SectionPart(0, 0, 1, write(store, file, 1, 10));
      var counts =
          new CheckpointCounts(List.of(1L), 1, 0, 1, 0, Coverage.NONE, Coverage.NONE, null);
      var sections = new Sections(Map.of("visited", List.of(part)));
      journal.commit(new Checkpoint(counts, List.of(), List.of(), sections, null, null, List.of()));
    }
    write(store, 4, 1, 10);

    mayDelete.countDown();
    journal.finishSweep();
    assertThat(store.list("data"))
        .containsExactly("data/1-2-0.level", "data/1-3-0.level", "data/1-4-0.level");
  }

  private Store relay() {
    return new ForwardingStore(dir.resolve("store")) {
      @Override
      public boolean isRelayed() {
        return true;
      }

      @Override
      public Upload upload(String name) throws IOException {
        requests.incrementAndGet();
        return super.upload(name);
      }
    };
  }

  /** A store whose downloads each break after the number of bytes that is given for them. */
  private Store cutting(IntUnaryOperator bytesOfRequest) {
    return new ForwardingStore(dir) {
      @Override
      public InputStream read(String name, long offset, long length) throws IOException {
        return new FilterInputStream(super.read(name, offset, length)) {
          private int left = bytesOfRequest.applyAsInt(requests.incrementAndGet());

          @Override
          public int read(byte[] into, int from, int count) throws IOException {
            if (left == 0) {
              throw new IOException("connection reset");
            }
            int done = super.read(into, from, Math.min(left, count));
            left -= Math.max(0, done);
            return done;
          }
        };
      }
    };
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static CheckpointFiles files(Store store, int worker, WorkDirectory directory) {
    return new CheckpointFiles(
        store, new CheckpointLocation(store.location(), "log/none"), 1, worker, directory);
  }

  private List<Extent> write(Store store, int worker, int extents, int bytes) {
    var out = new ChunkWriter(files(store, worker, new WorkDirectory(dir, false)), "level");
    List<Extent> written = fill(out, extents, bytes);
    out.finish();
    return written;
  }

  private static List<Extent> fill(ChunkWriter out, int extents, int bytes) {
    List<Extent> written = new ArrayList<>();
    for (int i = 0; i < extents; i++) {
      out.room(Integer.BYTES + bytes).putInt(bytes).put(new byte[bytes]);
      written.add(out.endExtent());
    }
    return written;
  }

  private static List<Extent> interleave(List<Extent> first, List<Extent> second) {
    return IntStream.range(0, first.size())
        .boxed()
        .flatMap(i -> Stream.of(first.get(i), second.get(i)))
        .toList();
  }

  /** A chunk's checksum covers its place in its file, so a wrong byte would be reported. */
  private void assertReads(Store store, List<Extent> extents, int bytes) {
    var downloads = new Downloads(files(store, 0, new WorkDirectory(dir, false)), WINDOW_BYTES);
    try (var source = ReadAhead.of(downloads, extents.stream())) {
      for (Extent extent : extents) {
        var in = new ChunkReader(source, extent);
        assertThat(in.nextBytes().length).isEqualTo(bytes);
        assertThat(in.hasNext()).isFalse();
      }
    }
  }
}
