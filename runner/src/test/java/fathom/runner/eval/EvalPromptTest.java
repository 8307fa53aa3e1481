package fathom.runner.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.CheckRequests;
import fathom.runner.ModelOptions;
import fathom.tla.data.DataOptions;
import fathom.tla.parse.ExpressionReader;
import fathom.tla.parse.JavaPolicy;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvalPromptTest {
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();

  private int type(String lines, Path spec, String... constants) {
    var model =
        new ModelOptions(
            spec,
            null,
            List.of(),
            List.of(constants),
            List.of(),
            CheckRequests.NONE,
            JavaPolicy.REFUSE,
            new DataOptions(Map.of(), Set.of(), List.of(), null, false),
            1,
            0,
            true,
            Duration.ZERO,
            null,
            null);
    var out = new PrintStream(shown, true, UTF_8);
    return new EvalPrompt(new BufferedReader(new StringReader(lines)), out, out, false).run(model);
  }

  @Test
  void keepsDefinitionsAndGoesOnAfterAnError() {
    String lines =
        """
        Max == 3
        RECURSIVE Total(_)
        Total(n) == IF n = 0 THEN 0 ELSE
          n + Total(n - 1)
        Total(Max)
        1 + <<5>>[Max]
        a ++ b == <<a, b>>
        Max == 1 ++ 2
        LET Max2 == Max IN Max2 \\o <<"a == b">>
        Bad == Missing
        {1,

        exit
        7
        """;
    assertThat(type(lines, ExpressionReader.NO_SPEC)).isEqualTo(75);
    assertThat(shown.toString(UTF_8))
        .isEqualTo(
            """
            6
            3 is not in the domain of <<5>>
              1 + <<5>>[Max]
                  ^^^^^^^^^^
            <<1, 2, "a == b">>
            Unknown operator: `Missing'.
              Bad == Missing
                     ^^^^^^^
            Syntax error: this is not complete.
            """);
  }

  @Test
  void needsOfASpecOnlyWhatTheExpressionUses(@TempDir Path dir) throws Exception {
    Path spec =
        Files.writeString(
            dir.resolve("M.tla"),
            """
            ---- MODULE M ----
            EXTENDS Naturals
            CONSTANTS N, Unset, Op(_)
            VARIABLE x
            ASSUME FALSE
            Square == N * N
            Ratio == 1 \\div (N - 3)
            ====
            """);
    assertThat(type("Square\nx + 1\nUnset\nOp(1)\nRatio\n", spec, "N=3")).isEqualTo(151);
    assertThat(shown.toString(UTF_8))
        .startsWith("9\nThis depends on variables.")
        .containsSubsequence("--const Unset=", "--const Op=", "M.tla:7:", "in Ratio");
    shown.reset();
    Files.writeString(dir.resolve("M.cfg"), "CONSTANTS N = 2 Unset = {a, b} INIT Gone");
    assertThat(type("<<Square, Unset \\ {a}>>", spec)).isZero();
    assertThat(shown.toString(UTF_8)).isEqualTo("<<4, {b}>>\n");
  }
}
