package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The classes under test, laid out once as the launcher does it, with their class archives. */
final class Build {
  private static final Path FOLDER = Path.of("target/test build").toAbsolutePath();

  /** The start script. */
  static final String START = make();

  private Build() {}

  private static String make() {
    try {
      run("rm -rf \"$1\" && mkdir \"$1\" && cp ../cli/src/main/sh/start \"$1\"");
      List<String> jars = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(":")) {
        jars.add(Files.isDirectory(Path.of(entry)) ? pack(entry, jars.size()) : entry);
      }
      Files.writeString(FOLDER.resolve("classpath"), String.join(":", jars) + "\n");
      run(
          """
          source ../cli/src/main/sh/training
          for kind in alone local standing; do
            train $kind "$1/start" "$PWD/../cli/src/main/training/Training.tla" "$1/$kind" &
          done
          wait
          """);
      return FOLDER.resolve("start").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A JVM archives no classes if a folder is on its class path. */
  private static String pack(String folder, int number) {
    String jar = FOLDER.resolve(number + ".jar").toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "-c0f", jar, "-C", folder, ".")).isZero();
    return jar;
  }

  private static void run(String script) throws IOException {
    var builder = new ProcessBuilder("bash", "-c", script, "bash", FOLDER.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    assertThat(builder.start().onExit().join().exitValue()).as(script).isZero();
  }
}
