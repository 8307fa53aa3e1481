package fathom.coordinator.cluster;

import fathom.transport.pekko.ActorInput;
import fathom.transport.pekko.ControlMessage;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.UniqueAddress;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Down;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.cluster.typed.Subscribe;

/**
 * The coordinator's actor. It starts the cluster, says which workers have joined and which are
 * gone, and passes their messages on.
 *
 * <p>A suspicion of the failure detector may be false: it may come by gossip from a member that is
 * itself short of CPU, or follow a pause of the whole cluster, as by Ctrl-Z. So the coordinator
 * probes a suspected member itself, and downs it only if it then stays silent for as long again.
 */
final class Membership {
  private static final int PROBES = 10;

  private final ActorContext<ActorInput> context;
  private final TimerScheduler<ActorInput> timers;
  private final Duration suspectAfter;
  private final Consumer<ActorInput> out;
  private final Map<UniqueAddress, Joined> workers = new HashMap<>();
  private final Set<UniqueAddress> members = new HashSet<>();

  /**
   * Nodes whose workers were removed. Each is downed only once it is suspected. A node that is
   * downed sooner would block its address until then, whereas a new worker at the address of a live
   * member replaces it at once.
   */
  private final Set<UniqueAddress> evicted = new HashSet<>();

  /** How many probes in a row each suspected member has not answered. */
  private final Map<UniqueAddress, Integer> unanswered = new HashMap<>();

  /** A worker has said hello, and the failure detector watches it. */
  record Joined(String worker, UniqueAddress node, ActorRef<ActorInput> actor, String exchange)
      implements ActorInput {}

  /** A worker will not answer any more. */
  record Gone(String worker, String message) implements ActorInput {}

  /** A node's worker was removed, without the failure detector. */
  record Evict(UniqueAddress node) implements ActorInput {}

  private record Changed(ClusterEvent.ClusterDomainEvent event) implements ActorInput {}

  private record ProbeDue(UniqueAddress node) implements ActorInput {}

  private Membership(
      ActorContext<ActorInput> context,
      TimerScheduler<ActorInput> timers,
      Duration suspectAfter,
      Consumer<ActorInput> out) {
    this.context = context;
    this.timers = timers;
    this.suspectAfter = suspectAfter;
    this.out = out;
  }

  /**
   * Makes the actor. It passes to {@code out} each {@link Joined}, {@link Gone} and what workers
   * send.
   */
  static Behavior<ActorInput> create(Duration suspectAfter, Consumer<ActorInput> out) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> new Membership(context, timers, suspectAfter, out).start()));
  }

  private Behavior<ActorInput> start() {
    Cluster cluster = Cluster.get(context.getSystem());
    var events = ClusterEvent.ClusterDomainEvent.class;
    cluster
        .subscriptions()
        .tell(Subscribe.create(context.messageAdapter(events, Changed::new), events));
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    return Behaviors.receiveMessage(
        input -> {
          accept(input);
          return Behaviors.same();
        });
  }

  private void accept(ActorInput input) {
    if (input instanceof ControlMessage.Hello hello) {
      onHello(hello);
    } else if (input instanceof Changed changed) {
      onClusterEvent(changed.event());
    } else if (input instanceof ProbeDue due) {
      probe(due.node());
    } else if (input instanceof Evict evict) {
      if (workers.remove(evict.node()) != null) {
        evicted.add(evict.node());
      }
    } else {
      out.accept(input);
    }
  }

  /** A worker says hello until it is welcomed, so one that is not a member yet can wait. */
  private void onHello(ControlMessage.Hello hello) {
    ActorRef<ActorInput> actor =
        ActorRefResolver.get(context.getSystem()).resolveActorRef(hello.actor());
    var node = new UniqueAddress(actor.path().address(), hello.uid());
    if (members.contains(node) && !evicted.contains(node)) {
      unanswered.remove(node);
      actor.tell(new ControlMessage.Welcome());
      var joined = new Joined(hello.worker(), node, actor, hello.exchange());
      if (workers.putIfAbsent(node, joined) == null) {
        out.accept(joined);
      }
    }
  }

  private void onClusterEvent(ClusterEvent.ClusterDomainEvent event) {
    if (event instanceof ClusterEvent.UnreachableMember unreachable) {
      UniqueAddress node = unreachable.member().uniqueAddress();
      timers.startTimerWithFixedDelay(node, new ProbeDue(node), suspectAfter.dividedBy(PROBES));
    } else if (event instanceof ClusterEvent.ReachableMember reachable) {
      stopProbing(reachable.member().uniqueAddress());
    } else if (event instanceof ClusterEvent.MemberEvent change) {
      MemberStatus status = change.member().status();
      if (status.equals(MemberStatus.down()) || status.equals(MemberStatus.removed())) {
        forget(change.member().uniqueAddress(), "has left the cluster");
      } else {
        members.add(change.member().uniqueAddress());
      }
    }
  }

  private void probe(UniqueAddress node) {
    Joined worker = workers.get(node);
    if (evicted.contains(node) || unanswered.merge(node, 1, Integer::sum) > PROBES) {
      down(node);
    } else if (worker != null) {
      worker.actor().tell(new ControlMessage.Probe());
    }
  }

  private void stopProbing(UniqueAddress node) {
    timers.cancel(node);
    unanswered.remove(node);
  }

  private void down(UniqueAddress node) {
    // Pekko downs by address, and that of a former member may be a new worker's by now.
    if (members.contains(node)) {
      Cluster.get(context.getSystem()).manager().tell(new Down(node.address()));
    }
    forget(node, "has stopped answering");
  }

  private void forget(UniqueAddress node, String how) {
    stopProbing(node);
    members.remove(node);
    evicted.remove(node);
    Joined worker = workers.remove(node);
    if (worker != null) {
      out.accept(new Gone(worker.worker(), worker.worker() + " " + how));
    }
  }
}
