package fathom.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/** While it is open, SIGINT and SIGTERM stop the work and then wait for it to report. */
public final class StopSignals implements AutoCloseable {
  private static final int TERMINATED_EXIT_CODE = 143;

  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  public StopSignals(Runnable stop) {
    Runnable hook =
        () -> {
          if (!closed.isDone()) {
            stop.run();
            closed.join();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "fathom-stop"));
  }

  /**
   * Has the end of standard input act as SIGTERM does. A parent that holds the pipe's other end so
   * stops this process, even if it is killed itself.
   */
  public static void stopAtEndOfInput() {
    Runnable await =
        () -> {
          try {
            System.in.transferTo(OutputStream.nullOutputStream());
          } catch (IOException e) {
            // An input that is broken has ended too.
          }
          exit(TERMINATED_EXIT_CODE);
        };
    var thread = new Thread(await, "fathom-input");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Ends the process with this code, unless a signal is ending it with its own. Then this returns:
   * on Java 17, an exit that comes just after the hooks have run would replace the signal's code.
   */
  public static void exit(int code) {
    try {
      // Only a refusal to change its hooks tells that the JVM is shutting down.
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException shuttingDown) {
      return;
    } catch (OutOfMemoryError e) {
      Runtime.getRuntime().halt(code);
    }
    try {
      System.exit(code);
    } finally {
      // The shutdown hooks could not be started, as when the heap is full.
      Runtime.getRuntime().halt(code);
    }
  }

  @Override
  public void close() {
    closed.complete(null);
  }
}
