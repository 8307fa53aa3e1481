package fathom.runner.standing;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.model.input.Sources;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.runner.remote.ClusterClient;
import fathom.testing.Await;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Jobs for a standing cluster, and ways to wait for them. */
public final class Jobs {
  /** A counter that goes on for ever, one state to a level. */
  public static final String ENDLESS = "VARIABLE n\nInit == n = 1\nNext == n' = n + 1\n";

  /** A step that is never done being evaluated. */
  public static final String STUCK =
      """
      VARIABLE n
      Init == n = 1
      Many == 1..2000000000
      Next == n' = IF \\A a \\in Many : \\A b \\in Many : a - b # n - 2147483647 THEN 1 ELSE 2
      """;

  /** A step that fills any heap. */
  public static final String HOG =
      """
        VARIABLE n
        INSTANCE Sequences
        RECURSIVE Doubled(_, _)
        Doubled(s, k) == IF Len(s) > k THEN s ELSE Doubled(Append(s \\o s, 0), k)
        Init == n = <<1>>
        Next == n' = Doubled(n, 1000000000)
        """;

  private Jobs() {}

  /** A job of one module, as a client of the API would write it. */
  public static Submission job(String body, int minWorkers) {
    String text = "---- MODULE M ----\nEXTENDS Integers, TLC\n" + body + "====\n";
    String config = "INIT Init NEXT Next CHECK_DEADLOCK FALSE";
    var sources = new Sources("M", Map.of("M", text), "M.cfg", config, List.of(), List.of());
    return new Submission("M.tla", sources, 0, false, minWorkers, Bounds.NONE, null, null);
  }

  /** Two counters from 0 to n: (n + 1)^2 states in 2n + 1 levels. */
  public static String grid(int n) {
    return """
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        Next == (x < %1$s /\\ x' = x + 1 /\\ y' = y) \\/ (y < %1$s /\\ y' = y + 1 /\\ x' = x)
        """
        .formatted(n);
  }

  /** Has a coordinator in this process run its jobs, until it is stopped. */
  public static void serve(CoordinatorProcess coordinator) {
    Callable<Void> serving =
        () -> {
          coordinator.serve();
          return null;
        };
    new Thread(new FutureTask<>(serving)).start();
  }

  public static String submit(ClusterClient client, Submission job) throws Exception {
    return client.submit(job, UUID.randomUUID().toString()).id();
  }

  public static JobStatus await(ClusterClient client, String id) throws Exception {
    return client.follow(id, new JobListener() {});
  }

  public static void cancelAll(ClusterClient client) throws Exception {
    for (JobStatus job : client.jobs().jobs()) {
      if (!job.state().isAtRest()) {
        await(client, client.cancel(job.id()).id());
      }
    }
  }

  /** Waits for a condition that cannot be asked while the coordinator is away. */
  public static void awaitThat(Callable<Boolean> condition) throws InterruptedException {
    Await.until(
        () -> {
          try {
            return condition.call();
          } catch (Exception away) {
            return false;
          }
        });
  }
}
