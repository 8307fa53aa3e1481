package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Each way in which a lasso is shown or passed on. */
class LassoTest extends CommandTestBase {
  private static final String BODY =
      """
      VARIABLE x
      Start == x = 0 /\\ x' = 1
      Up == x = 1 /\\ x' = 2
      Down == x = 2 /\\ x' = 1
      Finish == x = 2 /\\ x' = 3
      Next == Start \\/ Up \\/ Down \\/ Finish
      Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)
      Ends == <>(x = 3)
      """;

  @Test
  void aCycleReachesTheTerminalAndEveryFile() throws Exception {
    Ended ended =
        fathom.check(spec(BODY), "--itf", "t.json", "--html", "t.html", "--mermaid", "t.mmd");
    ended.assertVerdict("liveness", 13);
    assertThat(ended.out())
        .containsSubsequence(
            "Property Ends is violated by a behaviour that ends in a cycle",
            "2. Start",
            "The cycle starts in this state.",
            "3. Up",
            "-> Down",
            "x: 2 -> 1",
            "Back to state 2, for ever.",
            "from state 1 on, x = 3 is false",
            "liveness: Ends is violated");
    JsonNode violation = ended.result().at("/violations/0");
    assertThat(violation.path("name").asText()).isEqualTo("Ends");
    assertThat(violation.path("trace")).hasSize(3);
    assertThat(violation.path("loop").asInt()).isEqualTo(1);
    assertThat(violation.at("/closing/action").asText()).isEqualTo("Down");
    assertThat(ended.result().path("warnings")).isEmpty();
    assertThat(new ObjectMapper().readTree(fathom.read("t.json")).path("loop").asInt())
        .isEqualTo(1);
    assertThat(fathom.read("t.html")).containsSubsequence("-&gt; Down", "Back to state 2");
    assertThat(fathom.read("t.mmd")).contains("s3 -->|\"Down, for ever\"| s2");
  }

  @Test
  void stutteringWithoutFairnessGetsAWarning() throws Exception {
    Ended ended = fathom.check(spec(BODY.replace(" /\\ WF_x(Next)", "")));
    ended.assertVerdict("liveness", 13);
    assertThat(ended.out()).contains("This state repeats for ever.", "has no fairness");
    assertThat(ended.result().at("/violations/0").has("closing")).isFalse();
  }

  @Test
  void aPropertyWhoseSafetyPartIsBrokenIsNotUndecided() throws Exception {
    Ended ended = fathom.check(spec(BODY.replace("<>(x = 3)", "[](x < 2) /\\ <>(x = 3)")));
    ended.assertVerdict("invariant", 12);
    assertThat(ended.out()).contains("Ends is violated").doesNotContain("Undecided");
  }

  @Test
  void aReplaySaysWhatBecameOfALasso() throws Exception {
    fathom.check(spec(BODY), "--itf", "bug.json").assertVerdict("liveness", 13);
    assertReplay(BODY, 13, "The trace still fails. Property Ends");
    assertReplay(BODY.replace("WF_x(Next)", "SF_x(Finish)"), 0, "fairness rules it out");
    assertReplay(BODY.replace("\\/ Down", ""), 0, "no step leads from the last back");
    assertReplay(BODY.replace("<>(x = 3)", "<>(x = 2)"), 0, "it breaks no rule");
    Files.writeString(fathom.home.resolve("bug.json"), "{\"states\": [{\"x\": 0}], \"loop\": 1}");
    assertReplay(BODY, 255, "`loop` must be the index of a state");
  }

  @Test
  void theTlcCommandPrintsAndDumpsIt() throws Exception {
    Ended ended = fathom.await(fathom.start("tlc", "-dumpTrace", "json", "t.json", spec(BODY)));
    assertThat(ended.exitCode()).isEqualTo(13);
    assertThat(ended.out())
        .containsSubsequence(
            "Error: Temporal properties were violated.",
            "Temporal property Ends was violated.",
            "Error: The following behavior constitutes a counter-example:",
            "State 3: <Up line",
            "Back to state 2: <Down line");
    JsonNode back =
        new ObjectMapper().readTree(fathom.read("t.json")).at("/counterexample/action/2");
    assertThat(back.at("/0/0") + " " + back.at("/1/name").asText() + " " + back.at("/2/0"))
        .isEqualTo("3 Down 2");
  }

  @Test
  void aSimulationThatFindsNoLassoLeavesThePropertyUndecided() throws Exception {
    String spec = spec(BODY.replace("<>(x = 3)", "<>(x = 1)"));
    Ended ended = fathom.await(fathom.start("tlc", "-simulate", "num=3", "-nowarning", spec));
    assertThat(ended.out()).contains("Warning: These temporal properties are undecided: Ends");
    assertThat(ended.exitCode()).isZero();
  }

  @Test
  void aSuiteExpectsThePropertyByName() throws Exception {
    Files.writeString(
        fathom.home.resolve("suite.yaml"),
        "checks:\n  - {spec: %1$s, expect: Ends}\n  - {spec: %1$s, expect: pass}\n"
            .formatted(spec(BODY)));
    assertThat(fathom.await(fathom.start("suite", "suite.yaml")).out())
        .contains("expected pass, but found Ends\n", "Back to state 2", "1 as expected");
  }

  private String spec(String body) throws Exception {
    return fathom.spec("Loop", body, "SPECIFICATION Spec PROPERTY Ends CHECK_DEADLOCK FALSE");
  }

  private void assertReplay(String body, int exitCode, String text) throws Exception {
    Ended ended = fathom.await(fathom.start("replay", "bug.json", spec(body)));
    assertThat(ended.out() + ended.err()).contains(text);
    assertThat(ended.exitCode()).isEqualTo(exitCode);
  }
}
