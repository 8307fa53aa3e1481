package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A store with a bad file is refused by name, is left alone, and is good once that is back. */
@Timeout(600)
class DamagedStoreTest {
  @TempDir Path dir;

  private final Graph graph =
      new Graph(new int[] {1}, n -> new int[] {2 * n % 500, (2 * n + 1) % 500});

  @ParameterizedTest
  @EnumSource
  void aBadFileIsRefusedUnlessTheLastCheckpointDoesNotNeedIt(StoreFiles.Harm harm)
      throws Exception {
    Path store = dir.resolve("checkpoints");
    search(6);
    Map<Path, String> whole = StoreFiles.contents(store);
    Path lastEntry = StoreFiles.last(store, ".json.gz");
    int refusals = 0;
    for (Path file : whole.keySet()) {
      byte[] good = harm.apply(file);
      Map<Path, String> harmed = StoreFiles.contents(store);

      Result result = search(Job.UNBOUNDED);

      if (result.verdict().equals(Verdict.FAILED)) {
        refusals++;
        assertThat(result.problem().message()).contains(store.relativize(file).toString());
        assertThat(StoreFiles.contents(store)).isEqualTo(harmed);
        StoreFiles.putBack(file, good);
        result = search(Job.UNBOUNDED);
      } else {
        assertThat(file).isNotEqualTo(lastEntry);
      }
      new SearchOracle(graph, Job.UNBOUNDED).assertAgrees(result);
      assertThat(result.recoveries()).singleElement().matches(recovery -> recovery.depth() == 6);
      for (Map.Entry<Path, String> saved : whole.entrySet()) {
        StoreFiles.putBack(saved.getKey(), HexFormat.of().parseHex(saved.getValue()));
      }
    }
    assertThat(refusals).isGreaterThan(3);
  }

  @Test
  void aLostLogIsNotTakenForAnEmptyStore() throws Exception {
    Path store = dir.resolve("checkpoints");
    search(6);
    // The first release wrote no receipts, so their loss as well must be noticed.
    for (String directory : List.of("log", "receipts")) {
      Files.move(store.resolve(directory), dir.resolve(directory));
      Map<Path, String> before = StoreFiles.contents(store);
      assertThat(search(Job.UNBOUNDED).problem().message()).contains("log/", "is missing");
      assertThat(StoreFiles.contents(store)).isEqualTo(before);
    }
  }

  private Result search(int maxDepth) throws Exception {
    Duration every = maxDepth == Job.UNBOUNDED ? RunPolicy.CHECKPOINT_EVERY : Duration.ZERO;
    var policy = new RunPolicy(every, null, 1, RunPolicy.Use.RESUME);
    Job job = ToyCluster.job("", maxDepth).withShards(4);
    return ToyCluster.search(graph, job, policy, 128 << 20, dir);
  }
}
