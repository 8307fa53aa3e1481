package fathom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class MeterTest {
  @Test
  void reportsAFailureAndTheDiskThatItUsed(@TempDir Path data) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder("sh", "-c", "mkdir a && head -c 5000 /dev/zero > a/b; exit 3");
    Meter.Run run = Meter.run(command.directory(data.toFile()), data, Optional.empty());
    assertThat(run.ending()).isEqualTo(Measurement.Ending.FAILED);
    assertThat(run.usage().peakDiskBytes()).isEqualTo(5000);
  }

  @Test
  void stopsARunAtItsCap(@TempDir Path data) throws Exception {
    Meter.Run run = Meter.run(new ProcessBuilder("sleep", "600"), data, Optional.of(Duration.ZERO));
    assertThat(run.ending()).isEqualTo(Measurement.Ending.CAPPED);
    assertThat(run.usage().peakResidentBytes()).hasSize(1);
  }
}
