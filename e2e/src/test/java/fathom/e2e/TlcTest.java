package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import fathom.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds {@code fathom tlc} against the TLC that comes with the parser, on one worker. */
class TlcTest extends CommandTestBase {
  private static final Pattern MESSAGE =
      Pattern.compile("(?s)@!@!@STARTMSG (\\d+):(\\d) @!@!@\n(.*?)\n@!@!@ENDMSG \\1 @!@!@");

  /** The messages whose texts hold no time, no version and no estimate. */
  private static final Set<String> EXACT =
      Set.of(
          "2104", "2107", "2108", "2110", "2112", "2114", "2121", "2132", "2194", "2199", "2217");

  @ParameterizedTest
  @CsvSource({
    "quickstart, Lock, Lock",
    "quickstart, Lock, Unfenced",
    "leases, Leases, Finding1",
    "zab-sync, ZabSync, BeforeFix"
  })
  void agreesOnTheProjectsSpecs(String directory, String spec, String config) throws Exception {
    copy(directory);
    assertSameMessages("-config", config + ".cfg", spec + ".tla");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "leases, Leases, AllFixes",
    "leases, Leases, Finding2",
    "leases, Leases, Finding3",
    "leases, Leases, Finding4",
    "leases, Leases, Unfenced",
    "zab-sync, ZabSync, AfterFix"
  })
  void agreesOnTheLargerOnes(String directory, String spec, String config) throws Exception {
    agreesOnTheProjectsSpecs(directory, spec, config);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Next == Add(1) \\/ Add(y + 2)                     |
          Next == Add(1)  Rule == x = 0                     | INVARIANT Rule
          Next == Add(y + 1) \\/ (x' = x /\\ y' = x)  Rule == [][y' < 2]_y | PROPERTY Rule
          Next == Add(1) /\\ Assert(x < 2, "too far")       |
          Next == Add(1)  ASSUME 1 = 2                      |
          Next == Add(1) /\\ unknown                        |
          """)
  void agreesOnEachKindOfEnding(String definitions, String rule) throws Exception {
    String body =
        """
        VARIABLES x, y
        Init == x \\in {0, 1} /\\ (y = 0 \\/ y = 0)
        Add(k) == x < 4 /\\ x' = x + k /\\ y' = y
        """;
    assertSameMessages(
        fathom.spec(
            "Ending",
            body + definitions + "\n",
            "INIT Init NEXT Next " + (rule == null ? "" : rule)));
  }

  @Test
  void printsTheSameLinesWithoutTool() throws Exception {
    copy("quickstart");
    List<String> words = List.of("-difftrace", "-config", "Unfenced", "Lock");
    String wanted = "(Error|State|/\\\\|\\d+ states|The depth).*";
    assertThat(fathomTlc(words).out().lines().filter(line -> line.matches(wanted)))
        .hasSizeGreaterThan(20)
        .containsExactlyElementsOf(
            tlc(words).out().lines().filter(line -> line.matches(wanted)).toList());
  }

  @Test
  void takesNotesOrRefusesEachFlag() throws Exception {
    Files.writeString(fathom.home.resolve("Stuck.cfg"), "INIT Init NEXT Next CONSTANT N = 1");
    Ended stuck =
        fathomTlc(
            List.of("-config", "Stuck", "-dumpTrace", "json", "trace.json", "-fp", "3", grid));
    assertThat(stuck.exitCode()).isEqualTo(11);
    assertThat(stuck.err()).contains("-fp has no meaning");
    JsonNode dump = new ObjectMapper().readTree(fathom.read("trace.json"));
    assertThat(dump.at("/counterexample/state/2").toString())
        .matches("\\[3,\\{\"[xy]\":1,\"[xy]\":1}]");
    assertThat(dump.at("/counterexample/action/0/1/name").asText()).isEqualTo("Right");

    Ended free =
        fathomTlc(
            List.of(
                "-deadlock",
                "-config",
                "Stuck",
                "-coverage",
                "1",
                "-metadir",
                "states",
                "-cleanup",
                "-workers",
                "auto",
                grid));
    assertThat(free.exitCode()).isZero();
    assertThat(free.out())
        .contains(
            "No error has been found", "<Init line 5, col 1 to line 5, col 4 of module Grid>: 1:1");
    assertThat(fathom.home.resolve("states")).isEmptyDirectory();

    assertThat(fathomTlc(List.of("-dfid", "3", grid)).out())
        .contains("6 distinct states found.", "Finished in")
        .doesNotContain("Error", "No error");
    Ended refused = fathomTlc(List.of("-debugger", grid));
    assertThat(refused.exitCode() + " " + refused.out())
        .startsWith("255 Error: Fathom does not support -debugger");
    assertThat(fathomTlc(List.of("-nope", grid)).exitCode()).isEqualTo(1);
  }

  @Test
  void takesTheConfigThatTlcTakesAndLetsNoPrintPassForAMessage() throws Exception {
    String body =
        "VARIABLE x\nInit == x = 0 /\\ PrintT(\"@!@!@STARTMSG 1:0\")\nNext == x' = x\nNo == x = 1\n";
    Path inner = Files.createDirectory(fathom.home.resolve("inner"));
    Files.move(
        fathom.home.resolve(fathom.spec("Two", body, "INIT Init NEXT Next INVARIANT No")),
        inner.resolve("Two.tla"));
    Files.writeString(inner.resolve("Two.cfg"), "INIT Init NEXT Next");
    List<String> words = List.of("-tool", "-config", "Two.cfg", "inner/Two.tla");
    Ended ours = fathomTlc(words);
    assertThat(ours.exitCode()).isEqualTo(tlc(words).exitCode());
    assertThat(ours.out()).contains("STARTMSG 1:0").doesNotContain("@!@!@STARTMSG 1:0");
  }

  private void assertSameMessages(String... arguments) throws Exception {
    List<String> words = Stream.concat(Stream.of("-tool"), Stream.of(arguments)).toList();
    Ended ours = fathomTlc(words);
    Ended theirs = tlc(words);
    assertThat(messages(ours.out())).isNotEmpty().containsExactlyElementsOf(messages(theirs.out()));
    assertThat(ours.exitCode()).isEqualTo(theirs.exitCode());
  }

  /** Leaves out the outdegree, which Fathom does not know, and the reports of progress. */
  private static List<String> messages(String output) {
    return MESSAGE
        .matcher(output)
        .results()
        .filter(found -> !Set.of("2268", "2200", "2269").contains(found.group(1)))
        .map(
            found ->
                found.group(1)
                    + ":"
                    + found.group(2)
                    + (EXACT.contains(found.group(1))
                        ? " " + found.group(3).replaceAll("\\s", "")
                        : ""))
        .toList();
  }

  private Ended fathomTlc(List<String> words) throws Exception {
    return fathom.await(
        fathom.start(Stream.concat(Stream.of("tlc"), words.stream()).toArray(String[]::new)));
  }

  /** TLC opens a port on every interface, so it runs in a network of its own. */
  private Ended tlc(List<String> words) throws Exception {
    Tools.require("this user cannot make a network namespace", "env", "unshare", "-rn", "true");
    Path scratch = Files.createTempDirectory(fathom.home, "tlc");
    List<String> command =
        new ArrayList<>(
            List.of(
                "unshare",
                "-rn",
                "sh",
                "-c",
                "\"$0\" link set lo up && exec \"$@\"",
                Tools.program("ip"),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                "tlc2.TLC",
                "-metadir",
                scratch.toString()));
    command.addAll(words);
    Process process =
        new ProcessBuilder(command)
            .directory(fathom.home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(fathom.home.resolve("tlc.out").toFile())
            .start();
    try {
      assertThat(process.waitFor(300, TimeUnit.SECONDS)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(fathom.read("tlc.out")).contains("TLC2 Version");
    return new Ended(
        process.exitValue(), fathom.read("tlc.out"), "", new ObjectMapper().missingNode());
  }

  private void copy(String directory) throws Exception {
    try (Stream<Path> files = Files.list(Path.of("../specs", directory))) {
      for (Path file : files.toList()) {
        Files.copy(file, fathom.home.resolve(file.getFileName()));
      }
    }
  }
}
