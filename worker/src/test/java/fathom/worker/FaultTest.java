package fathom.worker;

import static fathom.worker.WorkerTest.AMPLE_BYTES;
import static fathom.worker.WorkerTest.TINY_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.toy.Grid;
import fathom.model.toy.Toy;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong ends in a report with its cause, and never in a smaller count. */
class FaultTest {
  @TempDir Path dir;

  private WorkerGroup group(int workers, long heapBytes, Toy toy) {
    return new WorkerGroup(workers, new Worker.Options(dir, 2, heapBytes, 1 << 20, false), toy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spool", "candidates", "sst"})
  void aFlippedBitFailsTheJob(String extension) {
    try (WorkerGroup group = group(1, TINY_BYTES, new Grid(6, 8))) {
      group.start(2);
      while (group.levels.size() < 18 && group.deduplicate()) {
        group.expand();
      }
      if (extension.equals("spool")) {
        group.deduplicate();
      }
      assertThat(Disk.files(dir, extension)).isNotEmpty().allSatisfy(Disk::damage);
      assertThatThrownBy(
              () -> {
                group.expand();
                group.explore();
              })
          .isInstanceOf(WorkerGroup.Failure.class)
          .hasMessageContaining("checksum");
      group.finish();
      assertThat(dir).isEmptyDirectory();
    }
  }

  @Test
  void aDirectoryThatCannotBeWrittenIsNamed() throws IOException {
    Path file = Files.writeString(dir.resolve("taken"), "mine");
    Worker.Options options = new Worker.Options(file, 1, TINY_BYTES, 0, false);
    try (WorkerGroup group = new WorkerGroup(1, options, new Grid(5, 8))) {
      assertThatThrownBy(() -> group.start(2).explore())
          .hasMessageStartingWith("cannot write to " + file);
    }
    assertThat(file).hasContent("mine");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void filesThatReachTheirLimitAreAFullDisk(int mib) throws IOException {
    var options = new Worker.Options(dir, 2, TINY_BYTES, 1 << 20, false, mib << 20);
    try (WorkerGroup group = new WorkerGroup(1, options, new Grid(6, 8))) {
      assertThatThrownBy(() -> group.start(2).explore())
          .hasMessage(
              "the working disk is full, at %s: the files have reached --max-disk, %s MiB",
              dir, mib);
      try (Stream<Path> files = Files.walk(dir)) {
        long bytes = files.filter(Files::isRegularFile).mapToLong(f -> f.toFile().length()).sum();
        assertThat(bytes).isLessThan((mib << 20) + (512 << 10));
      }
      group.finish();
      assertThat(dir).isEmptyDirectory();
    }
  }

  @Test
  void filesOfOthersAreLeftAlone() throws IOException {
    Path beside = Files.writeString(dir.resolve("0.spool"), "mine");
    Path inside;
    try (WorkerGroup group = group(1, TINY_BYTES, new Grid(4, 9))) {
      group.start(2).explore();
      inside = Disk.files(dir, "sst").get(0).getParent().resolveSibling("notes.txt");
      Files.writeString(inside, "mine too");
    }
    assertThat(Disk.files(dir)).containsExactlyInAnyOrder(beside, inside);
  }

  @Test
  void noMemoryOnAnyThreadFailsEveryLaterCommand() {
    Grid grid =
        new Grid(5, 8) {
          @Override
          public boolean isGood(long state) {
            if (state == 0x0303030303L) {
              throw new OutOfMemoryError("Java heap space");
            }
            return true;
          }
        };
    try (WorkerGroup group = group(1, AMPLE_BYTES, grid)) {
      String message = "the worker ran out of memory (Java heap space)";
      assertThatThrownBy(() -> group.start(8).explore()).hasMessage(message);
      assertThatThrownBy(group::deduplicate).hasMessage(message);
      assertThat(group.finish()).hasSize(1);
    }
  }

  @Test
  void aLostPeerEndsTheWaitForItsStates() {
    Grid grid = new Grid(5, 8);
    try (WorkerGroup group = group(2, AMPLE_BYTES, grid)) {
      group.start(8);
      while (group.levels.size() < 6 && group.deduplicate()) {
        group.expand();
      }
      CompletableFuture<Report> waiting = group.ask(0, new Command.Drain(group.epoch, 1_000_000));
      group.exchanges.get(1).close();
      assertThat(((Report.Failed) waiting.join()).message()).startsWith("lost the connection");
    }
  }

  @Test
  void closingEndsACommandThatWaits() {
    try (WorkerGroup group = group(1, AMPLE_BYTES, new Grid(1, 2))) {
      group.start(1);
      CompletableFuture<Report> waiting =
          group.ask(0, new Command.Deduplicate(group.epoch, 1, 2, false));
      group.workers.get(0).close();
      assertThat(((Report.Failed) waiting.join()).message()).isEqualTo("the worker was stopped");
    }
  }

  @Test
  void aCommandOfAnotherEpochChangesNothing() {
    Grid grid = new Grid(3, 4);
    try (WorkerGroup group = group(1, AMPLE_BYTES, grid)) {
      group.start(4).start(4);
      ShardMap map = ShardMap.even(4, List.of("local:0"));
      for (Command command :
          List.of(
              new Command.Finish(1),
              new Command.Seed(3, Command.Seed.Scope.ALL),
              new Command.Load(1, WorkerGroup.job(4, 9), map, 0, false))) {
        assertThat(((Report.Stale) group.ask(0, command).join()).workerEpoch()).isEqualTo(2);
      }
      assertThat(group.explore().levels).isEqualTo(grid.levels());
    }
  }

  @Test
  void aFaultOfTheSpecIsARejection() {
    Grid grid =
        new Grid(1, 2) {
          @Override
          public void checkAssumptions() {
            throw new SpecException(Outcome.ASSUMPTION, "false", null);
          }
        };
    try (WorkerGroup group = group(1, AMPLE_BYTES, grid)) {
      Report report = group.start(1).ask(0, new Command.CheckAssumptions(group.epoch)).join();
      assertThat(((Report.Rejected) report).outcome()).isEqualTo(Outcome.ASSUMPTION);
    }
  }
}
