package fathom.shim;

import java.io.IOException;
import java.util.List;

/** Starts and awaits the process that does the work, in place of this one. */
final class ChildJvm {
  private static final int FAILED_EXIT_CODE = 255;

  /** They would put this jar, or the caller's heap size, into every JVM that the child starts. */
  private static final List<String> JVM_VARIABLES =
      List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  private ChildJvm() {}

  static ProcessBuilder builder(List<String> command) {
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().keySet().removeAll(JVM_VARIABLES);
    return builder;
  }

  /** Returns the exit code. A signal stops the child, and waits for what it still has to say. */
  static int await(Process child, Runnable stop) {
    Runnable hook =
        () -> {
          stop.run();
          child.onExit().join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
    return child.onExit().join().exitValue();
  }

  /** Reports on standard output, as TLC does, and returns the exit code. */
  static int fail(IOException cause) {
    System.out.println("Error: " + cause.getMessage());
    return FAILED_EXIT_CODE;
  }
}
