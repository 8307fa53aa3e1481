package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Fathom checks the model of its own protocol. */
class ProtocolSpecTest extends CommandTestBase {
  private static final Path SPEC = Path.of("../specs/epochs/Epochs.tla").toAbsolutePath();

  @Test
  void fencingKeepsTheCountsExact() throws Exception {
    Ended ended = fathom.check(SPEC.toString());
    ended.assertVerdict("ok", 0);
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(1_333_189);
  }

  @Test
  void withoutFencingStatesAreLost() throws Exception {
    Ended ended =
        fathom.check(SPEC.toString(), "--config", SPEC.resolveSibling("Unfenced.cfg").toString());
    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().at("/violations/0/name").asText()).isEqualTo("CountsAreExact");
  }
}
