package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import fathom.testing.Await;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What editors and scripts ask of {@code fathom tlc} beyond a plain check. */
class EditorTest extends CommandTestBase {
  @Test
  void namesTheFileAndPlaceOfAModuleErrorBeforeTheParserFinishes() throws Exception {
    fathom.spec("Inner", "A == nope\n", "");
    Files.writeString(
        fathom.home.resolve("Grid.tla"), "---- MODULE Grid ----\nEXTENDS Inner\n====");
    Ended ended = tlc("-tool", "-dumptrace", "tlc", "trace.tlc", grid);
    assertThat(ended.exitCode()).isEqualTo(150);
    assertThat(ended.out())
        .containsSubsequence(
            "Starting SANY",
            "Parsing file " + fathom.home.toRealPath().resolve("Inner.tla"),
            "Semantic processing of module Inner\n*** Errors:",
            "\nline 3, col 6 to line 3, col 9 of module Inner\n\nUnknown operator",
            "SANY finished.",
            "Parsing or semantic analysis failed.");
  }

  @Test
  void continuesToEachBrokenRuleAndDumpsTheWholeSpace() throws Exception {
    Ended ended =
        tlc(
            "-continue",
            "-inv",
            "x + y < 5",
            "-inv",
            "x < 1",
            "-inv",
            "y < 9",
            "-dump",
            "states",
            "-dump",
            "dot,actionlabels",
            "graph",
            "-dumpTrace",
            "tlcplain",
            "Way.tla",
            grid);
    assertThat(ended.exitCode()).isEqualTo(12);
    assertThat(ended.out())
        .containsSubsequence(
            "Invariant x < 1 is violated.",
            "State 2:",
            "Invariant x + y < 5 is violated.",
            "State 6:",
            "25 states generated, 16 distinct states found, 0 states left",
            "\"CounterExample written: Way.tla\"")
        .doesNotContain("y < 9", "State 7:", "No error");
    assertThat(fathom.read("states.dump")).contains("State 16:").doesNotContain("State 17:");
    assertThat(fathom.read("graph.dot").lines().filter(line -> line.contains("[label=\"Up\"")))
        .hasSize(12);
    assertThat(fathom.read("Way.tla")).contains("MODULE Way", "x |-> 1").doesNotContain("|-> 2");
  }

  @Test
  void checksAPostconditionOfAModuleThatTheSpecDoesNotUse() throws Exception {
    fathom.spec("After", "Few == TLCGet(\"distinct\") < 16\n", "");
    Ended ended = tlc("-postCondition", "After!Few", grid);
    assertThat(ended.exitCode()).isEqualTo(10);
    assertThat(ended.out()).contains("the postcondition is false");
  }

  /** The last action has a step, which no draw will find: that must not count as a deadlock. */
  @Test
  void generatesBehavioursFromSetsThatCannotBeListed() throws Exception {
    String body =
        """
        ASSUME TLCGet("config").mode = "generate"
        VARIABLES s, n
        Init == s = {} /\\ n = 0
        Pick == n < 2 /\\ \\E t \\in SUBSET (1..60) : s' = t /\\ n' = n + 1
        Next == Pick \\/ (s' \\in SUBSET (1..60) /\\ s' \\subseteq {} /\\ n' = n)
        """;
    String spec = fathom.spec("Wide", body, "INIT Init NEXT Next");
    Ended ended = tlc("-generate", "num=2,file=walk", "-workers", "2", "-seed", "1", spec);
    assertThat(ended.exitCode()).as(ended.out()).isZero();
    assertThat(fathom.read("walk_1_1"))
        .containsSubsequence("MODULE walk_1_1", "STATE_1 ==", "\\* <Pick line 6", "STATE_3 ==")
        .doesNotContain("STATE_4")
        .isNotEqualTo(fathom.read("walk_0_0").replace("_0_0", "_1_1"));
  }

  @Test
  void passesOnTheUsersPropertiesButNotThoseOfTheJvm() throws Exception {
    String body =
        """
        ASSUME TLCGet("-Dsize") = "3" /\\ TLCGet("-Dhttp.proxyPassword") # "secret"
        VARIABLE x
        Init == x = 0
        Next == x' = x
        """;
    String queue = "-Dtlc2.tool.queue.IStateQueue=StateDeque";
    String spec = fathom.spec("Asks", body, "INIT Init NEXT Next");
    Ended ended = tlc("-Dsize=3", "-Dhttp.proxyPassword=secret", queue, spec);
    assertThat(ended.exitCode()).as(ended.out()).isZero();
    assertThat(ended.err()).contains("depth-first");
  }

  @Test
  void stopsWhenTheJarThatStartedItIsGone() throws Exception {
    String spec =
        fathom.spec(
            "Endless", "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\n", "INIT Init NEXT Next");
    Process process = fathom.start("tlc", "--end-with-input", "-metadir", "states", "-tool", spec);
    Await.until(() -> fathom.read("out").contains("SANY finished"));
    process.getOutputStream().close();
    Ended ended = fathom.await(process);
    assertThat(ended.exitCode()).isEqualTo(143);
    assertThat(ended.out()).contains("stopped").doesNotContain("Finished in");
  }

  private Ended tlc(String... flags) throws Exception {
    return fathom.await(
        fathom.start(Stream.concat(Stream.of("tlc"), Stream.of(flags)).toArray(String[]::new)));
  }
}
