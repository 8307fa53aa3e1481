package fathom.coordinator.progress;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.RunStatus;
import fathom.coordinator.RunStatus.Phase;
import fathom.protocol.Job;
import fathom.protocol.Progress;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProgressMeterTest {
  private Phase phase = Phase.SEARCHING;
  private long seconds;
  private long stuckSeconds;

  @ParameterizedTest
  @EnumSource(names = {"WAITING", "HELD"})
  void aJobThatStandsStillHasNoRate(Phase still) {
    var meter = new ProgressMeter(this::status, Job.UNBOUNDED, this::nanos);
    meter.tick();
    seconds = 2;
    assertThat(meter.read().generatedPerSecond()).isEqualTo(1000);
    phase = still;
    assertThat(meter.read().generatedPerSecond()).isZero();
  }

  @Test
  void aJobThatReachesNoBarrierLosesItsRate() {
    var meter =
        new ProgressMeter(
            this::status, Job.UNBOUNDED, () -> nanos() + TimeUnit.SECONDS.toNanos(stuckSeconds));
    meter.tick();
    seconds = 2;
    assertThat(meter.read().generatedPerSecond()).isEqualTo(1000);
    stuckSeconds = 29;
    assertThat(meter.read().generatedPerSecond()).isEqualTo(1000);
    stuckSeconds = 30;
    assertThat(meter.read().generatedPerSecond()).isZero();
  }

  private RunStatus status() {
    var progress = new Progress(1, 1, 1000 * seconds, 1, nanos());
    Result soFar = Result.unsearched(Verdict.STOPPED, null);
    return new RunStatus(phase, "", progress, null, soFar, List.of(), 0, 0);
  }

  private long nanos() {
    return TimeUnit.SECONDS.toNanos(seconds);
  }
}
