package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import fathom.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The checkout's {@code ./fathom}, in a checkout with no code. Maven and the start script are
 * stand-ins, and the path has only programs that both Linux and macOS have.
 */
@Timeout(120)
class LauncherTest {
  private static final String PORTABLE =
      "awk bash cat chmod cp env find mkdir mktemp mv readlink rm sleep touch";

  /** Notes each call, and fails or waits for as long as a file tells it to. */
  private static final String MAVEN =
      """
      #!/usr/bin/env bash
      echo "$*" >>calls
      while [[ -e wait ]]; do sleep 0.05; done
      [[ ! -e broken ]] || { echo "no such class"; exit 1; }
      mkdir -p cli/target/launcher && touch cli/target/launcher/fathom-cli-2.jar
      mkdir -p shim/target/launcher && touch shim/target/launcher/fathom-tlc.jar
      """;

  private static final String START =
      """
      [[ ! ${FATHOM_TRAINING-} ]] || exit 0
      printf '<%s>' "$@"
      [[ $1 != stay ]] || read -r
      """;

  private final List<Process> processes = new ArrayList<>();
  private Path root;

  @BeforeEach
  void checkOut(@TempDir Path dir) throws Exception {
    root = Files.createDirectory(dir.resolve("my checkout"));
    for (String file : List.of("fathom", "pom.xml", "cli/src/main/sh/training")) {
      write(file, Files.readString(Path.of("..", file)));
    }
    for (String module : modules()) {
      write(module + "/pom.xml", "");
      write(module + "/src/main/A.java", "");
    }
    write("cli/src/main/sh/start", START);
    write("bin/mvn", MAVEN);
    String wrap =
        """
        cd "$0"
        for name in $1; do printf '#!/bin/sh\\nexec %q "$@"\\n' "$(type -P $name)" >$name; done
        chmod +x *
        """;
    var wrapper = new ProcessBuilder("bash", "-ec", wrap, "" + root.resolve("bin"), PORTABLE);
    assertThat(wrapper.start().waitFor()).isZero();
  }

  @AfterEach
  void endProcesses() throws IOException {
    Files.deleteIfExists(root.resolve("wait"));
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void buildsOnceAndPassesItsArgumentsOn() throws Exception {
    assertThat(run("check", "a b", "")).isEqualTo("Building Fathom...\n<check><a b><>");
    assertThat(run("check", "--nodes", "2")).isEqualTo("<check><--nodes><2>");
    assertThat(builds()).hasSize(1);
    assertThat(root.resolve("target/fathom-tlc.jar")).exists();
  }

  @Test
  void buildsAgainWhenAnyModuleOfTheProductLosesAFile() throws Exception {
    run("check");
    for (String module : modules()) {
      Files.delete(root.resolve(module + "/src/main/A.java"));
      assertThat(run("check")).as(module).startsWith("Building");
    }
    assertThat(builds()).hasSize(1);
  }

  @Test
  void leavesOutTheJarOfAnEarlierVersion() throws Exception {
    write("cli/target/launcher/fathom-cli-1.jar", "");
    run("check");
    assertThat(builds().get(0).resolve("classpath"))
        .content()
        .contains("fathom-cli-2.jar")
        .doesNotContain("fathom-cli-1.jar");
  }

  @Test
  void keepsAnOldBuildOnlyWhileACheckUsesIt() throws Exception {
    run("check");
    Path old = builds().get(0);
    Process check = start("stay");
    Await.until(() -> output(check).equals("<stay>"));
    write("model/src/main/B.java", "");
    run("check");
    assertThat(builds()).hasSize(2).contains(old);

    check.destroyForcibly().waitFor();
    write("model/src/main/C.java", "");
    run("check");
    assertThat(builds()).hasSize(1).doesNotContain(old);
  }

  @Test
  void launchersThatStartTogetherShareOneBuild() throws Exception {
    List<Process> all = List.of(start("check"), start("check"), start("check"));
    for (Process process : all) {
      assertThat(process.waitFor()).isZero();
      assertThat(output(process)).endsWith("<check>");
    }
    assertThat(Files.readAllLines(root.resolve("calls"))).hasSize(1);
  }

  @Test
  void aLauncherThatIsKilledWhileItBuildsHoldsUpNoOther() throws Exception {
    write("wait", "");
    Process killed = start("check");
    Await.until(() -> Files.exists(root.resolve("calls")));
    List<ProcessHandle> children = killed.descendants().toList();
    killed.destroyForcibly().waitFor();
    children.forEach(ProcessHandle::destroyForcibly);
    Files.delete(root.resolve("wait"));

    assertThat(run("check")).endsWith("<check>");
    assertThat(builds()).hasSize(1);
  }

  @Test
  void aFailedBuildShowsItsLogAndLeavesNothing() throws Exception {
    write("broken", "");
    Process failed = start("check");
    assertThat(failed.waitFor()).isEqualTo(255);
    assertThat(output(failed)).endsWith("no such class\nfathom: the build failed\n");
    assertThat(builds()).isEmpty();
  }

  /** The modules of the product, which the root pom lists up to {@code cli}. */
  private static List<String> modules() throws IOException {
    List<String> all =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Files.readString(Path.of("../pom.xml")))
            .results()
            .map(module -> module.group(1))
            .toList();
    return all.subList(0, all.indexOf("cli") + 1);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  private List<Path> builds() throws IOException {
    try (Stream<Path> all = Files.list(root.resolve("target/launcher"))) {
      return all.filter(path -> path.getFileName().toString().startsWith("build-")).toList();
    }
  }

  private Process start(String... arguments) throws IOException {
    var builder = new ProcessBuilder("bash", root.resolve("fathom").toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("PATH", root.resolve("bin").toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.redirectErrorStream(true).redirectOutput(outputFile(processes.size()).toFile());
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private String run(String... arguments) throws Exception {
    Process process = start(arguments);
    assertThat(process.waitFor()).as(() -> output(process)).isZero();
    return output(process);
  }

  private Path outputFile(int number) {
    return root.resolve("out-" + number);
  }

  private String output(Process process) {
    return contentOf(outputFile(processes.indexOf(process)).toFile());
  }
}
