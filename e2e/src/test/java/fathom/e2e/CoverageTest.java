package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import org.junit.jupiter.api.Test;

/** What tells a user that a pass means little. */
class CoverageTest extends CommandTestBase {
  @Test
  void warningsComeInTheirOrderAndOnlyForAClashThatBlocks() throws Exception {
    String spec =
        fathom.spec(
            "Clash",
            """
            VARIABLES x, y
            Init == x = 0 /\\ y = 0
            Early == UNCHANGED <<x, y>> /\\ y' = x
            Late == x' = 1 - x /\\ y' = x /\\ UNCHANGED y
            Harmless == y' = 0 /\\ UNCHANGED <<x, y>> /\\ ~ENABLED (x' = 5 /\\ UNCHANGED x)
            Never == x = 7 /\\ x' = 8 /\\ UNCHANGED <<x, y>>
            Next == x < 5 /\\ (Early \\/ Late \\/ Harmless \\/ Never)
            """,
            "INIT Init NEXT Next");
    Ended ended = fathom.check(spec);
    ended.assertVerdict("ok", 0);
    assertThat(ended.result().get("warnings"))
        .map(JsonNode::asText)
        .satisfiesExactly(
            early ->
                assertThat(early)
                    .startsWith("Early sets y")
                    .contains("UNCHANGED, at Clash.tla:5:32"),
            late -> assertThat(late).startsWith("Late sets y").contains("Clash.tla:6:43"),
            idle -> assertThat(idle).isEqualTo("1 action was never taken: Never."),
            rule -> assertThat(rule).startsWith("The config checks no rule"));
    assertThat(ended.out()).containsSubsequence("Warning      Early sets y", "Verdict");
  }

  @Test
  void coverageAndGoalsAreGatheredFromAllWorkers() throws Exception {
    Ended ended =
        fathom.check(
            grid,
            "--const",
            "N=40",
            "--nodes",
            "2",
            "--coverage",
            "--invariant",
            "x <= N",
            "--reach",
            "x = 2 /\\ y > 0",
            "--reach",
            "x = 0");
    ended.assertVerdict("ok", 0);
    JsonNode coverage = ended.result().get("coverage");
    assertThat(coverage)
        .map(row -> row.get("action").asText() + " " + row.get("steps"))
        .containsExactly("Init 1", "Right 1640", "Up 1640");
    assertThat(coverage.findValues("states").stream().mapToInt(JsonNode::asInt).sum())
        .isEqualTo(41 * 41);
    assertThat(coverage.at("/1/states").asInt()).isBetween(40, 1640);
    assertThat(ended.out()).containsPattern("Right +1,640 +[\\d,]+ +Grid.tla:6:1");
    assertThat(ended.result().get("warnings")).isEmpty();
    assertThat(ended.result().get("reached"))
        .map(way -> way.get("name").asText() + " in " + way.get("trace").size())
        .containsExactlyInAnyOrder("x = 2 /\\ y > 0 in 4", "x = 0 in 1");
  }

  @Test
  void aGoalFailsIfItIsOutOfReachOrHasNoValue() throws Exception {
    Ended beyond = fathom.check(grid, "--reach", "x = 1", "--reach", "x > N");
    beyond.assertVerdict("unreached", 10);
    assertThat(beyond.out()).contains("The goal x = 1 is reached", "no state satisfies x > N");
    fathom.check(grid, "--reach", "x = 3", "--max-depth", "3").assertVerdict("unreached", 10);
    fathom.check(grid, "--reach", "1 \\div (2 - x) = 1").assertVerdict("error", 76);
    fathom.check(grid, "--reach", "x = 1", "--invariant", "y < 3").assertVerdict("invariant", 12);
  }
}
