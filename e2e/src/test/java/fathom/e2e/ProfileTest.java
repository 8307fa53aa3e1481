package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/**
 * The options that ask more of a search than its verdict: {@code --profile} and {@code --tests}.
 */
class ProfileTest extends CommandTestBase {
  /** Depth d has 2^(d - 1) new histories, each with three values of the dial. */
  private String history() throws IOException {
    return fathom.spec(
        "History",
        """
        VARIABLES dial, history
        S == INSTANCE Sequences
        a <: b == history' = S!Append(a, [said |-> b]) /\\ UNCHANGED dial
        Init == dial \\in 1..3 /\\ history = <<>>
        Next == \\E word \\in {"<b>", "</td><img src=x>"} : history <: word
        """,
        "INIT Init NEXT Next");
  }

  @Test
  void aProfileAddsUpOverWorkersAndRunsAndKeepsTextAsText() throws Exception {
    fathom
        .check(history(), "--profile", "--max-depth", "5", "--dir", "run")
        .assertVerdict("bounded", 0);
    Ended ended =
        fathom.check(
            "--dir", "run", "--resume", "--nodes", "2", "--max-depth", "10", "--html", "page.html");
    assertThat(ended.out())
        .startsWith("history seems to grow without bound: it has reached size 9 at depth 10.")
        .contains("Distinct values in the 3,069 states", "x2.0 a level", "history[*].said");
    JsonNode variables = ended.result().get("variables");
    assertThat(variables)
        .map(it -> it.get("name").asText() + " " + it.get("values") + " " + it.at("/growth/3"))
        .containsExactly("history 1023 [4,15]", "dial 3 [4,3]");
    JsonNode page =
        Chromium.evaluate(
            fathom.home,
            "<iframe src=\"page.html\" width=\"1200\" height=\"900\"></iframe>",
            """
            const page = frames[0].document;
            const text = () => [...page.querySelectorAll(".profile")].map((it) => it.innerText).join();
            const folded = text();
            page.querySelector(".profile summary").click();
            return {folded, open: text(), foreign: page.querySelectorAll("img, b, [src]").length};
            """);
    assertThat(page.get("folded").asText()).contains("1,023", "<:").doesNotContain(".said");
    assertThat(page.get("open").asText()).contains("history[*].said");
    assertThat(page.get("foreign").asInt()).isZero();
  }

  @Test
  void aSpaceWithoutBoundGetsNoTestsAndNeitherDoesAViolation() throws Exception {
    Ended endless = fathom.check(history(), "--tests", "tests");
    endless.assertVerdict("unsupported", 255);
    assertThat(endless.out()).contains("at most 200,000 steps");
    Ended broken = fathom.check(grid, "--invariant", "x < 2", "--tests", "tests");
    broken.assertVerdict("invariant", 12);
    assertThat(broken.err()).contains("no tests are written");
    assertThat(fathom.home.resolve("tests")).doesNotExist();
  }
}
