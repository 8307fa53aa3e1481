package fathom.runner.faults;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.Lifecycle;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Job;
import fathom.transport.pekko.ControlMessage;
import fathom.transport.pekko.MessageAssembler;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** A real {@link Lifecycle} in a simulated coordinator. */
final class SimCoordinator {
  private static final long TICK_MILLIS = 100;

  boolean isDead;

  private final String name;
  private final FaultSimulation world;
  private final SimClock clock;
  private final Lifecycle lifecycle;
  private final Map<String, Link> links = new HashMap<>();
  private final Queue<JobEvent> inbox = new ArrayDeque<>();
  private boolean isBusy;

  /** Ends a coordinator in the middle of a step. */
  private static final class Crash extends Error {
    private static final long serialVersionUID = 1;
  }

  /** Both ends of the conversation with one worker. */
  private static final class Link {
    final MessageAssembler commands = new MessageAssembler();
    final MessageAssembler reports = new MessageAssembler();
    long sequence;
  }

  SimCoordinator(String name, Job job, RunPolicy policy, FaultSimulation world) {
    this.name = name;
    this.world = world;
    clock = world.clock;
    var store = new SimStore(world.files, this::mayFailInStore, Runnable::run);
    lifecycle = new Lifecycle(policy, new Journal(store, job, () -> name), 1, clock::nanos);
    clock.after(1, this::tick);
  }

  private void mayFailInStore() throws IOException {
    world.mayFailStore();
    if (world.spendsFault(150)) {
      world.note(name + " fails in the store");
      if (clock.oneIn(2)) {
        throw new Crash();
      }
      sleep();
    }
  }

  /** Stalls between two steps. */
  void stall() {
    if (!isBusy) {
      isBusy = true;
      sleep();
      isBusy = false;
    }
  }

  /** The world goes on meanwhile, and may start another coordinator. */
  private void sleep() {
    long untilMillis = clock.millis() + clock.random.nextInt(3000);
    clock.after(clock.random.nextInt(1000), world::startLeader);
    clock.runUntil(() -> clock.millis() >= untilMillis || world.isOver());
  }

  private void tick() {
    if (!isDead) {
      clock.after(TICK_MILLIS, this::tick);
      post(new JobEvent.Tick());
    }
  }

  void post(JobEvent event) {
    inbox.add(event);
    if (isBusy) {
      return;
    }
    isBusy = true;
    try {
      while (!isDead && !inbox.isEmpty()) {
        lifecycle.accept(inbox.remove()).forEach(this::send);
        if (lifecycle.result() != null && !isDead) {
          isDead = true;
          world.ended(lifecycle.result());
        }
      }
    } catch (Crash crash) {
      isDead = true;
    }
    isBusy = false;
  }

  private void send(AddressedCommand order) {
    SimWorker worker = world.workers.get(order.worker());
    Link link = links.computeIfAbsent(order.worker(), unused -> new Link());
    var part = new ControlMessage.Part(worker.name, ++link.sequence, 0, 1, new byte[0]);
    Consumer<JobEvent> back = event -> carry(worker, part, link.reports, () -> hear(event));
    carry(
        worker,
        part,
        link.commands,
        () ->
            worker.take(
                this,
                order.command(),
                report -> back.accept(new JobEvent.Reported(worker.name, report))));
  }

  /** Sends a message, perhaps several times, through the real guard against repeats. */
  private void carry(
      SimWorker worker, ControlMessage.Part part, MessageAssembler assembly, Runnable arrival) {
    do {
      clock.soon(
          () -> worker.whenReachable(() -> assembly.add(part).ifPresent(b -> arrival.run())));
    } while (clock.oneIn(8));
  }

  private void hear(JobEvent event) {
    post(event);
    world.mayMisbehave();
  }
}
