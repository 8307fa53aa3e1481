package fathom.worker.node;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import com.sun.jna.StringArray;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces this JVM with a new one, in the same process. Java cannot stop a thread that is caught
 * in a spec's endless loop, nor trust a JVM that has run out of memory. A child process could be
 * killed instead, but then signals and {@code --memory} would have two processes to cover.
 */
final class JvmRestart {
  private final Function exec = Function.getFunction(Platform.C_LIBRARY_NAME, "execvp");
  private final Object[] arguments;

  /** Prepares everything now, while there is memory to spare. */
  JvmRestart(LaunchSettings launch, List<String> commandLine) {
    List<String> command = new ArrayList<>(List.of("bash", launch.script(), "--again"));
    command.addAll(commandLine);
    arguments = new Object[] {"bash", new StringArray(command.toArray(new String[0]))};
  }

  /** Returns only if the system refuses. */
  void run() {
    while (true) {
      try {
        exec.invokeInt(arguments);
        return;
      } catch (OutOfMemoryError e) {
        // The job's threads are about to meet the same, and to let their memory go.
      }
    }
  }
}
