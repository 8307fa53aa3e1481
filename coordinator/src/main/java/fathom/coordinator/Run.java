package fathom.coordinator;

import fathom.protocol.Job;
import fathom.protocol.Progress;
import fathom.protocol.Result;
import fathom.protocol.ShardMap;
import fathom.protocol.Status;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Drives a {@link Search} over a {@link Team}. Other threads may watch it, or cut it short. */
public final class Run {
  private static final long FIRST_EPOCH = 1;

  private final Team team;
  private final Search search;

  public Run(Job job, Team team, LongSupplier clockNanos) {
    this.team = team;
    search =
        new Search(job, ShardMap.even(job.shards(), team.addresses()), FIRST_EPOCH, clockNanos);
  }

  /**
   * Runs the search to its end.
   *
   * @param listener gets the status of each report, with the spec's {@code Print} output
   */
  public Result complete(Consumer<Status> listener) throws InterruptedException {
    for (List<Order> orders = start(); !isOver(); ) {
      orders.forEach(team::send);
      Event event = team.next();
      if (event instanceof Event.Reported reported) {
        listener.accept(reported.report().status());
      }
      orders = accept(event);
    }
    return stop();
  }

  public synchronized Progress progress() {
    return search.progress();
  }

  /** Returns the result: {@code stopped}, with the counts so far, unless the search has ended. */
  public synchronized Result stop() {
    return search.stop();
  }

  private synchronized List<Order> start() {
    return search.start();
  }

  private synchronized List<Order> accept(Event event) {
    return search.accept(event);
  }

  private synchronized boolean isOver() {
    return search.isOver();
  }
}
