package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import fathom.testing.Await;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a check without {@code --dir} makes of the checkpoint that a killed one has left. */
@Timeout(600)
class EarlierRunTest extends CommandTestBase {
  private static final String NOTE = "An earlier run has left a checkpoint at depth";

  @Test
  void aKilledCheckIsMentionedAndCanBeResumedWithoutNamingItsDirectory() throws Exception {
    Path tmp = fathom.home.resolve("kept");
    fathom.environment.put("TMPDIR", tmp.toString());
    String spec = Quadrant.spec(fathom);
    Process killed = fathom.startCheck(spec, "--checkpoint-every", "20ms");
    Await.until(() -> fathom.read("err").contains("Checkpoints are in"));
    Quadrant.signal("STOP", killed.toHandle());
    Path directory = tmp.toFile().listFiles()[0].toPath();
    Ended whileAlive = fathom.check(spec, "--resume");
    whileAlive.assertVerdict("failed", 255);
    assertThat(whileAlive.out()).contains("there is no checkpoint of this spec and config");
    killed.destroyForcibly().waitFor();

    assertThat(fathom.check(spec, "--max-depth", "3", "--invariant", "x >= 0").err())
        .doesNotContain(NOTE);
    Ended afresh = fathom.check(spec, "--max-depth", "3");
    Quadrant.assertExact(afresh, 3);
    assertThat(afresh.err()).contains(NOTE, directory.toString(), "--resume");
    int depth = Integer.parseInt(afresh.err().replaceAll("(?s).*" + NOTE + " (\\d+).*", "$1"));

    Ended resumed = fathom.check(spec, "--resume", "--max-depth", "" + (depth + 5));
    Quadrant.assertExact(resumed, depth + 5);
    assertThat(resumed.result().at("/recoveries/0/depth").asInt()).isEqualTo(depth);
    assertThat(tmp.toFile().listFiles()).containsExactly(directory.toFile());
  }
}
