package fathom.tla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs TLC and Fathom on the project's own specs, and compares counts and trace lengths. */
class BundledSpecsTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({
    "quickstart, Lock, Lock, ok",
    "quickstart, Lock, Unfenced, invariant",
    "quickstart, Turns, Turns, ok",
    "leases, Leases, Finding1, invariant",
    "leases, Leases, Finding2, invariant",
    "leases, Leases, Finding3, invariant",
    "leases, Leases, Finding4, invariant",
    "leases, Leases, Unfenced, invariant",
    "zab-sync, ZabSync, BeforeFix, invariant"
  })
  void agreesWithTlc(String folder, String module, String configName, String verdict)
      throws IOException {
    compare(folder, module, configName, verdict, Duration.ofMinutes(4));
  }

  private void compare(
      String folder, String module, String configName, String verdict, Duration limit)
      throws IOException {
    Path spec = Path.of("..", "specs", folder, module + ".tla");
    Path config = spec.resolveSibling(configName + ".cfg");
    TlaModels.Settings settings = new TlaModels.Settings(0, true, line -> {});
    Answer ours = Answer.of(PlainSearch.check(spec, config, List.of(), settings, 1 << 26));
    try (Tlc tlc = new Tlc(scratch, limit)) {
      Answer theirs = tlc.check(spec, config, List.of());
      assertThat(theirs.ending().verdict()).isEqualTo(verdict);
      assertThat(ours.ending()).isEqualTo(theirs.ending());
      assertThat(ours.agreesWith(theirs)).as("Fathom: %s, TLC: %s", ours, theirs).isTrue();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"leases, Leases, AllFixes", "zab-sync, ZabSync, AfterFix"})
  void agreesWithTlcOnTheLargerSpaces(String folder, String module, String configName)
      throws IOException {
    compare(folder, module, configName, "ok", Duration.ofMinutes(20));
  }
}
