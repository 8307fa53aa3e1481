package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.Outcome;
import fathom.model.toy.Graph;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The second search, without reductions, that follows a pass under unproved ones. */
class UnreducedSearchTest {
  @TempDir Path dir;

  @Test
  void aBoundedPassIsSearchedAgainAndCanStillGoDeeper() throws Exception {
    Graph declared = new Graph(new int[] {0}, n -> n < 9 ? new int[] {n + 1} : new int[0]);
    declared.unreduced = new Graph(new int[] {0}, n -> new int[] {n + 1, n + 100});
    declared.unreduced.inState.put(105, Outcome.INVARIANT);
    RunPolicy policy = policy(null);

    Result shallow = search(declared, 4, policy);
    Result deep = search(declared, Job.UNBOUNDED, policy);

    assertThat(shallow.verdict()).isEqualTo(Verdict.BOUNDED);
    assertThat(shallow.secondSearch()).isEqualTo(new Result.Unreduced(10, 4, true));
    assertThat(deep.verdict()).isEqualTo(Verdict.of(Outcome.INVARIANT));
    assertThat(deep.recoveries()).singleElement().matches(recovery -> recovery.depth() == 4);
  }

  @Test
  void aSecondSearchGoesOnFromItsOwnCheckpoints() throws Exception {
    Graph declared = Graph.of(new int[] {1}, new int[] {2});
    declared.unreduced = new Graph(new int[] {0}, n -> new int[] {Math.min(n + 1, 11)});

    Result result;
    int legs = 0;
    do {
      result = search(declared, Job.UNBOUNDED, policy(Duration.ofNanos(1)));
      assertThat(++legs).isLessThan(100);
    } while (result.verdict().equals(Verdict.STOPPED));

    assertThat(legs).isGreaterThan(12);
    assertThat(result.verdict()).isEqualTo(Verdict.OK);
    assertThat(result.levels()).containsExactly(1L, 1L, 1L);
    assertThat(result.secondSearch()).isEqualTo(new Result.Unreduced(12, 12, true));
  }

  @Test
  void aSecondSearchThatRunsOutOfMemoryLeavesThePassApproximate() throws Exception {
    Graph declared = Graph.of(new int[] {1});
    declared.unreduced =
        new Graph(
            new int[] {0},
            n -> {
              throw new OutOfMemoryError("Java heap space");
            });

    Result result = search(declared, Job.UNBOUNDED, policy(null));

    assertThat(result.verdict()).isEqualTo(Verdict.APPROXIMATE);
    assertThat(result.approximations()).last().asString().contains("out of memory");
  }

  private static RunPolicy policy(Duration maxTime) {
    return new RunPolicy(Duration.ofMillis(1), maxTime, 2, RunPolicy.Use.RESUME);
  }

  private Result search(Graph graph, int maxDepth, RunPolicy policy) throws Exception {
    Job job = ToyCluster.job("", maxDepth).withShards(4);
    return ToyCluster.search(graph, job, policy, 64 << 20, dir);
  }
}
