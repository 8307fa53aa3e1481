package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A symmetry or a view that is not proved never gives {@code ok} on its own word. */
class SecondSearchTest extends CommandTestBase {
  /** The view drops the retries, and the alarm needs so many of them. */
  private String retries(String alarmAt, String most, String rules) throws IOException {
    return fathom.spec(
        "Retries",
        """
        VARIABLES alarm, retries
        Init == alarm = FALSE /\\ retries = 0
        Retry == retries < %s /\\ retries' = retries + 1 /\\ UNCHANGED alarm
        Raise == retries = %s /\\ alarm' = TRUE /\\ UNCHANGED retries
        Next == Retry \\/ Raise
        Quiet == ~alarm
        View == alarm
        """
            .formatted(most, alarmAt),
        "INIT Init NEXT Next VIEW View CHECK_DEADLOCK FALSE " + rules);
  }

  /** Each step doubles the number of histories, and a guard reads them. */
  private String histories(String rule) throws IOException {
    return fathom.spec(
        "Histories",
        """
        VARIABLES bit, history
        Init == bit = 0 /\\ history = 1
        Next == history < 1000000 /\\ bit' \\in 0..1 /\\ history' = 2 * history + bit'
        Rule == %s
        View == bit
        """
            .formatted(rule),
        "INIT Init NEXT Next VIEW View INVARIANT Rule CHECK_DEADLOCK FALSE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--nodes=2"})
  void aViolationThatTheViewHidesIsTheVerdict(String where) throws Exception {
    Ended ended = fathom.check(retries("3", "5", "INVARIANT Quiet"), where, "--memory=512m");

    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().at("/violations/0/trace")).hasSize(5);
    assertThat(ended.result().path("recoveries")).isEmpty();
    assertThat(ended.out()).contains("reductions hide this result");
  }

  @Test
  void aWholeSecondSearchConfirmsAPassAndLeavesItsCounts() throws Exception {
    Ended ended = fathom.check(retries("9", "5", "INVARIANT Quiet"));

    ended.assertVerdict("ok", 0);
    assertThat(ended.result().path("distinct").asInt()).isEqualTo(1);
    assertThat(ended.result().at("/secondSearch/distinct").asInt()).isEqualTo(6);
    assertThat(ended.result().at("/secondSearch/complete").asBoolean()).isTrue();
  }

  @Test
  void aSecondSearchThatCannotFinishLeavesThePassApproximate() throws Exception {
    String spec = histories("bit \\in 0..1");
    Ended ended = fathom.check(spec);

    ended.assertVerdict("approximate", 0);
    assertThat(ended.result().path("distinct").asInt()).isEqualTo(2);
    assertThat(ended.result().path("approximations").toString())
        .contains("history", "stopped at depth 16 with 65,535 states");

    Ended transcript = fathom.await(fathom.start("tlc", spec));
    assertThat(transcript.exitCode()).isZero();
    assertThat(transcript.out())
        .contains("No error has been found", "2 distinct states found", "is approximate");

    Files.writeString(
        fathom.home.resolve("suite.yaml"), "checks: [{spec: " + spec + ", expect: pass}]");
    Ended suite = fathom.await(fathom.start("suite", "suite.yaml"));
    assertThat(suite.exitCode()).isZero();
    assertThat(suite.out()).contains("pass (approximate)", "history");
  }

  @Test
  void aRuleThatReadsWhatTheViewDropsIsCheckedInMergedSuccessors() throws Exception {
    Ended ended = fathom.check(histories("history # 2"));

    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().has("secondSearch")).isFalse();
  }

  @Test
  void aGoalThatTheViewHidesIsReached() throws Exception {
    Ended ended = fathom.check(retries("3", "5", ""), "--reach", "alarm");

    ended.assertVerdict("ok", 0);
    assertThat(ended.result().at("/reached/0/trace")).hasSize(5);
  }

  @Test
  void aCycleThatOnlyTheViewClosesIsNoViolation() throws Exception {
    String spec =
        fathom.spec(
            "Lanes",
            """
            VARIABLES lane, fuel
            Drive == fuel > 0 /\\ lane' = 1 - lane /\\ fuel' = fuel - 1
            Spec == lane = 0 /\\ fuel = 4 /\\ [][Drive]_<<lane, fuel>> /\\ WF_fuel(Drive)
            Parks == <>[](lane = 0)
            View == lane
            """,
            "SPECIFICATION Spec PROPERTY Parks VIEW View CHECK_DEADLOCK FALSE");

    fathom.check(spec).assertVerdict("ok", 0);
  }

  /** The second search cannot finish, so all rests on whether the cycle can be repeated. */
  @Test
  void aCycleThatUsesUpWhatTheViewDropsIsNoViolationEither() throws Exception {
    String body =
        """
        VARIABLES up, crashes, noise
        Crash == up /\\ %s /\\ up' = FALSE /\\ crashes' = crashes + 1 /\\ UNCHANGED noise
        Restart == ~up /\\ up' = TRUE /\\ UNCHANGED <<crashes, noise>>
        Init == up = TRUE /\\ crashes = 0 /\\ noise \\in 0..50000
        Spec == Init /\\ [][Crash \\/ Restart]_<<up, crashes, noise>> /\\ WF_up(Restart)
        Settles == <>[]up
        View == up
        """;
    String config = "SPECIFICATION Spec PROPERTY Settles VIEW View CHECK_DEADLOCK FALSE";

    fathom
        .check(fathom.spec("Budget", body.formatted("crashes < 3"), config))
        .assertVerdict("unsupported", 255);
    fathom
        .check(fathom.spec("Endless", body.formatted("crashes >= 0"), config))
        .assertVerdict("liveness", 13);
  }
}
