package fathom.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.testing.Tools;
import java.io.File;
import org.junit.jupiter.api.Test;

/** Lints the code that is not Java, which the build's own linters do not read. */
class ScriptLintTest {
  @Test
  void thePagesPassBiome() throws Exception {
    lint(
        "biome",
        "lint --config-path=config/biome.json --error-on-warnings report/src/main/resources runner/src/main/resources");
  }

  @Test
  void theShellScriptsPassShellCheck() throws Exception {
    lint(
        "shellcheck",
        "-x fathom .ci/run bench/run config/fetch-tool cli/src/main/sh/* deploy/test/{base-image,cluster,scenarios}");
  }

  /** The shell expands the arguments, in the project's root. */
  private static void lint(String linter, String arguments) throws Exception {
    Process process =
        new ProcessBuilder("bash", "-c", "\"$0\" " + arguments, Tools.program(linter))
            .directory(new File(".."))
            .redirectErrorStream(true)
            .start();
    String findings = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(findings).isZero();
  }
}
