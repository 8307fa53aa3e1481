package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import fathom.testing.Await;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Real worker processes, and the ways in which a run can be cut short. */
class ProcessesTest extends CommandTestBase {
  @Test
  void twoWorkersWithTinyBudgetsSpillAndRebuildATrace() throws Exception {
    String spec =
        fathom.spec(
            "Tree",
            """
            VARIABLE n
            Init == n = 1
            Next == \\E digit \\in 0..3 : n' = 4 * n + digit
            Inv == n # 4^11
            """,
            "INIT Init NEXT Next INVARIANT Inv");
    fathom.useEveryCompiler();
    Ended ended = fathom.check(spec, "--nodes", "2", "--memory", "256m");

    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(((1 << 24) - 1) / 3);
    assertThat(ended.result().at("/violations/0/trace")).hasSize(12);
    JsonNode statistics = ended.result().get("statistics");
    assertThat(statistics.get("diskBytes").asLong()).isPositive();
    assertThat(statistics.get("wireBytes").asLong()).isPositive();
    assertThat(statistics.get("workers"))
        .hasSize(2)
        .allSatisfy(w -> assertThat(w.get("peakResidentBytes").asLong()).isBetween(1L, 256L << 20));
  }

  @Test
  void aKilledParentLeavesNoWorkerAndNoFile() throws Exception {
    Process parent = startEndless("--nodes", "2");
    List<ProcessHandle> workers = parent.children().toList();
    assertThat(workers).hasSize(2);
    parent.destroyForcibly();

    // An orphan that nobody reaps still counts as alive, but has no command.
    Await.until(() -> workers.stream().allMatch(w -> w.info().command().isEmpty()));
    assertThat(fathom.home.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void terminationStopsTheRunAndItsWorkers() throws Exception {
    Process parent = startEndless("--nodes", "1", "--dir", "states");
    List<ProcessHandle> workers = parent.children().toList();
    parent.destroy();

    Ended ended = fathom.await(parent);
    ended.assertVerdict("stopped", 143);
    assertThat(ended.result().get("depth").asInt()).isGreaterThan(9);
    assertThat(ended.out()).endsWith("--nodes 1 --dir states --resume\n");
    assertThat(workers).hasSize(1).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void theNextRunRemovesWhatAKilledRunLeftButNotWhatALiveOneUses() throws Exception {
    Path states = fathom.home.resolve("states");
    Process endless = startEndless("--dir", "states");
    assertThat(fathom.check(grid, "--dir", "states").out()).contains("another check is using it");
    endless.destroyForcibly().waitFor();
    assertThat(states).isNotEmptyDirectory();

    fathom.check(grid, "--dir", "states").assertVerdict("ok", 0);
    assertThat(states).isEmptyDirectory();
  }

  /** Returns once the {@code Print} output of depth 10 has come from whichever worker made it. */
  private Process startEndless(String... options) throws Exception {
    String spec =
        fathom.spec(
            "Endless",
            "VARIABLE n\nInit == n = 1\nNext == n' = IF n = 10 THEN Print(\"ten\", 11) ELSE n + 1\n",
            "INIT Init NEXT Next");
    Process process =
        fathom.startCheck(
            Stream.concat(Stream.of(spec), Stream.of(options)).toArray(String[]::new));
    Await.until(() -> fathom.read("out").contains("ten") || !process.isAlive());
    assertThat(process.isAlive()).as(fathom.read("out")).isTrue();
    return process;
  }
}
