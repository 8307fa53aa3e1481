package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.parse.Specs;
import org.junit.jupiter.api.Test;

/** {@code --reduce} on a spec that depends on the order of the search. */
class ReducedOrderTest {
  @Test
  void mergesNothingAndSaysWhy() {
    String body =
        """
        EXTENDS Integers, TLC
        VARIABLES x, unread
        Init == x = 0 /\\ unread = 0
        Next == x' = 1 - x /\\ unread' \\in 0..2
        Stop == x < 2 \\/ TLCSet("exit", TRUE)
        """;
    TlaModel model =
        TlaModels.compile(
                Specs.parse(body, "INIT Init NEXT Next INVARIANT Stop"),
                new TlaModels.Settings(0, true, line -> {}))
            .withFoundReductions();
    assertThat(model.plan().spec().form()).isNull();
    assertThat(model.description().merging().toString())
        .contains("Nothing is merged, because Stop", "depends on the order of the search");
  }
}
