package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.runner.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A checkpoint of format 1 that holds the candidates of a level. */
class RetainedStatesFormatTest {
  @TempDir Path dir;

  /** It was taken inside a level whose candidates three workers kept. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void goesOnFromKeptStatesOnAnyWorkers(int workers) throws Exception {
    Fixtures.copy("kept-1", dir.resolve("checkpoints"));
    var graph =
        new Graph(
            new int[] {1}, n -> new int[] {3 * n % 500, (3 * n + 1) % 500, (5 * n + 2) % 500});
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, workers, RunPolicy.Use.RESUME);
    Job job = ToyCluster.job("", Job.UNBOUNDED).withShards(4);

    Result result = ToyCluster.search(graph, job, policy, 128 << 20, dir);

    new SearchOracle(graph, Job.UNBOUNDED).assertAgrees(result);
    // The checkpoint lists eight.
    assertThat(result.recoveries()).hasSize(9).endsWith(new Recovery(5, "the run was resumed"));
  }
}
