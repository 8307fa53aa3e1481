package fathom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.bench.Comparison.Agreement;
import fathom.bench.Measurement.Ending;
import fathom.bench.Measurement.Side;
import fathom.bench.Workload.SameCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final Workload WORKLOAD = workload(Path.of("missing"), SameCounts.ALL);
  private static final Measurement TLC = run(Side.TLC, Ending.COMPLETE, 100, 30);

  private static Workload workload(Path directory, SameCounts sameCounts) {
    return new Workload(
        "toy",
        directory.resolve("Toy.tla"),
        directory.resolve("Toy.cfg"),
        List.of(),
        Workload.Size.SMALL,
        sameCounts,
        Optional.empty());
  }

  private static Measurement run(
      String model, Side side, Ending ending, Counts counts, double seconds) {
    ResourceUsage usage = new ResourceUsage(seconds, seconds, List.of(1L << 20), 0);
    return new Measurement("toy", model, side, "", 2, "", ending, counts, usage, 0);
  }

  private static Measurement run(Side side, Ending ending, long distinct, double seconds) {
    return run("", side, ending, new Counts(distinct, 500, 9), seconds);
  }

  private static Comparison compare(Measurement... oldestFirst) throws IOException {
    return Comparison.latest(WORKLOAD, List.of(oldestFirst));
  }

  @Test
  void takesTheLatestStoredRunOfEachSide(@TempDir Path directory) throws IOException {
    Results results = new Results(directory);
    results.append(run(Side.FATHOM, Ending.FAILED, 0, 1));
    results.append(TLC);
    results.append(run(Side.FATHOM, Ending.COMPLETE, 100, 2));
    Comparison comparison = Comparison.latest(WORKLOAD, results.all());
    assertThat(comparison.agreement()).isEqualTo(Agreement.EQUAL);
    assertThat(comparison.speedup()).contains(15.0);
  }

  @Test
  void reusesARunOfTlcOnlyForTheSameBoundsAndCores(@TempDir Path directory) throws IOException {
    Workload workload = workload(directory, SameCounts.ALL);
    Files.writeString(workload.spec(), "---- MODULE Toy ----");
    Files.writeString(workload.config(), "CONSTANT N = 3");
    Measurement earlier = run(workload.digest(), Side.TLC, Ending.COMPLETE, TLC.counts(), 30);
    assertThat(Comparison.latest(workload, List.of(earlier)).reusableTlc(2)).contains(earlier);
    assertThat(Comparison.latest(workload, List.of(earlier)).reusableTlc(4)).isEmpty();
    Files.writeString(workload.config(), "CONSTANT N = 4");
    assertThat(Comparison.latest(workload, List.of(earlier)).tlc()).isEmpty();
  }

  @Test
  void comparesGeneratedStatesOnlyWhereOrderCannotChangeThem() throws IOException {
    Measurement fathom = run("", Side.FATHOM, Ending.COMPLETE, new Counts(100, 501, 9), 2);
    assertThat(compare(TLC, fathom).agreement()).isEqualTo(Agreement.DIFFERENT);
    Workload loose = workload(Path.of("missing"), SameCounts.DISTINCT);
    assertThat(Comparison.latest(loose, List.of(TLC, fathom)).agreement())
        .isEqualTo(Agreement.EQUAL);
  }

  @Test
  void claimsNoSpeedupForAWrongCount() throws IOException {
    Comparison comparison = compare(TLC, run(Side.FATHOM, Ending.COMPLETE, 99, 2));
    assertThat(comparison.agreement()).isEqualTo(Agreement.DIFFERENT);
    assertThat(comparison.speedup()).isEmpty();
  }

  @Test
  void claimsNoSpeedupForAFailedRun() throws IOException {
    assertThat(compare(TLC, run(Side.FATHOM, Ending.FAILED, 100, 2)).speedup()).isEmpty();
  }

  @Test
  void treatsACappedRunAsALowerBound() throws IOException {
    Measurement capped = run(Side.TLC, Ending.CAPPED, 100, 30);
    assertThat(
            ResultTable.markdown(
                List.of(compare(capped, run(Side.FATHOM, Ending.COMPLETE, 400, 2)))))
        .contains("| TLC unfinished | at least 15.0 |");
    assertThat(compare(capped, run(Side.FATHOM, Ending.COMPLETE, 99, 2)).agreement())
        .isEqualTo(Agreement.DIFFERENT);
  }

  @Test
  void readsTheLastCountsThatTlcPrinted() {
    String progress =
        "Progress(7) at 12:00:00: 1,200 states generated (1,200 s/min),"
            + " 1,050 distinct states found (1,050 ds/min), 40 states left on queue.\n";
    String summary =
        """
        2500 states generated, 2000 distinct states found, 0 states left on queue.
        The depth of the complete state graph search is 11.
        """;
    assertThat(TlcChecker.counts(progress)).isEqualTo(new Counts(1050, 1200, 7));
    assertThat(TlcChecker.counts(progress + summary)).isEqualTo(new Counts(2000, 2500, 11));
  }
}
