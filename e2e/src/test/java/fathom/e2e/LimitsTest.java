package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import fathom.testing.Await;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Specs that are large in one way each, in the least memory that a check can have. */
class LimitsTest extends CommandTestBase {
  private static final String PLAIN = "INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Inv";

  @Test
  void aTraceLeadsThroughAStateWithMoreSuccessorsThanTheHeapCanList() throws Exception {
    Ended ended =
        check(
            """
            VARIABLE x
            Init == x = <<0, 0>>
            Next == x = <<0, 0>> /\\ \\E i \\in 1..700, j \\in 1..700 : x' = <<i, j>>
            Inv == x # <<699, 3>>
            """);
    ended.assertVerdict("invariant", 12);
    assertThat(ended.result().path("distinct").asLong()).isEqualTo(490_001);
    assertThat(trace(ended).at("/1/state/x").toString()).isEqualTo("[699,3]");
  }

  @Test
  void initialStatesNeedNotFitTheHeap() throws Exception {
    Ended ended =
        check(
            """
            VARIABLE x
            Init == \\E i \\in 1..700, j \\in 1..700 : x = <<i, j>>
            Next == FALSE /\\ x' = x
            Inv == TRUE
            """);
    ended.assertVerdict("ok", 0);
    assertThat(ended.result().path("distinct").asLong()).isEqualTo(490_000);
  }

  @Test
  void anInitialStateIsCheckedThoughThoseBeforeItWereCostly() throws Exception {
    Ended ended =
        check(
            """
            VARIABLE x
            Init == x \\in 1..50
            Next == x' = x + 100
            Inv == x # 40 /\\ (x = 1 => \\A i, j \\in 1..12000 : (i + j + x) % 7 < 7)
            """);
    ended.assertVerdict("invariant", 12);
    assertThat(trace(ended)).hasSize(1);
    assertThat(trace(ended).at("/0/state/x").asInt()).isEqualTo(40);
  }

  @Test
  void aTraceWhoseTextIsLargerThanTheHeapIsWritten() throws Exception {
    Ended ended =
        check(
            """
            VARIABLES n, text
            RECURSIVE Doubled(_)
            Doubled(k) == IF k = 0 THEN "ab" ELSE ToString(<<Doubled(k - 1), Doubled(k - 1)>>)
            Init == n = 1 /\\ text = Doubled(5)
            Next == n' = n + 1 /\\ UNCHANGED text
            Inv == n < 20000
            """);
    ended.assertVerdict("invariant", 12);
    assertThat(trace(ended)).hasSize(20_000);
    assertThat(trace(ended).at("/12344/state/n").asInt()).isEqualTo(12_345);
    assertThat(ended.out()).contains("n: 19999 -> 20000");
  }

  @Test
  void aVariableThatChangesEverywhereIsShownWhole() throws Exception {
    Ended ended =
        check(
            """
            VARIABLE f
            Init == f = [i \\in 1..60000 |-> 0]
            Next == f' = [i \\in 1..60000 |-> f[i] + 1]
            Inv == f[1] < 3
            """);
    ended.assertVerdict("invariant", 12);
    assertThat(trace(ended).at("/3/state/f")).hasSize(60_000);
    assertThat(ended.out().replaceAll("\\s+", " ")).contains("f: <<2, 2, ", "2>> -> <<3, 3, ");
  }

  @Test
  void theVerdictStandsIfNoTraceFits() throws Exception {
    // Only a trace evaluates the alias.
    String spec =
        fathom.spec(
            "Huge",
            """
            VARIABLE x
            Init == x = 0
            Next == x' = x + 1
            Inv == x < 2
            Shown == [all |-> [i \\in 1..20 |-> [j \\in 1..9000000 |-> x + i]]]
            """,
            PLAIN + " ALIAS Shown");
    Ended ended = fathom.check(spec, "--memory", "256m", "--itf", "trace.json");
    ended.assertVerdict("invariant", 12);
    assertThat(trace(ended)).isEmpty();
    assertThat(ended.result().at("/violations/0/traceMissing").asText()).contains("--memory");
    assertThat(ended.out()).contains("Inv is violated", "There is no trace: it does not fit");
    assertThat(fathom.home.resolve("trace.json")).doesNotExist();
  }

  @Test
  void aKillLeavesNoResultFileOrOneWithTheVerdict() throws Exception {
    String spec =
        fathom.spec(
            "Endless",
            """
            VARIABLE x
            Init == x = 0
            Next == x' = x + 1
            Inv == x < 2
            Shown == [never |-> \\A i, j, k \\in 1..10000 : i + j + k > x]
            """,
            PLAIN + " ALIAS Shown");
    Files.writeString(fathom.home.resolve("bug.json"), "an older result");
    Process process = fathom.start("check", spec, "--json", "bug.json");
    Await.until(() -> fathom.read("err").contains("Building the trace"));
    Await.until(() -> Files.exists(fathom.home.resolve("bug.json")));
    process.destroyForcibly().waitFor();
    JsonNode result = new ObjectMapper().readTree(fathom.read("bug.json"));
    assertThat(result.path("verdict").asText()).isEqualTo("invariant");
    assertThat(result.at("/violations/0/traceMissing").asText()).contains("before it was built");
  }

  @Test
  void aSearchThatFillsTheHeapFailsWithAWholeResultFile() throws Exception {
    Ended ended =
        check(
            """
            VARIABLE x
            Init == x = 0
            Next == x' = [i \\in 1..20 |-> [j \\in 1..9000000 |-> x + i]]
            Inv == TRUE
            """);
    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains("out of memory");
  }

  private Ended check(String body) throws Exception {
    return fathom.check(fathom.spec("Large", body, PLAIN), "--memory", "256m", "--threads", "1");
  }

  private static JsonNode trace(Ended ended) {
    return ended.result().at("/violations/0/trace");
  }
}
