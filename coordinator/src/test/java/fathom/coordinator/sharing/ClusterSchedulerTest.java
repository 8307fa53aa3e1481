package fathom.coordinator.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.model.Coverage;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SerialSearch;
import fathom.model.Trace;
import fathom.protocol.FaultKind;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The scheduler's decisions, with jobs that load on each worker and give it up when asked. */
class ClusterSchedulerTest {
  private static final WorkerStatus LOADED = WorkerStatus.of(1);
  private static final WorkerStatus FINISHED = WorkerStatus.of(2);

  private long nowNanos;
  private final ClusterScheduler scheduler = new ClusterScheduler(() -> nowNanos);
  private final List<SchedulerAction> actions = new ArrayList<>();
  private final Set<String> hung = new HashSet<>();
  private final Set<String> unstarted = new HashSet<>();
  private final Set<String> serial = new HashSet<>();
  private boolean sidesCanJoin = true;
  private int submitted;

  @Test
  void aHundredSmallJobsTellALargeOneNothing() {
    addWorkers(3, true);
    submit("long", "ann", 0, true);
    actions.clear();

    for (int i = 0; i < 100; i++) {
      submit("small" + i, "bob", i % 3, false);
    }
    for (int round = 0; scheduler.jobs().size() > 1 && round < 100; round++) {
      for (String job : scheduler.jobs()) {
        if (!job.equals("long") && !workersOf(job).isEmpty()) {
          assertThat(workersOf(job)).singleElement().asString().endsWith("-side");
          end(job);
        }
      }
    }

    assertThat(scheduler.jobs()).containsExactly("long");
    assertThat(eventsOf("long")).isEmpty();
  }

  @Test
  void aJobTakesItsShareOnceItHasProvedLargeAndGivesItBackAtItsEnd() {
    addWorkers(4, true);
    submit("first", "ann", 0, true);
    submit("second", "bob", 0, false);
    search("second", 9);
    assertThat(workersOf("second")).containsExactly("w0-side");

    search("second", 1);
    assertThat(workersOf("first")).containsExactly("w0", "w1");
    assertThat(workersOf("second")).containsExactly("w2", "w3");
    assertThat(actions).noneMatch(SchedulerAction.Dismiss.class::isInstance);

    end("second");
    assertThat(workersOf("first")).hasSize(4);
  }

  @Test
  void aHigherPriorityTakesAllThatItCanUse() {
    addWorkers(3, true);
    submit("low", "ann", 0, true);
    scheduler.add(new JobDemand("capped", "ann", 1, 9, 1, 2, true));
    settle();
    assertThat(workersOf("low")).hasSize(1);

    submit("high", "bob", 2, true);
    assertThat(workersOf("high")).hasSize(3);
    assertThat(List.of(placeOf("capped"), placeOf("low"))).containsExactly(1, 2);
  }

  @Test
  void ownersTakeTurnsAtASideProcess() {
    addWorkers(1, true);
    submit("long", "ann", 0, true);
    List.of("b1", "b2", "b3").forEach(job -> submit(job, "bob", 0, false));
    submit("c1", "cy", 0, false);
    assertThat(List.of(placeOf("c1"), placeOf("b2"), placeOf("b3"))).containsExactly(1, 2, 3);

    end("b1");
    assertThat(workersOf("c1")).hasSize(1);
  }

  @Test
  void aJobNeverHearsThatASideProcessIsTooSmall() {
    addWorkers(2, true);
    submit("long", "ann", 0, true);
    var full = new Problem("it is full", null, List.of(SerialSearch.NEEDS_MEMORY));
    var cutShort = new SerialSearch.Ending(List.of(), false, false, true, false, List.of());
    for (Report report :
        List.of(
            new Report.Rejected(LOADED, Outcome.UNSUPPORTED, full),
            new Report.SearchedSerially(
                LOADED, new SerialSearch.Progress(List.of(), 0, 0, Coverage.NONE, cutShort)),
            new Report.Failed(LOADED, FaultKind.FATAL, "out of memory"),
            new Report.Replayed(LOADED, Trace.outOfMemory()))) {
      submit("hog", "bob", 0, false);
      var reported = new JobEvent.Reported(workersOf("hog").get(0), report);
      scheduler.accept(reported);
      settle();

      assertThat(eventsOf("hog")).doesNotContain(reported);
      assertThat(workersOf("hog")).containsExactly("w1");
      end("hog");
    }
  }

  @Test
  void anEndlessLoopStaysAsideUntilEverySideProcessHasOne() {
    addWorkers(2, true);
    submit("long", "ann", 0, true);
    submit("loop1", "bob", 0, false);
    hang("loop1");
    pass(3600);
    submit("loop2", "bob", 0, false);
    hang("loop2");
    assertThat(workersOf("long")).hasSize(2);

    submit("small", "cy", 0, false);
    assertThat(actions).contains(new SchedulerAction.Dismiss("w0-side"));
    assertThat(workersOf("small")).containsExactly("w0-side");
  }

  @Test
  void aLargeJobThatHangsLosesOnlyTheWorkersThatAnotherIsDueAndOnlyAfterAWait() {
    addWorkers(2, false);
    submit("loop", "ann", 0, true);
    hang("loop");
    submit("other", "bob", 0, true);
    pass(90);
    assertThat(workersOf("loop")).hasSize(2);

    pass(10);
    assertThat(actions).filteredOn(SchedulerAction.Dismiss.class::isInstance).hasSize(1);
    join("w1 again", null, false);
    assertThat(workersOf("other")).containsExactly("w1 again");
    assertThat(workersOf("loop")).containsExactly("w0");
  }

  @Test
  void aSmallJobTakesOneWorkerWhereNoSideProcessComes() {
    sidesCanJoin = false;
    addWorkers(8, true);
    submit("long", "ann", 0, true);
    submit("small", "bob", 0, false);
    assertThat(placeOf("small")).isEqualTo(1);

    pass(60);
    assertThat(workersOf("small")).containsExactly("w7");
    pass(600);
    assertThat(actions).filteredOn(SchedulerAction.OpenSide.class::isInstance).hasSizeLessThan(5);
  }

  @Test
  void aWorkerGoesToNoOtherJobUntilItsOwnKnowsAndItHasDroppedThat() {
    addWorkers(1, false);
    submit("low", "ann", 0, true);
    scheduler.add(new JobDemand("high", "bob", 1, 9, 1, 1, true));
    var leaving = new JobEvent.Leaving("w0");
    assertThat(scheduler.actions()).containsExactly(new SchedulerAction.Tell("low", leaving));

    finish("low", "w0");
    pass(1);
    assertThat(workersOf("high")).isEmpty();

    scheduler.delivers("low", leaving);
    assertThat(send("low", "w0", new Command.Finish(2))).isTrue();
    assertThat(send("low", "w0", new Command.MeasureDisk(2))).isFalse();
    scheduler.accept(new JobEvent.Reported("w0", new Report.Failed(LOADED, FaultKind.PEER, "")));
    pass(4);
    assertThat(workersOf("high")).isEmpty();
    pass(1);
    assertThat(actions).contains(new SchedulerAction.Dismiss("w0"));
  }

  @Test
  void aLostWorkerIsAwaitedBeforeAnotherJobPaysForIt() {
    addWorkers(4, false);
    submit("first", "ann", 0, true);
    submit("second", "bob", 0, true);
    workersOf("second").forEach(worker -> scheduler.accept(new JobEvent.Lost(worker, "")));
    pass(9);
    assertThat(workersOf("first")).hasSize(2);

    pass(1);
    assertThat(workersOf("second")).hasSize(1);
  }

  @Test
  void aJobThatWaitsForMoreWorkersHoldsUpNoOther() {
    addWorkers(2, true);
    scheduler.add(new JobDemand("wide", "ann", 5, 0, 3, 3, false));
    unstarted.add("wide");
    settle();
    assertThat(workersOf("wide")).hasSize(2);
    submit("other", "bob", 0, true);
    assertThat(workersOf("other")).hasSize(2);
    assertThat(scheduler.assignment().queue().get("wide").note()).contains("3 workers", "has 2");
  }

  @Test
  void aLargeJobWithNothingToGoOnFromKeepsNoWorkerIdle() {
    addWorkers(2, true);
    unstarted.add("wide");
    scheduler.add(new JobDemand("wide", "ann", 5, 0, 3, 3, true));
    submit("other", "bob", 0, true);
    assertThat(workersOf("other")).isEmpty();

    scheduler.setYetToBegin("wide");
    settle();
    assertThat(workersOf("other")).hasSize(2);

    join("w2", null, false);
    assertThat(workersOf("wide")).hasSize(3);
  }

  @Test
  void aSerialSearchTakesOneWorkerAndKeepsIt() {
    addWorkers(3, false);
    serial.add("serial");
    submit("serial", "ann", 0, true);
    assertThat(workersOf("serial")).containsExactly("w0");

    submit("high", "bob", 9, true);
    assertThat(workersOf("high")).containsExactly("w1", "w2");
  }

  private void addWorkers(int count, boolean haveSides) {
    for (int i = 0; i < count; i++) {
      join("w" + i, haveSides ? "w" + i : null, false);
    }
  }

  private void join(String name, String sideKey, boolean isSide) {
    scheduler.join(new JobEvent.Joined(name, name), sideKey, isSide);
    settle();
  }

  private void submit(String job, String owner, int priority, boolean isLarge) {
    scheduler.add(new JobDemand(job, owner, priority, ++submitted, 1, 256, isLarge));
    settle();
  }

  private void search(String job, int seconds) {
    pass(seconds);
    scheduler.accept(new JobEvent.Reported(workersOf(job).get(0), new Report.Drained(LOADED, 0)));
    settle();
  }

  private void hang(String job) {
    hung.add(job);
    scheduler.setHung(job, true);
  }

  private void end(String job) {
    workersOf(job).forEach(worker -> finish(job, worker));
    scheduler.remove(job, false);
    settle();
  }

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      nowNanos += TimeUnit.SECONDS.toNanos(1);
      settle();
    }
  }

  private void settle() {
    for (var due = scheduler.actions(); !due.isEmpty(); due = scheduler.actions()) {
      actions.addAll(due);
      due.forEach(this::carryOut);
    }
  }

  private void carryOut(SchedulerAction action) {
    if (action instanceof SchedulerAction.OpenSide side && sidesCanJoin) {
      scheduler.join(new JobEvent.Joined(side.worker() + "-side", ""), side.worker(), true);
    } else if (action instanceof SchedulerAction.Tell tell && !hung.contains(tell.job())) {
      scheduler.delivers(tell.job(), tell.event());
      if (tell.event() instanceof JobEvent.Joined joined && !unstarted.contains(tell.job())) {
        send(tell.job(), joined.worker(), new Command.Load(1, null, null, 0, false));
        scheduler.accept(new JobEvent.Reported(joined.worker(), loaded(tell.job())));
      } else if (tell.event() instanceof JobEvent.Leaving leaving) {
        finish(tell.job(), leaving.worker());
      }
    }
  }

  private Report loaded(String job) {
    List<String> none = List.of();
    var description =
        new Model.Description(
            none,
            none,
            none,
            none,
            none,
            true,
            none,
            List.of(),
            none,
            none,
            false,
            none,
            "",
            null,
            serial.contains(job) ? "it sets a register" : null,
            List.of());
    return new Report.Loaded(LOADED, description, List.of());
  }

  private void finish(String job, String worker) {
    send(job, worker, new Command.Finish(2));
    scheduler.accept(new JobEvent.Reported(worker, new Report.Done(FINISHED)));
  }

  private boolean send(String job, String worker, Command command) {
    return scheduler.permits(job, new AddressedCommand(worker, command));
  }

  private List<String> workersOf(String job) {
    var jobs = scheduler.assignment().jobs();
    return jobs.keySet().stream().filter(worker -> jobs.get(worker).equals(job)).sorted().toList();
  }

  private int placeOf(String job) {
    return scheduler.assignment().queue().get(job).place();
  }

  private List<JobEvent> eventsOf(String job) {
    return actions.stream()
        .filter(action -> action instanceof SchedulerAction.Tell tell && tell.job().equals(job))
        .map(action -> ((SchedulerAction.Tell) action).event())
        .toList();
  }
}
