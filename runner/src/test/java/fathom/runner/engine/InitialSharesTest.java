package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.round.RunPolicy;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.tla.parse.FrontEnd;
import fathom.worker.node.JobModels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Initial predicates with enough turns to be divided among the threads of all workers. */
@Timeout(120)
class InitialSharesTest {
  private static final String MODULE =
      """
      ---- MODULE Many ----
      EXTENDS Naturals, TLC
      VARIABLES x, y
      Few == {f \\in [1..6 -> 0..7] : f[1] + f[2] + f[3] + f[4] + f[5] + f[6] = 1}
      Init == %s
      Next == UNCHANGED <<x, y>>
      Inv == %s
      Bound == y # 69999
      ====
      """;

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "x \\in 1..300 /\\ y \\in 1..300 /\\ (x + y) % 10 = 0; 9000; 9000",
        "x \\in {f \\in [1..6 -> 0..7] : f[1] + f[6] = 0} /\\ y = 0; 4096; 4096",
        "(x = 0 /\\ y \\in 1..200) \\/ (\\E a, b \\in 1..300 : a < 4 /\\ x = a /\\ y = b % 100); 500; 1100",
        "x \\in 1..3 /\\ y \\in 1..(IF x = 2 THEN 70000 ELSE 5) /\\ y % 7 = 1; 10002; 10002",
        "x \\in 1..9000 /\\ y \\in Few /\\ y[1] = x; 1; 1",
        "x \\in 1..9000 /\\ y \\in {f \\in Few : f[1] + f[2] = x}; 2; 2",
        "x \\in 1..70000 /\\ x < 9 /\\ y = RandomElement({1}); 8; 8"
      })
  void theSharesAddUp(String init, long distinct, long generated) throws Exception {
    Result result = searchAlike(init, "TRUE", "");
    assertThat(result.violations()).isEmpty();
    assertThat(result.distinct()).isEqualTo(distinct);
    assertThat(result.generated()).isEqualTo(generated + distinct);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "y; y # 69999; ''; INVARIANT",
        "y; y # 69999; CONSTRAINT Bound; INVARIANT",
        "100 \\div (69999 - y); TRUE; ''; SPEC_ERROR"
      })
  void aFindingInOneShareIsThatOfOneThread(String x, String invariant, String more, Outcome outcome)
      throws Exception {
    Result result = searchAlike("y \\in 1..70000 /\\ y % 9 = 6 /\\ x = " + x, invariant, more);
    assertThat(result.verdict()).isEqualTo(Verdict.of(outcome));
  }

  /** Returns what one thread finds, and six must find too. */
  private Result searchAlike(String init, String invariant, String more) throws Exception {
    String config = "INIT Init NEXT Next INVARIANT Inv " + more;
    var modules = Map.of("Many", MODULE.formatted(init, invariant));
    var sources = new Sources("Many", modules, "Many.cfg", config, List.of(), List.of());
    var job = new Job(sources, 0, true, 16, Job.UNBOUNDED, null);
    Model model = JobModels.compile(FrontEnd.parse(sources), job, line -> {});
    Result one = ToyCluster.searchOnThreads(model, job, policy(1), 1, 128 << 20, dir);
    Result six = ToyCluster.searchOnThreads(model, job, policy(2), 3, 128 << 20, dir);
    assertThat(six.levels()).isEqualTo(one.levels());
    assertThat(six.generated()).isEqualTo(one.generated());
    assertThat(six.violations()).usingRecursiveComparison().isEqualTo(one.violations());
    return one;
  }

  private static RunPolicy policy(int workers) {
    return new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, workers, RunPolicy.Use.SCRATCH);
  }
}
