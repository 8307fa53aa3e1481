package fathom.coordinator.cluster;

import fathom.protocol.wire.Message;
import fathom.protocol.wire.Signal;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Down;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.cluster.typed.Subscribe;

/**
 * The coordinator's actor. It founds the cluster, says which workers have joined and which are
 * gone, and passes their reports on.
 *
 * <p>A suspicion is only hearsay: it may come by gossip from a member that is itself short of CPU,
 * or follow a pause of the whole cluster, as by Ctrl-Z. So the coordinator probes a suspect itself,
 * and downs it only if it then stays silent for as long again.
 */
final class Membership {
  private static final int PROBES = 10;

  private final ActorContext<Signal> context;
  private final TimerScheduler<Signal> timers;
  private final Duration patience;
  private final Consumer<Signal> out;
  private final Map<Address, Joined> workers = new HashMap<>();
  private final Set<Address> members = new HashSet<>();

  /** How many probes in a row each suspect has not answered. */
  private final Map<Address, Integer> unanswered = new HashMap<>();

  /** A worker has said hello, and the failure detector watches it. */
  record Joined(String worker, ActorRef<Signal> actor, String exchange) implements Signal {}

  /** A worker will not answer any more. */
  record Gone(String message) implements Signal {}

  private record Changed(ClusterEvent.ClusterDomainEvent event) implements Signal {}

  private record ProbeDue(Address address) implements Signal {}

  private Membership(
      ActorContext<Signal> context,
      TimerScheduler<Signal> timers,
      Duration patience,
      Consumer<Signal> out) {
    this.context = context;
    this.timers = timers;
    this.patience = patience;
    this.out = out;
  }

  /** Makes the actor. It gives out {@link Joined}, {@link Gone} and the parts of reports. */
  static Behavior<Signal> create(Duration patience, Consumer<Signal> out) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(timers -> new Membership(context, timers, patience, out).found()));
  }

  private Behavior<Signal> found() {
    Cluster cluster = Cluster.get(context.getSystem());
    var events = ClusterEvent.ClusterDomainEvent.class;
    cluster
        .subscriptions()
        .tell(Subscribe.create(context.messageAdapter(events, Changed::new), events));
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    return Behaviors.receiveMessage(
        signal -> {
          accept(signal);
          return Behaviors.same();
        });
  }

  private void accept(Signal signal) {
    if (signal instanceof Message.Hello hello) {
      greet(hello);
    } else if (signal instanceof Changed changed) {
      observe(changed.event());
    } else if (signal instanceof ProbeDue due) {
      probe(due.address());
    } else {
      out.accept(signal);
    }
  }

  private void greet(Message.Hello hello) {
    ActorRef<Signal> actor =
        ActorRefResolver.get(context.getSystem()).resolveActorRef(hello.actor());
    var joined = new Joined(hello.worker(), actor, hello.exchange());
    Address address = actor.path().address();
    unanswered.remove(address);
    if (workers.putIfAbsent(address, joined) == null && members.contains(address)) {
      out.accept(joined);
    }
  }

  private void observe(ClusterEvent.ClusterDomainEvent event) {
    if (event instanceof ClusterEvent.UnreachableMember unreachable) {
      Address address = unreachable.member().address();
      timers.startTimerWithFixedDelay(address, new ProbeDue(address), patience.dividedBy(PROBES));
    } else if (event instanceof ClusterEvent.ReachableMember reachable) {
      stopProbing(reachable.member().address());
    } else if (event instanceof ClusterEvent.MemberEvent change) {
      Address address = change.member().address();
      if (change.member().status().equals(MemberStatus.removed())) {
        members.remove(address);
        lose(address, "has left the cluster");
      } else if (members.add(address) && workers.containsKey(address)) {
        out.accept(workers.get(address));
      }
    }
  }

  private void probe(Address address) {
    Joined worker = workers.get(address);
    if (unanswered.merge(address, 1, Integer::sum) > PROBES) {
      Cluster.get(context.getSystem()).manager().tell(new Down(address));
      lose(address, "has stopped answering");
    } else if (worker != null) {
      worker.actor().tell(new Message.Probe());
    }
  }

  private void stopProbing(Address address) {
    timers.cancel(address);
    unanswered.remove(address);
  }

  private void lose(Address address, String how) {
    stopProbing(address);
    Joined worker = workers.remove(address);
    if (worker != null) {
      out.accept(new Gone(worker.worker() + " " + how));
    }
  }
}
