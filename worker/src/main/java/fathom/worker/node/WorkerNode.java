package fathom.worker.node;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorInput;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.pekko.ControlCodec;
import fathom.transport.pekko.ControlMessage;
import fathom.transport.pekko.MessageAssembler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.jspecify.annotations.Nullable;

/**
 * A worker's end of the control channel. Commands run on the thread that calls {@link #serve}, so
 * the actor system stays free to answer heartbeats.
 */
public final class WorkerNode implements AutoCloseable {
  private static final long HELLO_INTERVAL_MILLIS = 500;

  /** Holds at most one command, since a later one takes the place of any that has not begun. */
  private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();

  private final MessageAssembler assembler = new MessageAssembler();
  private final ControlCodec codec = new ControlCodec();
  private final String name;
  private final ActorSystem<ActorInput> system;
  private volatile @Nullable Service service;
  private volatile List<ControlMessage.Part> lastReport = List.of();
  private volatile boolean isWelcome;

  private record Task(long sequence, Command command) {}

  private record Service(
      ActorRef<ActorInput> coordinator, ControlMessage.Hello hello, LongConsumer onEpoch) {}

  public WorkerNode(String name, Endpoint endpoint, Duration suspectAfter) throws IOException {
    this.name = name;
    system = ActorSystems.start(Behaviors.receiveMessage(this::receive), endpoint, suspectAfter);
  }

  /**
   * Joins a coordinator and answers its commands, each at most once. It returns when the node has
   * ended, as it does once the coordinator has downed it.
   *
   * @param contact the coordinator's actor, in Pekko's serialization format
   * @param exchange where this worker takes states, as {@code host:port}
   * @param onEpoch is told each command's epoch as it arrives, while another may still be running
   */
  public void serve(
      String contact, String exchange, Function<Command, Report> worker, LongConsumer onEpoch)
      throws InterruptedException {
    var resolver = ActorRefResolver.get(system);
    ActorRef<ActorInput> coordinator = resolver.resolveActorRef(contact);
    Cluster cluster = Cluster.get(system);
    long uid = cluster.selfMember().uniqueAddress().longUid();
    var hello =
        new ControlMessage.Hello(name, resolver.toSerializationFormat(system), uid, exchange);
    service = new Service(coordinator, hello, onEpoch);
    cluster.manager().tell(Join.create(coordinator.path().address()));
    while (!system.whenTerminated().isCompleted()) {
      if (!isWelcome) {
        coordinator.tell(hello);
      }
      Task task = tasks.poll(HELLO_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
      if (task != null) {
        lastReport = codec.encode(name, task.sequence(), worker.apply(task.command()));
        lastReport.forEach(coordinator::tell);
      }
    }
  }

  /** Asks to hand this worker's shards over. Returns false if it has never had any. */
  public boolean askToLeave() {
    Service current = service;
    if (current == null || !isWelcome) {
      return false;
    }
    current.coordinator().tell(new ControlMessage.Leave(name));
    return true;
  }

  private Behavior<ActorInput> receive(ActorInput input) {
    Service current = service;
    if (current == null) {
      return Behaviors.same();
    }
    if (input instanceof ControlMessage.Part part && part.worker().equals(name)) {
      onPart(part, current);
    } else if (input instanceof ControlMessage.Probe) {
      current.coordinator().tell(current.hello());
    } else if (input instanceof ControlMessage.Welcome) {
      isWelcome = true;
    }
    return Behaviors.same();
  }

  private void onPart(ControlMessage.Part part, Service current) {
    List<ControlMessage.Part> report = lastReport;
    if (part.index() == 0 && !report.isEmpty() && report.get(0).sequence() == part.sequence()) {
      // The coordinator resends a command whose report it has not seen.
      report.forEach(current.coordinator()::tell);
    }
    Optional<byte[]> whole = assembler.add(part);
    if (whole.isPresent()) {
      Command command = codec.decode(whole.get(), Command.class);
      tasks.clear();
      current.onEpoch().accept(command.epoch());
      tasks.add(new Task(part.sequence(), command));
    }
  }

  @Override
  public void close() {
    system.terminate();
  }
}
