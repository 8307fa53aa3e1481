package fathom.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.SearchCounts;
import fathom.model.Coverage;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.control.Report;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class ParallelismTest {
  private final SearchCounts counts = new SearchCounts(1, CheckpointCounts.NONE);
  private final Parallelism parallelism = new Parallelism();

  @Test
  void narrowLevelsTakeOneWorkerUntilAWideOneComes() {
    assertThat(workersAfter(4095, 16)).isEqualTo(8);
    assertThat(workersAfter(1, 16)).isEqualTo(1);
    assertThat(workersAfter(10, 1023)).isEqualTo(1);
    assertThat(workersAfter(1, 1024)).isEqualTo(8);
    assertThat(workersAfter(4095, 1)).isEqualTo(8);
  }

  @Test
  void aLargeSpaceStaysOnAllWorkers() {
    assertThat(workersAfter(1, 1 << 24)).isEqualTo(8);
    assertThat(workersAfter(5000, 1)).isEqualTo(8);
  }

  private int workersAfter(int levels, long states) {
    counts.passed(
        0, new Report.PassedLevels(Collections.nCopies(levels, states), 0, 0, Coverage.NONE));
    parallelism.observe(counts);
    return parallelism.limit(8);
  }
}
