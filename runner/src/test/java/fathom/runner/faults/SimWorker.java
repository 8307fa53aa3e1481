package fathom.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.FaultKind;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.WorkerFault;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** A real {@link Worker} on a simulated machine and network. */
final class SimWorker implements Exchange {
  private static final long PEER_PATIENCE_MILLIS = 30_000;

  /** The graphs are too small to spill, so nothing is written. */
  private static final Worker.Options OPTIONS =
      new Worker.Options(Path.of("target", "simulation"), 1, 64 << 20, 1 << 20, false);

  final String name;
  String sideKey;
  boolean isSide;
  boolean isDead;
  boolean isGivenUp;
  long stalledUntilMillis;
  long cutOffUntilMillis;

  private final FaultSimulation world;
  private final SimClock clock;
  private final Worker worker;
  private final Queue<Runnable> background = new ArrayDeque<>();

  /** Each coordinator's latest command, until it is carried out. */
  private final Map<SimCoordinator, Task> tasks = new LinkedHashMap<>();

  /** How many letters of each round have come, and are not yet read. */
  private final Map<Integer, Long> letters = new HashMap<>();

  /** The states that answers and loans have brought, and that no command has yet taken. */
  private final Map<PeerMessage.Kind, Long> arrived = new EnumMap<>(PeerMessage.Kind.class);

  private SimJob loaded;
  private Peers peers;
  private int index;

  private record Task(Command command, Consumer<Report> answer, long sinceMillis) {}

  SimWorker(String name, FaultSimulation world) {
    this.name = name;
    this.world = world;
    clock = world.clock;
    worker =
        new Worker(
            OPTIONS,
            this,
            (job, printer) -> world.jobOf(job).graph,
            id -> new SimStore(id, world.job(id).files, world::mayFailStore, this::inBackground));
  }

  private void inBackground(Runnable task) {
    background.add(task);
    clock.after(clock.random.nextInt(200), () -> whenAwake(this::catchUp));
  }

  private void catchUp() {
    while (!background.isEmpty()) {
      background.remove().run();
    }
  }

  private void whenAwake(Runnable action) {
    if (clock.millis() < stalledUntilMillis) {
      clock.after(stalledUntilMillis - clock.millis(), () -> whenAwake(action));
    } else if (!isDead) {
      action.run();
    }
  }

  /** Runs an action once this machine can send and receive. */
  void whenReachable(Runnable action) {
    if (clock.millis() < cutOffUntilMillis) {
      clock.after(cutOffUntilMillis - clock.millis(), () -> whenReachable(action));
    } else {
      whenAwake(action);
    }
  }

  void take(SimCoordinator from, Command command, Consumer<Report> answer) {
    worker.supersede(command.epoch());
    var task = new Task(command, answer, clock.millis());
    tasks.put(from, task);
    clock.soon(() -> whenAwake(() -> work(from, task)));
  }

  private void work(SimCoordinator from, Task task) {
    if (tasks.get(from) != task) {
      return;
    }
    Command command = task.command();
    if (wouldWait(command)) {
      long waitedMillis = clock.millis() - task.sinceMillis();
      if (waitedMillis > PEER_PATIENCE_MILLIS) {
        losePeer();
      }
      clock.after(1 + waitedMillis / 4, () -> whenAwake(() -> work(from, task)));
      return;
    }
    boolean waitsForFiles =
        command instanceof Command.Sync sync
            ? sync.waitMillis() > 0
            : command instanceof Command.Save
                || command instanceof Command.Load
                || command instanceof Command.Finish;
    if (waitsForFiles) {
      catchUp();
    }
    Report report = worker.handle(command);
    Object what =
        command instanceof Command.Superstep step && step.task() != null ? step.task() : command;
    world.note(name + " " + what.getClass().getSimpleName() + " " + command.epoch());
    keepJobsApart(command, report);
    account(command, report);
    if (report instanceof Report.Failed failed) {
      // A recovery would hide these.
      assertThat(failed.kind()).as(failed.message()).isNotIn(FaultKind.FATAL, FaultKind.MACHINE);
    }
    task.answer().accept(report);
  }

  private void keepJobsApart(Command command, Report report) {
    if (command instanceof Command.Load load && !(report instanceof Report.Stale)) {
      SimJob job = world.jobOf(load.job());
      assertThat(loaded).as("the job that %s has not dropped", name).isIn(null, job);
      assertThat(world.epochs.computeIfAbsent(load.epoch(), epoch -> job)).isSameAs(job);
      assertThat(isSide && load.shards().workers() > 1).as("a side process with peers").isFalse();
      loaded = job;
    } else if (command instanceof Command.Finish && report instanceof Report.Done) {
      loaded = null;
    }
  }

  /** Keeps count of what a command has taken, and of the answers that a worker gave itself. */
  private void account(Command command, Report report) {
    if (command instanceof Command.Load load && report instanceof Report.Loaded) {
      index = load.worker();
    } else if (command instanceof Command.Superstep step
        && report instanceof Report.SuperstepDone) {
      // The next look numbers its rounds from 1 again.
      letters.remove(step.round() - 1);
    } else if (report instanceof Report.Deduplicated settled
        && settled.freshBySender().length > 0) {
      arrived.merge(PeerMessage.Kind.ANSWER, settled.freshBySender()[index], Long::sum);
    } else if (report instanceof Report.Promoted) {
      arrived.remove(PeerMessage.Kind.ANSWER);
    } else if (report instanceof Report.Expanded) {
      arrived.remove(PeerMessage.Kind.STOLEN_WORK);
    } else if (report instanceof Report.Restored restored) {
      if (restored.retained() > 0) {
        world.note(name + " keeps states again");
      }
      if (restored.keptStates() > 0) {
        world.note(
            name + (restored.keptStates() < restored.distinct() ? " gains shards" : " stays"));
      }
    }
  }

  /** One thread cannot wait for states, so such a command is put off until they are there. */
  private boolean wouldWait(Command command) {
    if (command instanceof Command.Advance advance) {
      return wouldWait(advance.deduplicate());
    }
    if (lacksParcels(command)) {
      return worker.handle(new Command.Drain(command.epoch(), 0)) instanceof Report.Drained;
    }
    long expected =
        command instanceof Command.Deduplicate settle
            ? settle.expected()
            : command instanceof Command.Drain drain ? drain.expected() : 0;
    return expected > 0
        && worker.handle(new Command.Drain(command.epoch(), 0)) instanceof Report.Drained drained
        && drained.received() < expected;
  }

  private boolean lacksParcels(Command command) {
    if (command instanceof Command.Superstep step) {
      return letters.getOrDefault(step.round() - 1, 0L) < step.expected();
    } else if (command instanceof Command.PromoteRetained adopt) {
      return arrived.getOrDefault(PeerMessage.Kind.ANSWER, 0L) < adopt.expected();
    }
    return command instanceof Command.Expand expand
        && arrived.getOrDefault(PeerMessage.Kind.STOLEN_WORK, 0L) < expand.stolen();
  }

  /** A worker that crashed in a search still has that search's real thread for its clock. */
  void shutDown() {
    catchUp();
    worker.close();
  }

  /** A connection of the exchange breaks. */
  void losePeer() {
    if (peers != null) {
      peers.failures().raise(new WorkerFault(FaultKind.PEER, "lost a connection"));
    }
  }

  @Override
  public String address() {
    return name;
  }

  @Override
  public Links join(Peers joined) {
    peers = joined;
    letters.clear();
    arrived.clear();
    return new Links() {
      @Override
      public void send(int receiver, PeerMessage parcel) {
        var records = new FingerprintRecords(parcel.records().width());
        records.addAll(parcel.records().data(), 0, parcel.records().size());
        var copy =
            new PeerMessage(parcel.kind(), parcel.depth(), records, parcel.block(), parcel.place());
        SimWorker to = world.workers.get(joined.addresses().get(receiver));
        clock.soon(() -> whenReachable(() -> to.whenReachable(() -> to.receive(joined, copy))));
      }

      @Override
      public void flush() {}

      @Override
      public long sentBytes() {
        return 0;
      }

      @Override
      public void close() {
        peers = null;
      }
    };
  }

  private void receive(Peers sender, PeerMessage parcel) {
    if (peers != null && peers.deliver(sender.epoch(), parcel)) {
      arrived.merge(parcel.kind(), (long) parcel.states(), Long::sum);
      if (parcel.kind() == PeerMessage.Kind.SUPERSTEP) {
        letters.merge(parcel.depth(), 1L, Long::sum);
      }
    }
  }

  @Override
  public void close() {}
}
