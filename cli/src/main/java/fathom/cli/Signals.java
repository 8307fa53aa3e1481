package fathom.cli;

import java.util.concurrent.CompletableFuture;

/** While it is open, SIGINT and SIGTERM stop the work and then wait for it to have its say. */
final class Signals implements AutoCloseable {
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  Signals(Runnable stop) {
    Runnable hook =
        () -> {
          if (!closed.isDone()) {
            stop.run();
            closed.join();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "fathom-stop"));
  }

  @Override
  public void close() {
    closed.complete(null);
  }
}
