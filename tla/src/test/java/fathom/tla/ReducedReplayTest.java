package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.parse.Specs;
import org.junit.jupiter.api.Test;

/** A replay computes the parts that a reduced search has left out. */
class ReducedReplayTest {
  @Test
  void aViolationBeyondTheOverflowOfADroppedSumSaysWhyItHasNoTrace() {
    String body =
        """
        EXTENDS Integers
        VARIABLES x, sum
        Init == x = 0 /\\ sum = 0
        Next == x' = x + 1 /\\ sum' = sum + 65000 + 65000 + 65000 + 65000 + 65000 + 65000 + 65000
        Small == x < 5000
        """;
    TlaModel model =
        TlaModels.compile(
                Specs.parse(body, "INIT Init NEXT Next INVARIANT Small"),
                new TlaModels.Settings(0, true, line -> {}))
            .withFoundReductions();
    PlainSearch.Result result = PlainSearch.check(model, 1 << 24);
    assertThat(result.exitCode()).isEqualTo(12);
    assertThat(result.whole().missing())
        .contains("--reduce has merged")
        .containsIgnoringCase("overflow");
  }
}
