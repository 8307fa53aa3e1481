package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the real command, through the real start script, on the classes under test. */
final class Fathom implements AutoCloseable {
  /** Only ends a test that hangs. */
  private static final long GIVE_UP_SECONDS = 180;

  final Path home;
  final Map<String, String> environment = new HashMap<>();
  private final List<Process> processes = new ArrayList<>();

  /**
   * Makes a directory the working directory of the runs, with {@code tmp} for their scratch files.
   */
  Fathom(Path home) throws IOException {
    this.home = home;
    environment.put("TMPDIR", Files.createDirectories(home.resolve("tmp")).toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    // Few tests run long enough for the optimising compiler to pay.
    environment.put("FATHOM_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  /** For a long run, or one whose memory counts. */
  void useEveryCompiler() {
    environment.remove("FATHOM_JAVA_OPTS");
  }

  /** Writes {@code NAME.tla} around a body, and {@code NAME.cfg}. Returns the spec's file name. */
  String spec(String name, String body, String config) throws IOException {
    String header = "---- MODULE " + name + " ----\nEXTENDS Integers, TLC\n";
    Files.writeString(home.resolve(name + ".tla"), header + body + "====\n");
    Files.writeString(home.resolve(name + ".cfg"), config);
    return name + ".tla";
  }

  /** Runs {@code fathom check} to its end, with a result file. */
  Ended check(String... arguments) throws Exception {
    return await(startCheck(arguments));
  }

  Process startCheck(String... arguments) throws IOException {
    return start(
        Stream.concat(Stream.of("check", "--json", "result.json"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  Process start(String... arguments) throws IOException {
    Files.deleteIfExists(home.resolve("result.json"));
    List<String> command = new ArrayList<>(List.of("bash", Build.START));
    command.addAll(List.of(arguments));
    var builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectOutput(home.resolve("out").toFile())
            .redirectError(home.resolve("err").toFile());
    builder.environment().remove("FATHOM_DEBUG");
    builder.environment().putAll(environment);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  /** Waits for a run, and checks what holds of all: no stack trace and no scratch file is left. */
  Ended await(Process process) throws Exception {
    assertThat(process.waitFor(GIVE_UP_SECONDS, TimeUnit.SECONDS)).isTrue();
    String json = Files.exists(home.resolve("result.json")) ? read("result.json") : "";
    var ended =
        new Ended(process.exitValue(), read("out"), read("err"), new ObjectMapper().readTree(json));
    assertThat(ended.out() + ended.err()).doesNotContainPattern("\\sat [\\w.$/]+\\(\\w+\\.java");
    assertThat(home.resolve("tmp")).isEmptyDirectory();
    return ended;
  }

  String read(String name) {
    try {
      return Files.readString(home.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    processes.forEach(Process::destroyForcibly);
  }

  /** What a run left. The result is a missing node if it wrote none. */
  record Ended(int exitCode, String out, String err, JsonNode result) {
    void assertVerdict(String verdict, int code) {
      assertThat(result.path("verdict").asText() + " " + exitCode)
          .as(out + err)
          .isEqualTo(verdict + " " + code);
    }
  }

  static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
