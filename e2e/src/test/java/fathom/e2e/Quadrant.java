package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.testing.Await;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A space without end whose counts are known at every depth, and ways to disturb its check. So a
 * fault always finds the check running, however slow or fast the machine is.
 */
final class Quadrant {
  /** {@code Back} leads to a state of long ago, which only a whole visited set knows. */
  static final String BODY =
      """
      VARIABLES x, y
      Init == x = 0 /\\ y = 0
      Right == x' = x + 1 /\\ y' = y
      Up == y' = y + 1 /\\ x' = x
      Back == x' = x \\div 2 /\\ y' = y \\div 3
      Next == Right \\/ Up \\/ Back
      """;

  private Quadrant() {}

  static String spec(Fathom fathom) throws IOException {
    return fathom.spec("Quadrant", BODY, "INIT Init NEXT Next");
  }

  static void assertExact(Fathom.Ended ended, int depth) {
    ended.assertVerdict("bounded", 0);
    JsonNode result = ended.result();
    assertThat(result.get("levels"))
        .extracting(JsonNode::asInt)
        .isEqualTo(IntStream.rangeClosed(1, depth).boxed().toList());
    assertThat(result.get("generated").asLong()).isEqualTo(1 + 3L * depth * (depth - 1) / 2);
  }

  /** Waits until so many more entries have been written to the log in a directory. */
  static void awaitEntries(Path store, int count) throws InterruptedException {
    long wanted = lastEntry(store) + count;
    Await.until(() -> lastEntry(store) >= wanted);
  }

  private static long lastEntry(Path store) {
    return Arrays.stream(files(store, "log"))
        .filter(file -> file.getName().endsWith(".gz"))
        .mapToLong(file -> Long.parseLong(file.getName().substring(0, 12)))
        .max()
        .orElse(0);
  }

  static File[] files(Path store, String directory) {
    File[] files = store.resolve(directory).toFile().listFiles();
    return files == null ? new File[0] : files;
  }

  /** Kills a process that has written files of a checkpoint, and has not committed them. */
  static void killInCheckpoint(Process process, Path store) throws Exception {
    signal("STOP", process.toHandle());
    while (newest(files(store, "data")) <= newest(files(store, "log"))) {
      signal("CONT", process.toHandle());
      Thread.sleep(7);
      signal("STOP", process.toHandle());
    }
    process.destroyForcibly().waitFor();
  }

  private static long newest(File[] files) {
    return Arrays.stream(files).mapToLong(File::lastModified).max().orElse(0);
  }

  static void signal(String name, ProcessHandle process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }
}
