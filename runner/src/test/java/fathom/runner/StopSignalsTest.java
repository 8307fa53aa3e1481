package fathom.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StopSignalsTest {
  /** Only ends a test that hangs. */
  private static final long GIVE_UP_SECONDS = 60;

  @Test
  void aCommandThatASignalStoppedLeavesTheExitToTheSignal() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classpath = System.getProperty("java.class.path");
    Process process = new ProcessBuilder(java, "-cp", classpath, Stopped.class.getName()).start();
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("running");
      process.destroy();
      assertThat(process.waitFor(GIVE_UP_SECONDS, TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }
  }

  /** Keeps its hook running until its own exit is over, so that a second exit would hang. */
  static final class Stopped {
    private Stopped() {}

    public static void main(String[] args) {
      var stop = new CompletableFuture<Void>();
      StopSignals signals = new StopSignals(() -> stop.complete(null));
      try (signals) {
        System.out.println("running");
        stop.join();
        StopSignals.exit(20);
      }
    }
  }
}
