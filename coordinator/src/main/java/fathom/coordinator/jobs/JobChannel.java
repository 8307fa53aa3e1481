package fathom.coordinator.jobs;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.sharing.ClusterScheduler;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One job's part of a cluster: the workers that the scheduler has given it, and no others. */
final class JobChannel implements WorkerTransport {
  private static final long CHORE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final String id;
  private final ClusterScheduler scheduler;
  private final WorkerTransport cluster;

  /** Each worker has one report under way, which bounds the queue. */
  private final BlockingQueue<JobEvent> events = new LinkedBlockingQueue<>();

  private Runnable chore = () -> {};
  private long choreNanos = System.nanoTime();

  /** The scheduler is used only under its own lock. */
  JobChannel(String id, ClusterScheduler scheduler, WorkerTransport cluster) {
    this.id = id;
    this.scheduler = scheduler;
    this.cluster = cluster;
  }

  /** Has the job's thread run a task between two events, about twice a second. */
  void nowAndThen(Runnable task) {
    chore = task;
  }

  @Override
  public void send(AddressedCommand addressed) {
    synchronized (scheduler) {
      if (scheduler.permits(id, addressed)) {
        cluster.send(addressed);
      }
    }
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    if (System.nanoTime() - choreNanos >= CHORE_NANOS) {
      choreNanos = System.nanoTime();
      chore.run();
    }
    JobEvent event = events.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    synchronized (scheduler) {
      // An epoch begins on a tick, so none may fall between workers that were granted together.
      event = event != null ? event : requireNonNullElse(events.poll(), new JobEvent.Tick());
      scheduler.delivers(id, event);
    }
    return event;
  }

  @Override
  public void post(JobEvent event) {
    events.add(event);
  }
}
