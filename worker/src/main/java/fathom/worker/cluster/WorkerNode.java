package fathom.worker.cluster;

import fathom.protocol.Command;
import fathom.protocol.Report;
import fathom.protocol.wire.Assembly;
import fathom.protocol.wire.Codec;
import fathom.protocol.wire.Message;
import fathom.protocol.wire.Node;
import fathom.protocol.wire.Signal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;

/**
 * A worker's end of the control channel. Commands run on the thread that calls {@link #serve}, so
 * the actor system stays free to answer heartbeats.
 */
public final class WorkerNode implements AutoCloseable {
  private static final long HELLO_INTERVAL_MILLIS = 1000;

  /** The coordinator has one command under way for this worker, which bounds the queue. */
  private final BlockingQueue<byte[]> commands = new LinkedBlockingQueue<>();

  private final Assembly assembly = new Assembly();
  private final Codec codec = new Codec();
  private final String name;
  private final ActorSystem<Signal> system;
  private volatile Runnable sayHello = () -> {};
  private volatile Runnable repeatReport = () -> {};
  private volatile long answered;

  public WorkerNode(String name, String host, Duration patience) {
    this.name = name;
    system =
        Node.start(
            Behaviors.receive(Signal.class)
                .onMessage(Message.Part.class, this::onPart)
                .onMessage(Message.Probe.class, probe -> onProbe())
                .build(),
            host,
            patience);
  }

  /**
   * Joins a coordinator and answers its commands, each once, until the thread is interrupted.
   *
   * @param contact the coordinator's actor, in Pekko's serialization format
   * @param exchange where this worker takes states, as {@code host:port}
   */
  public void serve(String contact, String exchange, Function<Command, Report> worker)
      throws InterruptedException {
    var resolver = ActorRefResolver.get(system);
    ActorRef<Signal> coordinator = resolver.resolveActorRef(contact);
    Cluster.get(system).manager().tell(Join.create(coordinator.path().address()));
    var hello = new Message.Hello(name, resolver.toSerializationFormat(system), exchange);
    sayHello = () -> coordinator.tell(hello);
    byte[] command = null;
    while (command == null) {
      sayHello.run();
      command = commands.poll(HELLO_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }
    for (long sequence = 1; ; sequence++) {
      Report report = worker.apply(codec.decode(command, Command.class));
      List<Message.Part> parts = codec.encode(name, sequence, report);
      repeatReport = () -> parts.forEach(coordinator::tell);
      answered = sequence;
      repeatReport.run();
      command = commands.take();
    }
  }

  private Behavior<Signal> onProbe() {
    sayHello.run();
    return Behaviors.same();
  }

  private Behavior<Signal> onPart(Message.Part part) {
    if (part.sequence() == answered && part.index() == 0) {
      // The coordinator repeats a command whose report it has not seen.
      repeatReport.run();
    }
    assembly.add(part).ifPresent(commands::add);
    return Behaviors.same();
  }

  @Override
  public void close() {
    system.terminate();
  }
}
