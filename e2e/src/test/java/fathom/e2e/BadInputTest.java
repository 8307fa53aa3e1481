package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input gets its cause, its place and its exit code. */
class BadInputTest extends CommandTestBase {
  @ParameterizedTest
  @CsvSource({
    "--node=2, --node",
    "--nodes=0, '0'",
    "--nodes=257, from 1 to 256",
    "-memory=1g, two dashes",
    "--max-depth=deep, 'deep'",
    "--memory=lots, 'lots'",
    "--memory=10m, at least 256m",
    "--memory=999999999999t, at most",
    "--json=Grid.tla, overwrite"
  })
  void aBadOptionIsAUsageError(String option, String cause) throws Exception {
    Ended ended = fathom.check(grid, option);
    assertThat(ended.exitCode()).isEqualTo(2);
    assertThat(ended.err()).contains(cause, "--help");
    assertThat(fathom.read(grid)).contains("MODULE Grid");
  }

  @Test
  void aMissingSpec() throws Exception {
    Ended ended = fathom.check("Nowhere.tla");
    ended.assertVerdict("error", 150);
    assertThat(ended.out()).contains("Nowhere.tla");
  }

  @Test
  void aSyntaxErrorEndsTheWorkersThatWereStarting() throws Exception {
    Ended ended = fathom.check(fathom.spec("Typo", "Init == (1 + )\n", ""), "--nodes", "2");
    ended.assertVerdict("error", 150);
    assertThat(ended.out()).contains("Typo.tla:3:");
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(p -> p.info().commandLine().orElse("").contains(fathom.home.toString()));
  }

  @Test
  void anUnknownNameInTheConfig() throws Exception {
    Files.writeString(
        fathom.home.resolve("Grid.cfg"), fathom.read("Grid.cfg") + "\nINVARIANT Sfae");
    Ended ended = fathom.check(grid);
    ended.assertVerdict("error", 151);
    assertThat(ended.out()).contains("Grid.cfg:2:", "Sfae");
  }

  @Test
  void aDirectoryThatCannotBeWritten() throws Exception {
    Ended ended = fathom.check(grid, "--dir", "Grid.cfg");
    ended.assertVerdict("failed", 255);
    assertThat(ended.out())
        .contains("cannot write in the directory Grid.cfg: a file is in the way");
  }

  @Test
  void aResultFileThatCannotBeWrittenIsFoundBeforeTheSearch() throws Exception {
    Ended ended = fathom.check(grid, "--json", "nowhere/result.json");
    assertThat(ended.exitCode()).isEqualTo(255);
    assertThat(ended.out())
        .contains("nowhere/result.json: no such file or directory")
        .doesNotContain("distinct");
  }
}
