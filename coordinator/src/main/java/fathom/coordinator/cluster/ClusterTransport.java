package fathom.coordinator.cluster;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorInput;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.pekko.ControlCodec;
import fathom.transport.pekko.ControlMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * Workers in other processes. Their events go to one reader: a job that has them all, or a standing
 * cluster's scheduler. Any thread may use this class.
 */
public final class ClusterTransport implements WorkerTransport, AutoCloseable {
  private static final long RESEND_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Each worker has one report under way, which bounds the queue. */
  private final BlockingQueue<JobEvent> events = new LinkedBlockingQueue<>();

  private final Map<String, WorkerLink> links = new LinkedHashMap<>();
  private final ControlCodec codec = new ControlCodec();
  private final ActorSystem<ActorInput> system;
  private long checkedNanos = System.nanoTime();

  /** Starts a cluster whose only member is the coordinator. */
  public ClusterTransport(Endpoint endpoint, Duration suspectAfter) throws IOException {
    system =
        ActorSystems.start(Membership.create(suspectAfter, this::accept), endpoint, suspectAfter);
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

  /** Removes a worker, and tells the reader why. One that is gone already is ignored. */
  public synchronized void lose(String worker, String message) {
    WorkerLink link = links.remove(worker);
    if (link != null) {
      system.tell(new Membership.Evict(link.peer.node()));
      events.add(new JobEvent.Lost(worker, message));
    }
  }

  @Override
  public synchronized void post(JobEvent event) {
    if (event instanceof JobEvent.Lost lost && has(lost.worker())) {
      lose(lost.worker(), lost.message());
    } else {
      events.add(event);
    }
  }

  @Override
  public synchronized void send(AddressedCommand addressed) {
    WorkerLink link = links.get(addressed.worker());
    if (link != null) {
      link.send(addressed.command());
    }
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    resendCommands();
    return requireNonNullElse(
        events.poll(timeoutMillis, TimeUnit.MILLISECONDS), new JobEvent.Tick());
  }

  private synchronized void resendCommands() {
    if (System.nanoTime() - checkedNanos > RESEND_CHECK_NANOS) {
      checkedNanos = System.nanoTime();
      links.values().forEach(WorkerLink::resendIfDue);
    }
  }

  private synchronized void accept(ActorInput input) {
    if (input instanceof ControlMessage.Part part) {
      onPart(part);
    } else if (input instanceof Membership.Joined joined) {
      links.put(joined.worker(), new WorkerLink(joined, codec));
      events.add(new JobEvent.Joined(joined.worker(), joined.exchange()));
    } else if (input instanceof Membership.Gone gone) {
      lose(gone.worker(), gone.message());
    } else if (input instanceof ControlMessage.Leave leave) {
      onLeave(leave.worker());
    }
  }

  private void onPart(ControlMessage.Part part) {
    String worker = part.worker();
    WorkerLink link = links.get(worker);
    if (link == null) {
      return;
    }
    try {
      link.receive(part).ifPresent(report -> events.add(new JobEvent.Reported(worker, report)));
    } catch (UncheckedIOException e) {
      lose(worker, worker + " sent a report that cannot be read");
    }
    if (link.isLeaving && link.hasFinished()) {
      lose(worker, worker + " has left");
    }
  }

  private void onLeave(String worker) {
    WorkerLink link = links.get(worker);
    if (link == null || link.isLeaving) {
      return;
    }
    link.isLeaving = true;
    events.add(new JobEvent.Leaving(worker));
  }

  @Override
  public void close() {
    system.terminate();
  }
}
