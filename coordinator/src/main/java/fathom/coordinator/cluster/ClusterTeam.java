package fathom.coordinator.cluster;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.Event;
import fathom.coordinator.Order;
import fathom.coordinator.Team;
import fathom.protocol.net.Endpoint;
import fathom.protocol.wire.Codec;
import fathom.protocol.wire.Message;
import fathom.protocol.wire.Node;
import fathom.protocol.wire.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * Workers in other processes. They serve one job at a time: the first from the start, and each
 * later one from {@link #hire} to {@link #release}. Any thread may use the team.
 */
public final class ClusterTeam implements Team, AutoCloseable {
  private static final long REPEAT_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** How long a worker has to drop a job that has ended. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final long GRACE_CHECK_MILLIS = 10;

  /** Each worker has one report under way, which bounds the queue. */
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

  private final Map<String, Link> links = new LinkedHashMap<>();
  private final Codec codec = new Codec();
  private final ActorSystem<Signal> system;
  private boolean isHired = true;
  private long checkedNanos = System.nanoTime();

  /** Founds a cluster. */
  public ClusterTeam(Endpoint endpoint, Duration patience) throws IOException {
    system = Node.start(Membership.create(patience, this::accept), endpoint, patience);
  }

  /** What a worker needs to join. */
  public String contact() {
    return ActorRefResolver.get(system).toSerializationFormat(system);
  }

  /** Whether the coordinator's own node has ended, after which no worker can be reached. */
  public boolean hasEnded() {
    return system.whenTerminated().isCompleted();
  }

  /** Runs a task when the coordinator's own node ends. */
  public void onEnd(Runnable task) {
    system.getWhenTerminated().thenRun(task);
  }

  public synchronized boolean has(String worker) {
    return links.containsKey(worker);
  }

  /** Begins a job, which hears nothing of the one before. */
  public synchronized void hire() {
    events.clear();
    isHired = true;
    links.forEach((name, link) -> events.add(new Event.Joined(name, link.peer.exchange())));
  }

  /**
   * Ends a job. A worker that is slow to answer its last command may never do so, and is dismissed.
   *
   * @param dismissesAll whether no worker can be trusted with another job
   */
  public synchronized void release(boolean dismissesAll) throws InterruptedException {
    isHired = false;
    events.clear();
    while (!dismissesAll && links.values().stream().anyMatch(link -> link.isBusyWithin(GRACE))) {
      wait(GRACE_CHECK_MILLIS);
    }
    for (Link link : List.copyOf(links.values())) {
      if (dismissesAll || link.isBusy() || link.isLeaving) {
        lose(link.peer.worker(), "");
      }
    }
  }

  /** Gives a worker up, and tells the job why. One that is gone already is ignored. */
  public synchronized void lose(String worker, String message) {
    Link link = links.remove(worker);
    if (link != null) {
      system.tell(new Membership.Evict(link.peer.node()));
      tell(new Event.Lost(worker, message));
    }
  }

  @Override
  public synchronized void post(Event event) {
    if (event instanceof Event.Lost lost && has(lost.worker())) {
      lose(lost.worker(), lost.message());
    } else {
      tell(event);
    }
  }

  @Override
  public synchronized void send(Order order) {
    Link link = links.get(order.worker());
    if (link != null) {
      link.send(order.command());
    }
  }

  @Override
  public Event next(long timeoutMillis) throws InterruptedException {
    repeatCommands();
    return requireNonNullElse(events.poll(timeoutMillis, TimeUnit.MILLISECONDS), new Event.Tick());
  }

  private synchronized void repeatCommands() {
    if (System.nanoTime() - checkedNanos > REPEAT_CHECK_NANOS) {
      checkedNanos = System.nanoTime();
      links.values().forEach(Link::repeatIfDue);
    }
  }

  private synchronized void accept(Signal signal) {
    if (signal instanceof Message.Part part) {
      take(part);
    } else if (signal instanceof Membership.Joined joined) {
      links.put(joined.worker(), new Link(joined, codec));
      tell(new Event.Joined(joined.worker(), joined.exchange()));
    } else if (signal instanceof Membership.Gone gone) {
      lose(gone.worker(), gone.message());
    } else if (signal instanceof Message.Leave leave) {
      letGo(leave.worker());
    }
  }

  private void take(Message.Part part) {
    String worker = part.worker();
    Link link = links.get(worker);
    if (link == null) {
      return;
    }
    try {
      link.take(part).ifPresent(report -> tell(new Event.Reported(worker, report)));
    } catch (UncheckedIOException e) {
      lose(worker, worker + " sent a report that cannot be read");
    }
    if (link.isLeaving && link.hasFinished()) {
      lose(worker, worker + " has left");
    }
  }

  private void letGo(String worker) {
    Link link = links.get(worker);
    if (link == null || link.isLeaving) {
      return;
    }
    link.isLeaving = true;
    if (isHired) {
      tell(new Event.Leaving(worker));
    } else {
      lose(worker, "");
    }
  }

  private void tell(Event event) {
    if (isHired) {
      events.add(event);
    }
  }

  @Override
  public void close() {
    system.terminate();
  }
}
