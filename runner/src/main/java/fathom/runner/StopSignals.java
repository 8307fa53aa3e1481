package fathom.runner;

import java.util.concurrent.CompletableFuture;

/** While it is open, SIGINT and SIGTERM stop the work and then wait for it to report. */
public final class StopSignals implements AutoCloseable {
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
