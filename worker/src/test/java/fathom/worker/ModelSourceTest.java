package fathom.worker;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.control.Command;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModelSourceTest {
  private final List<Long> compiledSeeds = new ArrayList<>();
  private final ModelSource models =
      new ModelSource(
          (job, printer) -> {
            compiledSeeds.add(job.seed());
            Graph declared = Graph.of(new int[] {1});
            declared.unreduced = Graph.of(new int[] {1, 2});
            return declared;
          });

  @Test
  void aSecondSearchCompilesNothingOnlyRightAfterTheFirstOfItsJob() {
    searchAndKeep(1);
    load(1, true);
    assertThat(compiledSeeds).containsExactly(1L);

    searchAndKeep(2);
    load(3, true);
    load(2, true);
    assertThat(compiledSeeds).containsExactly(1L, 2L, 3L, 2L);
  }

  private void searchAndKeep(long seed) {
    load(seed, false);
    models.keepForSecondSearch();
    models.release();
  }

  private void load(long seed, boolean isSecondSearch) {
    var job = new Job(WorkerGroup.job(1, 1).sources(), seed, true, 1, Job.UNBOUNDED, null);
    models.load(new Command.Load(1, job, null, 0, isSecondSearch), line -> {});
  }
}
