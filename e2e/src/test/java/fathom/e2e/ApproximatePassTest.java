package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import org.junit.jupiter.api.Test;

/** Passes that rest on random draws, or on constraints that leave no fair behaviour. */
class ApproximatePassTest extends CommandTestBase {
  private static final String CLIMB =
      """
      VARIABLE n
      Next == n' = n + 1 \\/ (n = %d /\\ n' = 1)
      Spec == n = 0 /\\ [][Next]_n /\\ WF_n(Next)
      Small == n < 9
      Live == <>(n = 1)
      """;
  private static final String CONSTRAINED = "SPECIFICATION Spec PROPERTY Live CONSTRAINT Small";

  @Test
  void livenessWithNoFairBehaviourSaysWhyAlsoAfterACheckpointAndOnTwoWorkers() throws Exception {
    String spec = fathom.spec("Climb", CLIMB.formatted(99), CONSTRAINED);
    fathom.check(spec, "--max-depth=4", "--dir=d").assertVerdict("bounded", 0);
    Ended ended = fathom.check(spec, "--dir=d", "--resume", "--nodes=2");
    ended.assertVerdict("approximate", 0);
    assertThat(ended.out()).contains("No fair behaviour stays within the constraints (Small)");
  }

  @Test
  void livenessWithAFairBehaviourWithinTheConstraintsPasses() throws Exception {
    fathom.check(fathom.spec("Climb", CLIMB.formatted(8), CONSTRAINED)).assertVerdict("ok", 0);
  }

  @Test
  void soItIsWithTheFairnessThatAPropertyAssumes() throws Exception {
    String body = CLIMB.replace(" /\\ WF_n(Next)", "").replace("<>", "WF_n(Next) => <>");
    String cutOff = fathom.spec("CutOff", body.formatted(99), CONSTRAINED);
    fathom.check(cutOff).assertVerdict("approximate", 0);
    fathom.check(fathom.spec("Climb", body.formatted(8), CONSTRAINED)).assertVerdict("ok", 0);
  }

  @Test
  void livenessWithNoInitialStateWithinTheConstraintsIsApproximate() throws Exception {
    String body = CLIMB.formatted(8).replace("n < 9", "n < 0");
    fathom.check(fathom.spec("Climb", body, CONSTRAINED)).assertVerdict("approximate", 0);
  }

  @Test
  void aDrawBeforeACheckpointStillCountsAndOneThatNeverHappensDoesNot() throws Exception {
    String body =
        """
        VARIABLE n
        Offset == RandomElement({0})
        Init == n = RandomElement({0})
        Roll == n = 0 /\\ n' = RandomElement(1..2)
        Never == n < 0 /\\ n' = RandomElement(1..2)
        Next == Roll \\/ Never \\/ (n > Offset /\\ n' = 1 + (n % 9))
        """;
    String spec = fathom.spec("Dice", body, "INIT Init NEXT Next");
    fathom.check(spec, "--max-depth=4", "--dir=d").assertVerdict("bounded", 0);
    Ended ended = fathom.check(spec, "--dir=d", "--resume");
    ended.assertVerdict("approximate", 0);
    assertThat(ended.result().at("/approximations/0").asText())
        .startsWith("Random values were drawn in Init, Roll, a constant, so");
  }
}
