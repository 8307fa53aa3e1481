package fathom.bench;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.bench.Comparison.Agreement;
import fathom.bench.Measurement.Ending;
import fathom.bench.Measurement.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final Workload WORKLOAD =
      new Workload(
          "toy",
          Path.of("Toy.tla"),
          Path.of("Toy.cfg"),
          Optional.empty(),
          Workload.Size.SMALL,
          true,
          Optional.empty());
  private static final Measurement TLC = run(Side.TLC, Ending.COMPLETE, 100, 30);

  private static Measurement run(Side side, Ending ending, long distinct, double seconds) {
    ResourceUsage usage = new ResourceUsage(seconds, seconds, List.of(1L << 20), 0);
    return new Measurement("toy", side, "", 2, "", ending, new Counts(distinct, 500, 9), usage, 0);
  }

  private static Comparison compare(Measurement... oldestFirst) {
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
  void claimsNoSpeedupForAWrongCount() {
    Comparison comparison = compare(TLC, run(Side.FATHOM, Ending.COMPLETE, 99, 2));
    assertThat(comparison.agreement()).isEqualTo(Agreement.DIFFERENT);
    assertThat(comparison.speedup()).isEmpty();
  }

  @Test
  void claimsNoSpeedupForAFailedRun() {
    assertThat(compare(TLC, run(Side.FATHOM, Ending.FAILED, 100, 2)).speedup()).isEmpty();
  }

  @Test
  void treatsACappedRunAsALowerBound() {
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
