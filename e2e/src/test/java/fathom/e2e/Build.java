package fathom.e2e;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.spi.ToolProvider;

/** The classes under test, laid out once as the launcher does it, with their class archives. */
final class Build {
  private static final Path DIRECTORY = Path.of("target/test build").toAbsolutePath();

  /** The start script. */
  static final String START = make();

  private Build() {}

  /** The test JVMs of one Maven run share the build, which the first of them makes. */
  private static String make() {
    String run = System.getProperty("fathom.run", UUID.randomUUID().toString());
    Path madeFor = DIRECTORY.resolve("made-for");
    try (FileChannel lock = FileChannel.open(Path.of("target/test-build.lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(madeFor) || !Files.readString(madeFor).equals(run)) {
        layOut();
        train();
        Files.writeString(madeFor, run);
      }
      return DIRECTORY.resolve("start").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void layOut() throws IOException {
    run("rm -rf \"$1\" && mkdir \"$1\" && cp ../cli/src/main/sh/start \"$1\"");
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(":")) {
      jars.add(Files.isDirectory(Path.of(entry)) ? pack(entry, jars.size()) : entry);
    }
    Files.writeString(DIRECTORY.resolve("classpath"), String.join(":", jars) + "\n");
  }

  /** Training hides its failures from users, so the archives are what shows that it works. */
  private static void train() throws IOException {
    run(
        """
        source ../cli/src/main/sh/training
        for kind in alone cluster; do
          train $kind "$1/start" "$PWD/../cli/src/main/training/Training.tla" "$1/$kind" &
        done
        wait
        cd "$1" && ls alone.* cluster.jsa
        """);
  }

  /** A JVM archives no classes if a directory is on its class path. */
  private static String pack(String directory, int number) {
    String jar = DIRECTORY.resolve(number + ".jar").toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "-c0f", jar, "-C", directory, ".")).isZero();
    return jar;
  }

  private static void run(String script) throws IOException {
    var builder = new ProcessBuilder("bash", "-c", script, "bash", DIRECTORY.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("FATHOM_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    assertThat(builder.start().onExit().join().exitValue()).as(script).isZero();
  }
}
