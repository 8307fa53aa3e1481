package fathom.runner.faults;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.recovery.journal.EpochNumbers;
import fathom.coordinator.sharing.ClusterScheduler;
import fathom.coordinator.sharing.JobDemand;
import fathom.coordinator.sharing.SchedulerAction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A real {@link ClusterScheduler}, between the simulated workers and the jobs that share them. */
final class SimScheduler {
  private static final long TICK_MILLIS = 250;

  final EpochNumbers epochs;
  boolean isDead;

  private final FaultSimulation world;
  private final SimClock clock;
  private final ClusterScheduler scheduler;
  private final Map<String, SimCoordinator> running = new LinkedHashMap<>();

  SimScheduler(FaultSimulation world) {
    this.world = world;
    clock = world.clock;
    epochs = new EpochNumbers(1 + 10 * clock.millis());
    // By a fast clock, these short jobs prove large, and slow workers are dismissed.
    int speed = 1 << clock.random.nextInt(4);
    scheduler = new ClusterScheduler(() -> speed * clock.nanos());
    clock.after(1, this::tick);
  }

  /** A job that has stopped or failed is resumed, as its user would. */
  private void tick() {
    if (isDead) {
      return;
    }
    clock.after(TICK_MILLIS, this::tick);
    for (SimJob job : world.jobs) {
      SimCoordinator leader = running.get(job.id);
      if (leader != null && leader.isDead) {
        running.remove(job.id);
        scheduler.remove(job.id, false);
      } else if (job.result == null && clock.millis() >= job.submittedMillis) {
        scheduler.add(demandOf(job));
        scheduler.setHung(job.id, leader != null && leader.isHung());
        job.isLarge |= scheduler.isLarge(job.id);
      }
    }
    act();
  }

  private JobDemand demandOf(SimJob job) {
    return new JobDemand(
        job.id,
        job.owner,
        job.priority,
        job.submittedMillis,
        job.policy.minWorkers(),
        job.maxWorkers,
        job.isLarge);
  }

  /** Takes an event of the workers. */
  void post(JobEvent event) {
    if (isDead) {
      return;
    } else if (event instanceof JobEvent.Joined joined) {
      SimWorker worker = world.workers.get(joined.worker());
      scheduler.join(joined, worker.sideKey, worker.isSide);
    } else {
      scheduler.accept(event);
    }
    act();
  }

  private void act() {
    for (SchedulerAction action : scheduler.actions()) {
      if (action instanceof SchedulerAction.Start start) {
        running.put(start.job(), world.startLeader(world.job(start.job()), this));
      } else if (action instanceof SchedulerAction.Tell tell) {
        if (tell.event() instanceof JobEvent.Leaving leaving) {
          world.note(tell.job() + " is to give up " + leaving.worker());
        }
        running.get(tell.job()).postLater(tell.event());
      } else if (action instanceof SchedulerAction.Dismiss dismissal) {
        world.restart(world.workers.get(dismissal.worker()));
      } else if (action instanceof SchedulerAction.OpenSide side) {
        world.openSide(world.workers.get(side.worker()));
      }
    }
  }

  void delivers(SimJob job, JobEvent event) {
    scheduler.delivers(job.id, event);
  }

  boolean permits(SimJob job, AddressedCommand command) {
    return !isDead && scheduler.permits(job.id, command);
  }

  List<SimCoordinator> leaders() {
    return List.copyOf(running.values());
  }
}
