package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ReplayTest extends CommandTestBase {
  private static final String BODY =
      """
      VARIABLES x, seen
      Init == x = 0 /\\ seen = {}
      Add(name) == name \\notin seen /\\ x' = x + 1 /\\ seen' = seen \\cup {name}
      Next == \\E name \\in {"a", "b"} : Add(name)
      Few == x < 2
      """;

  @Test
  void saysWhatBecameOfATraceUnderEachChange() throws Exception {
    fathom.check(spec(BODY), "--itf", "bug.json").assertVerdict("invariant", 12);
    String last = "Add\\(\"[ab]\"\\)";
    assertReplay(
        BODY.replace("{\"a\", \"b\"}", "{\"b\", \"a\"}"),
        12,
        "still fails at step 3\\. Invariant Few");
    assertReplay(
        BODY.replace("name \\notin seen", "seen = {}"),
        0,
        "Step 3 is no longer possible: " + last + " is not enabled");
    assertReplay(
        BODY.replace("x + 1", "1"),
        0,
        "Step 3 is no longer possible: " + last + " now gives other values to x");
    assertReplay(BODY.replace("x < 2", "x < 3"), 0, "still possible, and it breaks no rule");
    assertReplay(
        BODY.replace("x + 1", "x + 10").replace("x < 2", "x < 20"),
        12,
        "fails at step 3, with the same actions but other values from step 2");
    assertReplay(BODY.replace("x + 1", "1 \\div (1 - x)"), 75, "cannot be evaluated in Add");
    String withCoin =
        BODY.replace("x, seen", "x, seen, coin")
            .replace("x = 0", "x = 0 /\\ coin \\in BOOLEAN")
            .replace("x' = x + 1", "x' = x + 1 /\\ coin /\\ coin' \\in BOOLEAN");
    assertReplay(withCoin, 12, "still fails at step 3\\.");
  }

  @Test
  void readsAResultFileAndRefusesWhatIsNoTrace() throws Exception {
    String spec =
        fathom.spec(
            "Bug",
            BODY + "Shown == [double |-> 2 * x]\n",
            "INIT Init NEXT Next INVARIANT Few ALIAS Shown");
    fathom.check(spec);
    Files.move(fathom.home.resolve("result.json"), fathom.home.resolve("bug.json"));
    assertReplay(BODY, 12, "still fails at step 3");

    Files.writeString(fathom.home.resolve("bug.json"), "{\n  \"states\": [oops");
    Ended broken = fathom.await(fathom.start("replay", "bug.json", spec));
    assertThat(broken.exitCode()).isEqualTo(255);
    assertThat(broken.err()).contains("bug.json:2:");

    Files.writeString(fathom.home.resolve("bug.json"), "{\"states\": [{\"other\": 1}]}");
    assertThat(fathom.await(fathom.start("replay", "bug.json", spec)).err())
        .contains("none of the spec's variables");
  }

  private String spec(String body) throws Exception {
    return fathom.spec("Bug", body, "INIT Init NEXT Next INVARIANT Few CHECK_DEADLOCK FALSE");
  }

  private void assertReplay(String body, int exitCode, String pattern) throws Exception {
    Ended ended = fathom.await(fathom.start("replay", "bug.json", spec(body)));
    assertThat(ended.out() + ended.err()).containsPattern(pattern);
    assertThat(ended.exitCode()).isEqualTo(exitCode);
  }
}
