package fathom.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.worker.resource.OpenFiles;
import fathom.worker.resource.WorkDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a search finds out that it cannot spill. */
class SpillPreflightTest {
  @TempDir Path dir;
  private long nowNanos;

  @Test
  void anUnusableDirectoryFailsALongSearchButNotAShortOne() throws Exception {
    Path file = Files.createFile(dir.resolve("a file"));
    var preflight = new SpillPreflight(new WorkDirectory(file, false), 1, 0, () -> nowNanos);
    preflight.runIfDue();

    nowNanos += Duration.ofSeconds(10).toNanos();
    assertThatThrownBy(preflight::runIfDue).hasMessageContaining("cannot write to " + file);
  }

  @Test
  void itLeavesNoFile() {
    try (var directory = new WorkDirectory(dir, false)) {
      var preflight = new SpillPreflight(directory, 1, 0, () -> nowNanos);
      nowNanos += Duration.ofSeconds(10).toNanos();
      preflight.runIfDue();
      assertThat(directory.path()).isEmptyDirectory();
    }
  }

  @Test
  void theUsualLimitOfOpenFilesServesALargeMachineButNotEveryOne() {
    new OpenFiles(1024, 64).require(15);
    assertThat(new OpenFiles(1024, 64).forRuns()).isBetween(20, 200);
    assertThatThrownBy(() -> new OpenFiles(1024, 128).require(0))
        .hasMessageContaining("needs 1500 open files, and the limit is 1024");
  }
}
