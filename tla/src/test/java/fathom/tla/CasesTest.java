package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small specs that pin down TLA+'s semantics, each with TLC's answer. */
class CasesTest {
  private static final Path CASES = Path.of("src/test/resources/cases");

  /** TLC's choice among these exit codes is not consistent, so any one stands for another. */
  private static final Set<Integer> ERRORS = Set.of(75, 76, 77, 150, 151, 255);

  static List<String> rows() throws IOException {
    return Files.readAllLines(CASES.resolve("expected.tsv")).stream().skip(1).toList();
  }

  @ParameterizedTest
  @MethodSource("rows")
  void agreesWithTlcInEachSetup(String line) {
    String[] row = line.split("\t");
    PlainSearch.checkInEachSetup(
            () -> PlainSearch.read(CASES.resolve(row[0]), CASES.resolve(row[1]), List.of()),
            new TlaModels.Settings(0, true, printed -> {}))
        .forEach((setup, result) -> check(row, setup, result));
  }

  private static void check(String[] row, SearchSetup setup, PlainSearch.Result result) {
    int exitCode = Integer.parseInt(row[2]);
    assertThat(result.outcome()).isNotEqualTo(Outcome.UNSUPPORTED);
    assertThat(result.exitCode())
        .as("%s", setup)
        .isIn(ERRORS.contains(exitCode) ? ERRORS : Set.of(exitCode));
    long[] found = {result.distinct(), result.generated(), result.depth(), result.trace().size()};
    for (int i = 0; i < found.length; i++) {
      if (!row[3 + i].equals("-")) {
        assertThat(found[i])
            .as("%s, column %d", setup, 3 + i)
            .isEqualTo(Long.parseLong(row[3 + i]));
      }
    }
  }
}
