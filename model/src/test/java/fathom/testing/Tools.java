package fathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What tests need of the machine besides Java. A test that cannot have it is skipped with the
 * reason, or fails if {@code FATHOM_REQUIRE_TOOLS} is set.
 */
public final class Tools {
  /** Where fetched tools are kept from one build to the next. */
  private static final Path CACHE =
      Path.of(
              System.getenv()
                  .getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"))
          .resolve("fathom/test-tools");

  private static final Map<List<String>, Outcome> OUTCOMES = new HashMap<>();

  private record Outcome(boolean succeeded, String out, String err) {}

  private Tools() {}

  /** Returns the path of a program, which {@code config/fetch-tool} installs if need be. */
  public static String program(String name) throws IOException, InterruptedException {
    String script = Path.of("../config/fetch-tool").toAbsolutePath().toString();
    return require(
        name + " is not on the path and cannot be fetched", "bash", script, name, "" + CACHE);
  }

  /** Returns one file of an npm package, which is named as in {@code name@1.2.3}. */
  public static Path npmFile(String npmPackage, String file)
      throws IOException, InterruptedException {
    Path path = CACHE.resolve(npmPackage).resolve(file);
    if (!Files.exists(path)) {
      String script =
          """
          set -e
          mkdir -p "$2" && cd "$2"
          tar xzf "$("$1" pack --silent "$2")" "package/$3"
          mkdir -p "$(dirname "$3")" && mv "package/$3" "$3"
          """;
      String npm = program("npm");
      require("npm cannot fetch " + npmPackage, "sh", "-c", script, "sh", npm, npmPackage, file);
    }
    return path;
  }

  /** Runs a command that the calling test depends on, once in each JVM, and returns its output. */
  public static synchronized String require(String otherwise, String... command)
      throws IOException, InterruptedException {
    List<String> key = List.of(command);
    if (!OUTCOMES.containsKey(key)) {
      OUTCOMES.put(key, run(key));
    }
    Outcome outcome = OUTCOMES.get(key);
    if (!outcome.succeeded()) {
      String reason = otherwise + ": " + outcome.err().strip();
      assertThat(System.getenv("FATHOM_REQUIRE_TOOLS")).withFailMessage("%s", reason).isNull();
      // Maven counts skipped tests, but does not say why.
      System.err.println("Skipped, because " + reason);
      abort(reason);
    }
    return outcome.out().strip();
  }

  /** Tests run in several JVMs at once, and the lock lets one of them at a time fill the cache. */
  private static Outcome run(List<String> command) throws IOException, InterruptedException {
    Files.createDirectories(CACHE);
    try (FileChannel lock = FileChannel.open(CACHE.resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      Path err = CACHE.resolve("log");
      Process process =
          new ProcessBuilder(command).directory(CACHE.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Outcome(process.waitFor() == 0, out, new String(Files.readAllBytes(err), UTF_8));
    }
  }
}
