package fathom.coordinator.cluster;

import static java.util.Objects.requireNonNull;

import fathom.coordinator.Event;
import fathom.coordinator.Order;
import fathom.coordinator.Team;
import fathom.protocol.Report;
import fathom.protocol.wire.Assembly;
import fathom.protocol.wire.Codec;
import fathom.protocol.wire.Message;
import fathom.protocol.wire.Node;
import fathom.protocol.wire.Signal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * Workers in other processes. Pekko delivers a message at most once, so a command is repeated until
 * its report has come, and sequence numbers make the repeats harmless.
 */
public final class ClusterTeam implements Team, AutoCloseable {
  private static final long REPEAT_MILLIS = 5000;

  /** Each worker has one report under way, which bounds the queue. */
  private final BlockingQueue<Signal> inbox = new LinkedBlockingQueue<>();

  private final List<Link> links = new ArrayList<>();
  private final Map<String, Link> byName = new HashMap<>();
  private final Codec codec = new Codec();
  private final ActorSystem<Signal> system;

  /** Founds a cluster that listens on a free port of the host. */
  public ClusterTeam(String host, Duration patience) {
    system = Node.start(Membership.create(patience, inbox::add), host, patience);
  }

  /** What a worker needs to join. */
  public String contact() {
    return ActorRefResolver.get(system).toSerializationFormat(system);
  }

  /**
   * Waits for the named workers, which become the team in that order.
   *
   * @throws IOException if one is lost, or if none has joined for the given time
   */
  public void gather(List<String> names, Duration timeout)
      throws IOException, InterruptedException {
    Map<String, Membership.Joined> joined = new HashMap<>();
    while (!joined.keySet().containsAll(names)) {
      Signal signal = inbox.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (signal == null) {
        throw new IOException(
            "only " + joined.size() + " of " + names.size() + " workers have joined in time");
      } else if (signal instanceof Membership.Gone gone) {
        throw new IOException(gone.message());
      } else if (signal instanceof Membership.Joined worker) {
        joined.put(worker.worker(), worker);
      }
    }
    for (String name : names) {
      var link = new Link(links.size(), requireNonNull(joined.get(name)));
      links.add(link);
      byName.put(name, link);
    }
  }

  /** Tells the team, from any thread, of a loss that is known sooner than by missing heartbeats. */
  public void lose(String message) {
    inbox.add(new Membership.Gone(message));
  }

  @Override
  public List<String> addresses() {
    return links.stream().map(link -> link.peer.exchange()).toList();
  }

  @Override
  public void send(Order order) {
    Link link = links.get(order.worker());
    link.sequence++;
    link.unanswered = codec.encode(link.peer.worker(), link.sequence, order.command());
    link.transmit();
  }

  @Override
  public Event next() throws InterruptedException {
    while (true) {
      Signal signal = inbox.poll(REPEAT_MILLIS, TimeUnit.MILLISECONDS);
      if (signal == null) {
        links.forEach(Link::transmit);
      } else if (signal instanceof Membership.Gone gone) {
        return new Event.Lost(gone.message());
      } else if (signal instanceof Message.Part part && byName.containsKey(part.worker())) {
        Link link = byName.get(part.worker());
        Optional<byte[]> report = link.assembly.add(part);
        if (report.isPresent()) {
          link.unanswered = List.of();
          return new Event.Reported(link.index, codec.decode(report.get(), Report.class));
        }
      }
    }
  }

  @Override
  public void close() {
    system.terminate();
  }

  /** The conversation with one worker. */
  private static final class Link {
    final int index;
    final Membership.Joined peer;
    final Assembly assembly = new Assembly();
    long sequence;
    List<Message.Part> unanswered = List.of();

    Link(int index, Membership.Joined peer) {
      this.index = index;
      this.peer = peer;
    }

    void transmit() {
      unanswered.forEach(peer.actor()::tell);
    }
  }
}
