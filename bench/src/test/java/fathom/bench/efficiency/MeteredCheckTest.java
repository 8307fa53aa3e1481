package fathom.bench.efficiency;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeteredCheckTest {
  @Test
  void theBoundIsTheTotalOverTheThreadsTimesTheSumOfEachStretchsLongest() {
    CpuTimes even = CpuTimes.of(new long[] {30, 30}, new long[] {5}, 10, 0);
    CpuTimes receiving = CpuTimes.of(new long[] {10, 5}, new long[] {20}, 40, 0);
    assertThat(even.bound(2)).isEqualTo(1);
    assertThat(even.plus(receiving).bound(2)).isEqualTo(0.75);
    assertThat(even.plus(receiving).coordinatorShare()).isEqualTo(0.5);
  }

  @Test
  void aCheckOnSimulatedCoresIsExactAndCountsEveryKindOfThread(@TempDir Path dir) throws Exception {
    Path spec =
        Files.writeString(
            dir.resolve("Up.tla"),
            """
            ---- MODULE Up ----
            EXTENDS Naturals
            VARIABLES x, y
            Next == y < 2 /\\ y' = y + 1 /\\ x' = x
            Spec == x \\in 1..5000 /\\ y = 0 /\\ [][Next]_<<x, y>> /\\ WF_y(Next)
            Ends == <>(y = 2)
            ====
            """);
    Path config =
        Files.writeString(
            dir.resolve("Up.cfg"), "SPECIFICATION Spec PROPERTY Ends CHECK_DEADLOCK FALSE");
    var cluster = new MeteredCheck.Cluster(2, Runtime.getRuntime().availableProcessors());
    MeteredCheck check = MeteredCheck.run(spec, config, List.of(), cluster, dir);

    assertThat(check.report())
        .startsWith("ok, with 15,000 distinct states")
        .contains("on simulated cores", "| Expand |", "| Cycles: Link |");
    CpuTimes all = check.sum("");
    assertThat(List.of(all.search(), all.background(), all.coordinator())).doesNotContain(0L);
    assertThat(all.bound(cluster.allThreads())).isStrictlyBetween(0.0, 1.0);
  }
}
