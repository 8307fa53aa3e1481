package fathom.runner.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuiteTimeTest {
  @TempDir Path dir;

  @Test
  void aChecksOwnTimeOutweighsThatOfTheFile() throws Exception {
    assertThat(read("1h30m"))
        .extracting(entry -> entry.model().maxTime())
        .containsExactly(Duration.ofMinutes(5), Duration.ofMinutes(90), Duration.ofMinutes(90));
  }

  @Test
  void aTimeWithNoUnitIsRefusedAtItsLine() {
    assertThatThrownBy(() -> read("90"))
        .hasMessageContainingAll("suite.yaml:5", "`max-time` needs a time");
  }

  private List<SuiteEntry> read(String time) throws Exception {
    Files.writeString(dir.resolve("M.tla"), "");
    String text =
        """
        spec: M.tla
        max-time: 5m
        checks:
          - {expect: pass}
          - {expect: pass, sweep: {N: [1, 2]}, max-time: %s}
        """;
    return SuiteFile.read(Files.writeString(dir.resolve("suite.yaml"), text.formatted(time)));
  }
}
