package fathom.coordinator.api;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.sharing.Assignment;
import fathom.model.input.Sources;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.api.Submission;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WantedWorkersTest {
  @ParameterizedTest(name = "{0} s, a level of {1}, at most {2}")
  @CsvSource({
    "15, 9000000, 256, 1",
    "100, 9000000, 256, 8",
    "700, 9000000, 256, 64",
    "700, 9000000, 5, 5",
    "86400, 4500, 256, 4",
    "86400, 1, 256, 1"
  })
  void aLargeJobWantsMoreTheLongerAndWiderItIs(int seconds, long level, int most, int wanted) {
    var assignment = new Assignment(Map.of("w", "a"), Map.of(), Map.of("a", most));
    assertThat(WantedWorkers.of(assignment, List.of(job("a", seconds, level)))).isEqualTo(wanted);
  }

  @Test
  void largeJobsAddUpAndSmallOnesOnlyNeedEnoughToStart() {
    List<JobStatus> jobs =
        List.of(job("a", 40, 9000), job("b", 20, 9000), job("c", 0, 0), job("d", 0, 0));
    Map<String, Assignment.Waiting> queue =
        Map.of("c", new Assignment.Waiting(1, 0, 3), "d", new Assignment.Waiting(2, 0, 2));
    assertThat(WantedWorkers.of(Assignment.NONE, jobs)).isZero();
    assertThat(WantedWorkers.of(new Assignment(Map.of("w", "c"), Map.of(), Map.of()), jobs))
        .isOne();
    assertThat(WantedWorkers.of(new Assignment(Map.of(), queue, Map.of()), jobs)).isEqualTo(3);
    assertThat(WantedWorkers.of(new Assignment(Map.of(), queue, Map.of("a", 9, "b", 9)), jobs))
        .isEqualTo(6);
  }

  private static JobStatus job(String id, int seconds, long level) {
    var sources = new Sources("M", Map.of("M", ""), "M.cfg", "", List.of(), List.of());
    var submission = new Submission("M.tla", sources, 0, false, 1, Bounds.NONE, null, null);
    var progress =
        new ProgressSnapshot(
            2,
            0,
            0,
            0,
            seconds,
            0,
            List.of(1L, level),
            1,
            null,
            null,
            List.of(),
            List.of(),
            List.of(),
            null);
    return JobStatus.of(id, submission, "ann", "").moved(JobState.RUNNING, null, progress);
  }
}
