package fathom.runner.faults;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.Lifecycle;
import fathom.coordinator.recovery.journal.Journal;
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

  final SimJob job;
  boolean isDead;

  private final String name;
  private final FaultSimulation world;
  private final SimClock clock;
  private final Lifecycle lifecycle;

  /** Null for a job that has every worker. */
  private final SimScheduler scheduler;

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

  SimCoordinator(String name, SimJob job, SimScheduler scheduler, FaultSimulation world) {
    this.job = job;
    this.scheduler = scheduler;
    this.name = name;
    this.world = world;
    clock = world.clock;
    var store = new SimStore(job.id, job.files, this::mayFailInStore, this::inBackground);
    var journal = new Journal(store, job.job, () -> name);
    if (scheduler != null) {
      journal.shareEpochs(scheduler.epochs);
    }
    long leastEpoch = scheduler == null ? 1 : scheduler.epochs.least();
    lifecycle = new Lifecycle(job.policy, journal, leastEpoch, clock::nanos);
    clock.after(1, this::tick);
  }

  /** Old checkpoints are deleted late, while the job goes on. */
  private void inBackground(Runnable task) {
    clock.after(
        clock.random.nextInt(1500),
        () -> {
          try {
            if (!isDead) {
              task.run();
            }
          } catch (Crash crash) {
            isDead = true;
          }
        });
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
    clock.after(clock.random.nextInt(1000), world::replaceLeader);
    clock.runUntil(() -> clock.millis() >= untilMillis || world.isOver());
  }

  private void tick() {
    if (!isDead) {
      clock.after(TICK_MILLIS, this::tick);
      post(new JobEvent.Tick());
    }
  }

  boolean isHung() {
    return !isBusy && lifecycle.isHung();
  }

  /** The event waits a moment, as it would for the job's own thread. */
  void postLater(JobEvent event) {
    inbox.add(event);
    clock.after(clock.random.nextInt(3), this::drain);
  }

  void post(JobEvent event) {
    inbox.add(event);
    drain();
  }

  private void drain() {
    if (isBusy) {
      return;
    }
    isBusy = true;
    try {
      while (!isDead && !inbox.isEmpty()) {
        JobEvent event = inbox.remove();
        if (scheduler != null) {
          scheduler.delivers(job, event);
        }
        lifecycle.accept(event).forEach(this::send);
        if (lifecycle.result() != null && !isDead) {
          isDead = true;
          world.note(job.id + " has the verdict " + lifecycle.result().verdict().name());
          job.ended(lifecycle.result());
        }
      }
    } catch (Crash crash) {
      isDead = true;
    }
    isBusy = false;
  }

  private void send(AddressedCommand order) {
    if (scheduler != null && !scheduler.permits(job, order)) {
      return;
    }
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
    if (scheduler != null) {
      scheduler.post(event);
    } else {
      post(event);
    }
    world.mayMisbehave(this);
  }
}
