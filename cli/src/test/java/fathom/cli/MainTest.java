package fathom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** How the process ends if a command neither returns nor can report its fault. */
class MainTest {
  @Test
  void aCommandThatDiesWithTheHeapStillFullExitsAsFailed() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx16m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                HeapFiller.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(255);
    assertThat(output).contains("fathom: failed with no verdict");
  }

  /** Runs a command that fills the heap to its last bytes, and frees none of it. */
  static final class HeapFiller {
    private static Object @Nullable [] held;

    public static void main(String[] args) throws InterruptedException {
      Main.exitAfter(
          () -> {
            while (true) {
              held = new Object[] {held};
            }
          });
    }
  }
}
