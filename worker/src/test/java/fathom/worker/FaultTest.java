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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong ends in a report with its cause, and never in a smaller count. */
class FaultTest {
  @TempDir Path dir;

  private Team team(int workers, long heapBytes, Toy toy) {
    return new Team(workers, new Worker.Options(dir, 2, heapBytes, 1 << 20, false), toy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spool", "candidates", "sst"})
  void aFlippedBitFailsTheJob(String extension) {
    try (Team team = team(1, TINY_BYTES, new Grid(6, 8))) {
      team.start(2);
      while (team.levels.size() < 18 && team.settle()) {
        team.expand();
      }
      if (extension.equals("spool")) {
        team.settle();
      }
      assertThat(Disk.files(dir, extension)).isNotEmpty().allSatisfy(Disk::damage);
      assertThatThrownBy(
              () -> {
                team.expand();
                team.explore();
              })
          .isInstanceOf(Team.Failure.class)
          .hasMessageContaining("checksum");
      team.finish();
      assertThat(dir).isEmptyDirectory();
    }
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamed() throws IOException {
    Path file = Files.writeString(dir.resolve("taken"), "mine");
    Worker.Options options = new Worker.Options(file, 1, TINY_BYTES, 0, false);
    try (Team team = new Team(1, options, new Grid(5, 8))) {
      assertThatThrownBy(() -> team.start(2).explore())
          .hasMessageStartingWith("cannot write to " + file);
    }
    assertThat(file).hasContent("mine");
  }

  @Test
  void filesOfOthersAreLeftAlone() throws IOException {
    Path beside = Files.writeString(dir.resolve("0.spool"), "mine");
    Path inside;
    try (Team team = team(1, TINY_BYTES, new Grid(4, 9))) {
      team.start(2).explore();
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
    try (Team team = team(1, AMPLE_BYTES, grid)) {
      String message = "the worker ran out of memory (Java heap space)";
      assertThatThrownBy(() -> team.start(8).explore()).hasMessage(message);
      assertThatThrownBy(team::settle).hasMessage(message);
      assertThat(team.finish()).hasSize(1);
    }
  }

  @Test
  void aLostPeerEndsTheWaitForItsStates() {
    Grid grid = new Grid(5, 8);
    try (Team team = team(2, AMPLE_BYTES, grid)) {
      team.start(8);
      while (team.levels.size() < 6 && team.settle()) {
        team.expand();
      }
      CompletableFuture<Report> waiting = team.ask(0, new Command.Drain(team.epoch, 1_000_000));
      team.exchanges.get(1).close();
      assertThat(((Report.Failed) waiting.join()).message()).startsWith("lost the connection");
    }
  }

  @Test
  void closingEndsACommandThatWaits() {
    try (Team team = team(1, AMPLE_BYTES, new Grid(1, 2))) {
      team.start(1);
      CompletableFuture<Report> waiting =
          team.ask(0, new Command.Deduplicate(team.epoch, 1, 2, false));
      team.workers.get(0).close();
      assertThat(((Report.Failed) waiting.join()).message()).isEqualTo("the worker was stopped");
    }
  }

  @Test
  void aCommandOfAnotherEpochChangesNothing() {
    Grid grid = new Grid(3, 4);
    try (Team team = team(1, AMPLE_BYTES, grid)) {
      team.start(4).start(4);
      ShardMap map = ShardMap.even(4, List.of("local:0"));
      for (Command command :
          List.of(
              new Command.Finish(1),
              new Command.Seed(3),
              new Command.Load(1, Team.job(4, 9), map, 0, false))) {
        assertThat(((Report.Stale) team.ask(0, command).join()).workerEpoch()).isEqualTo(2);
      }
      assertThat(team.explore().levels).isEqualTo(grid.levels());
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
    try (Team team = team(1, AMPLE_BYTES, grid)) {
      Report report = team.start(1).ask(0, new Command.CheckAssumptions(team.epoch)).join();
      assertThat(((Report.Rejected) report).outcome()).isEqualTo(Outcome.ASSUMPTION);
    }
  }
}
