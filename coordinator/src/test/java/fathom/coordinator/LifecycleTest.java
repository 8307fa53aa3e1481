package fathom.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.RunStatus.Phase;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.input.Sources;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.Progress;
import fathom.protocol.Recovery;
import fathom.protocol.Usage;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.Witness;
import fathom.storage.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a job meets workers that misbehave, which real ones cannot be made to do. */
class LifecycleTest {
  private static final long EPOCH = 5;
  private static final WorkerStatus STATUS = WorkerStatus.of(EPOCH);

  @TempDir Path dir;
  private long nowNanos = 100;
  private Lifecycle job;

  /** Leaves two workers to settle the initial states: 3 went to the first and 4 to the second. */
  @BeforeEach
  void seed() {
    job = newJob(RunPolicy.Use.FRESH, EPOCH);
    job.accept(new JobEvent.Joined("a", "a:1"));
    assertThat(job.accept(new JobEvent.Tick())).isEmpty();
    assertThat(job.status().note()).isEqualTo("1 of 2 workers have joined");
    job.accept(new JobEvent.Joined("b", "b:2"));
    assertThat(job.accept(new JobEvent.Tick())).hasSize(2);

    both(loaded(STATUS), loaded(STATUS));
    report("a", new Report.Done(STATUS));
    assertThat(report("a", seeded(STATUS)))
        .containsExactly(
            new AddressedCommand("a", new Command.Deduplicate(EPOCH, 1, 3, false)),
            new AddressedCommand("b", new Command.Deduplicate(EPOCH, 1, 4, false)));
  }

  @Test
  void aJobIsYetToBeginOnlyOnceItHasFoundItsStoreEmpty() {
    assertThat(job.isYetToBegin()).isFalse();
    Lifecycle waiting = newJob(RunPolicy.Use.RECORD, EPOCH);
    assertThat(waiting.isYetToBegin()).isFalse();
    waiting.accept(new JobEvent.Tick());
    assertThat(waiting.isYetToBegin()).isTrue();

    letTheSecondGoWithinALevel();
    Lifecycle resumed = newJob(RunPolicy.Use.RECORD, EPOCH);
    resumed.accept(new JobEvent.Tick());
    assertThat(resumed.isYetToBegin()).isFalse();
  }

  @Test
  void aStateLostBeforeSettlingFailsTheRun() {
    both(
        new Report.Deduplicated(STATUS, 3, 3, new long[0]),
        new Report.Deduplicated(STATUS, 3, 3, new long[0]));
    assertFailed("worker 2 was sent 4 states but received 3");
  }

  @Test
  void aStateLostInASliceFailsTheRun() {
    settle();
    assertThat(both(expanded(1, 2, 1), expanded(10, 20, 0)))
        .containsExactly(
            new AddressedCommand("a", new Command.Drain(EPOCH, 11)),
            new AddressedCommand("b", new Command.Drain(EPOCH, 22)));
    both(new Report.Drained(STATUS, 10), new Report.Drained(STATUS, 22));
    assertFailed("worker 1 was sent 11 states but received 10");
  }

  @Test
  void aWorkerWithoutCandidatesIsNotAskedToSettle() {
    settle();
    assertThat(both(expanded(0, 2, 0), expanded(0, 1, 0)))
        .containsExactly(new AddressedCommand("b", new Command.Deduplicate(EPOCH, 2, 3, false)));
  }

  @Test
  void aReportOfAnOlderEpochIsIgnored() {
    report("a", new Report.Deduplicated(STATUS, 3, 3, new long[0]));
    assertThat(report("b", new Report.Deduplicated(WorkerStatus.of(EPOCH - 1), 4, 1, new long[0])))
        .isEmpty();
    assertThat(report("b", new Report.Deduplicated(STATUS, 4, 4, new long[0]))).hasSize(2);
    assertThat(job.status().progress().distinct()).isEqualTo(7);
  }

  @Test
  void aSecondReportFailsTheRun() {
    report("a", new Report.Deduplicated(STATUS, 3, 3, new long[0]));
    report("a", new Report.Deduplicated(STATUS, 3, 3, new long[0]));
    assertFailed("worker 1 sent an unexpected Deduplicated");
  }

  @Test
  void aBrokenInvariantThatNoStepExplainsIsNotOk() {
    settle();
    var failed = new Report.Expanded(STATUS, 0, new long[2], 0, 1, true, List.of(), Coverage.NONE);
    both(failed, expanded(0, 0, 0));
    report("a", new Report.Diagnosed(STATUS, List.of()));
    assertFailed("an invariant fails at depth 1");
  }

  @Test
  void aViolationStandsIfTheWorkerThatTracesItFails() {
    settle();
    var failed = new Report.Expanded(STATUS, 0, new long[2], 0, 1, true, List.of(), Coverage.NONE);
    both(failed, expanded(0, 0, 0));
    var finding = new Finding(Outcome.INVARIANT, "Inv", "Init", true);
    report("a", new Report.Diagnosed(STATUS, List.of(new Witness(finding, 0))));
    assertThat(job.status().soFar().verdict().exitCode()).isEqualTo(12);

    report("a", new Report.Failed(STATUS, FaultKind.FATAL, "out of memory"));
    after(Duration.ofSeconds(10));
    assertThat(job.result().verdict().exitCode()).isEqualTo(12);
    assertThat(job.result().violations().get(0).finding()).isEqualTo(finding);
    assertThat(job.result().violations().get(0).trace().missing()).isEqualTo("a: out of memory");
  }

  @Test
  void aFullDiskLeavesTheJobIdleUntilThereIsMoreRoom() {
    assertThat(report("b", new Report.Failed(STATUS, FaultKind.DISK, "no room")))
        .extracting(AddressedCommand::command)
        .containsExactly(new Command.Finish(EPOCH + 1), new Command.Finish(EPOCH + 1));
    WorkerStatus idle = WorkerStatus.of(EPOCH + 1);
    assertThat(job.accept(new JobEvent.Tick())).as("files may still be there").isEmpty();
    both(new Report.Done(idle), new Report.Done(idle));

    for (int polls = 0; polls < 20; polls++) {
      assertThat(after(Duration.ofSeconds(10)))
          .extracting(AddressedCommand::command)
          .containsExactly(new Command.MeasureDisk(EPOCH + 1), new Command.MeasureDisk(EPOCH + 1));
      both(new Report.DiskRoom(idle, 1L << 40), new Report.DiskRoom(idle, (100 << 20) + polls));
      assertThat(job.status().phase()).isEqualTo(Phase.HELD);
      assertThat(job.status().note())
          .isEqualTo("b: no room; waiting for room, with no checkpoint yet");
    }
    after(Duration.ofSeconds(1));
    both(new Report.DiskRoom(idle, 1L << 40), new Report.DiskRoom(idle, 200 << 20));

    assertLoads(job.accept(new JobEvent.Tick()));
    assertThat(job.status().soFar().recoveries()).containsExactly(new Recovery(0, "b: no room"));
  }

  @Test
  void aJobThatIsShortOfDiskTriesAgainWithANewWorkerOrAfterALongWait() {
    report("b", new Report.Failed(STATUS, FaultKind.DISK, "no room"));
    assertThat(after(Duration.ofMinutes(9))).isEmpty();
    assertLoads(after(Duration.ofMinutes(1)));

    report("b", new Report.Failed(WorkerStatus.of(EPOCH + 2), FaultKind.DISK, "no room"));
    assertThat(job.accept(new JobEvent.Tick())).isEmpty();
    job.accept(new JobEvent.Joined("c", "c:3"));
    assertLoads(job.accept(new JobEvent.Tick()));
  }

  @Test
  void workThatAFullDiskUndoesIsDoneOnceMoreAndSavedOnTheWay() {
    settle();
    after(Duration.ofSeconds(100));
    report("b", new Report.Failed(STATUS, FaultKind.DISK, "no room"));
    assertLoads(job.accept(new JobEvent.Tick()));
    WorkerStatus again = WorkerStatus.of(EPOCH + 2);
    both(loaded(again), loaded(again));
    report("a", new Report.Done(again));
    report("a", seeded(again));
    both(
        new Report.Deduplicated(again, 3, 3, new long[0]),
        new Report.Deduplicated(again, 4, 4, new long[0]));

    for (int checkpoint = 0; checkpoint < 3; checkpoint++) {
      after(Duration.ofSeconds(10));
      var slice =
          new Report.Expanded(
              again, 0, new long[2], 3 - checkpoint, 1, false, List.of(), Coverage.NONE);
      both(slice, slice);
      assertThat(both(new Report.Drained(again, 0), new Report.Drained(again, 0)))
          .hasSize(2)
          .allMatch(order -> order.command() instanceof Command.Save);
      var saved = new Report.Saved(again, new Sections(Map.of()));
      both(saved, saved);
      both(new Report.Synced(again, true), new Report.Synced(again, true));
    }

    report("b", new Report.Failed(again, FaultKind.DISK, "no room"));
    assertThat(after(Duration.ofMinutes(1))).isEmpty();
    assertThat(job.status().checkpointDepth()).isEqualTo(1);
  }

  @Test
  void aCheckpointIsTakenEachTimeThatTheFilesComeCloserToTheirLimit() {
    settle();
    List<Integer> savedAt = new ArrayList<>();
    for (int percent : new int[] {50, 79, 80, 89, 96, 99}) {
      var status = new WorkerStatus(EPOCH, List.of(), 0, new Usage(0, 0, percent, 100, 0));
      both(expanded(0, 0, 1), expanded(0, 0, 1));
      if (both(new Report.Drained(STATUS, 0), new Report.Drained(status, 0)).get(0).command()
          instanceof Command.Save) {
        var saved = new Report.Saved(status, new Sections(Map.of()));
        both(saved, saved);
        both(new Report.Synced(status, true), new Report.Synced(status, true));
        savedAt.add(percent);
      }
    }
    assertThat(savedAt).containsExactly(80, 96);
    assertThat(job.status().checkpointDepth()).isEqualTo(1);
  }

  private static void assertLoads(List<AddressedCommand> orders) {
    assertThat(orders).isNotEmpty().allMatch(order -> order.command() instanceof Command.Load);
  }

  @Test
  void aJobThatKeepsKillingItsWorkersFailsWithTheCause() {
    String victim = "b";
    for (int death = 1; death < 6; death++) {
      job.accept(new JobEvent.Lost(victim, victim + " was killed"));
      victim = "w" + death;
      job.accept(new JobEvent.Joined(victim, "w:1"));
      assertThat(job.accept(new JobEvent.Tick())).hasSize(2);
    }
    job.accept(new JobEvent.Lost(victim, victim + " was killed"));
    assertFailed("w5 was killed");
    assertThat(job.result().problem().details().get(0)).contains("6 times in a row");
  }

  @Test
  void goesOnWithTheWorkersThatRemainIfNoReplacementComes() {
    job.accept(new JobEvent.Lost("b", "b was killed"));
    assertThat(after(Duration.ofSeconds(9))).isEmpty();
    assertThat(after(Duration.ofSeconds(1)))
        .extracting(AddressedCommand::worker)
        .containsExactly("a");
  }

  @Test
  void aLeaverIsLetGoOnlyOnceItsShardsAreCommitted() throws Exception {
    settle();
    assertThat(job.accept(new JobEvent.Leaving("b"))).isEmpty();
    both(expanded(1, 2, 1), expanded(0, 0, 4));
    assertThat(both(new Report.Drained(STATUS, 1), new Report.Drained(STATUS, 2)))
        .extracting(AddressedCommand::command)
        .hasOnlyElementsOfType(Command.Save.class);
    var saved = new Report.Saved(STATUS, new Sections(Map.of()));
    both(saved, saved);
    assertThat(both(new Report.Synced(STATUS, true), new Report.Synced(STATUS, false)))
        .allMatch(order -> order.command() instanceof Command.Sync);
    assertThat(Journal.read(Stores.at(dir.toString())).holdsWork()).isFalse();
    assertThat(both(new Report.Synced(STATUS, true), new Report.Synced(STATUS, true)))
        .containsExactly(new AddressedCommand("b", new Command.Finish(EPOCH + 1)));
    assertThat(Journal.read(Stores.at(dir.toString())).holdsWork()).isTrue();
    assertThat(job.accept(new JobEvent.Tick()))
        .extracting(AddressedCommand::worker)
        .containsExactly("a");
  }

  @Test
  void aWorkerThatKeepsItsShardsIsLetGoIfTheJobEndsBetweenEpochs() {
    letTheSecondGoWithinALevel();
    assertThat(job.accept(new JobEvent.Stop()))
        .containsExactly(new AddressedCommand("a", new Command.Finish(EPOCH + 1)));
  }

  @Test
  void aDiskThatKeptLevelsFillIsEmptiedAndTriedAgain() {
    letTheSecondGoWithinALevel();
    job.accept(new JobEvent.Tick());
    assertThat(
            report("a", new Report.Failed(WorkerStatus.of(EPOCH + 2), FaultKind.DISK, "no room")))
        .containsExactly(new AddressedCommand("a", new Command.Finish(EPOCH + 3)));
    assertLoads(after(Duration.ofSeconds(10)));

    report("a", new Report.Failed(WorkerStatus.of(EPOCH + 4), FaultKind.DISK, "no room"));
    assertThat(after(Duration.ofSeconds(10))).isEmpty();
  }

  @Test
  void aRestoreBeginsAgainWhenAWorkerJoins() {
    letTheSecondGoWithinALevel();
    assertThat(job.accept(new JobEvent.Tick()))
        .extracting(AddressedCommand::worker)
        .containsExactly("a");

    assertThat(job.accept(new JobEvent.Joined("c", "c:3"))).isEmpty();
    assertThat(after(Duration.ofSeconds(2))).as("it keeps its shards").isEmpty();
    assertThat(job.accept(new JobEvent.Tick()))
        .allMatch(order -> order.command() instanceof Command.Load)
        .extracting(AddressedCommand::worker)
        .containsExactly("a", "c");
  }

  @Test
  void everyWorkerSettlesALevelThatWasRestored() {
    letTheSecondGoWithinALevel();
    job.accept(new JobEvent.Joined("b", "b:2"));
    long epoch = job.accept(new JobEvent.Tick()).get(0).command().epoch();
    WorkerStatus status = WorkerStatus.of(epoch);
    both(loaded(status), loaded(status));
    both(
        new Report.Restored(status, 7, 5, 3, 0, 7, 0),
        new Report.Restored(status, 0, 0, 0, 0, 0, 0));

    var last = new Report.Expanded(status, 0, new long[2], 0, 1, false, List.of(), Coverage.NONE);
    assertThat(report("a", last))
        .containsExactly(
            new AddressedCommand("a", new Command.Deduplicate(epoch, 2, 3, false)),
            new AddressedCommand("b", new Command.Deduplicate(epoch, 2, 0, false)));
  }

  @Test
  void aCoordinatorThatHasClaimedNothingEndsNoOthersEpoch() {
    letTheSecondGoWithinALevel();
    Lifecycle other = newJob(RunPolicy.Use.RESUME, 1);
    other.accept(new JobEvent.Joined("a", "a:1"));
    other.accept(new JobEvent.Tick());

    assertThat(other.accept(new JobEvent.Leaving("a")))
        .containsExactly(new AddressedCommand("a", new Command.Finish(0)));
  }

  @Test
  void aStopDoesNotWaitForEverForASpecThatReachesNoBarrier() {
    settle();
    nowNanos = 350;
    both(expanded(1, 2, 1), expanded(0, 0, 4));
    assertThat(job.status().progress()).isEqualTo(new Progress(1, 7, 10, 5, 250));
    both(new Report.Drained(STATUS, 1), new Report.Drained(STATUS, 2));
    job.accept(new JobEvent.Stop());
    assertThat(after(Duration.ofSeconds(19))).isEmpty();
    assertThat(after(Duration.ofSeconds(1))).hasSize(2);
    after(Duration.ofSeconds(5));
    assertThat(job.result().verdict()).isEqualTo(Verdict.STOPPED);
    assertThat(job.result().levels()).containsExactly(7L);
  }

  @Test
  void aStopWaitsForALongLoanAndALongAdoption() {
    settle();
    both(expanded(0, 40_000, 0), expanded(0, 0, 0));
    long[] none = new long[0];
    assertThat(report("b", new Report.Deduplicated(STATUS, 40_000, 40_000, none)))
        .singleElement()
        .matches(order -> order.command() instanceof Command.Rebalance);
    job.accept(new JobEvent.Stop());
    assertThat(after(Duration.ofSeconds(30))).isEmpty();

    report("b", new Report.Rebalanced(STATUS, new long[] {3000, 0}));
    both(expanded(1, 0, 0), expanded(0, 0, 0));
    both(
        new Report.Deduplicated(STATUS, 1, 1, new long[] {1, 0}),
        new Report.Deduplicated(STATUS, 0, 0, new long[2]));
    assertThat(after(Duration.ofSeconds(30))).isEmpty();
    assertThat(both(new Report.Promoted(STATUS, 1), new Report.Promoted(STATUS, 0)))
        .hasSize(2)
        .allMatch(order -> order.command() instanceof Command.Save);
  }

  private Lifecycle newJob(RunPolicy.Use use, long leastEpoch) {
    var sources = new Sources("M", Map.of(), "", "", List.of(), List.of());
    var journal =
        new Journal(Stores.at(dir.toString()), new Job(sources, 0, true, 4, 99, null), use::name);
    var policy = new RunPolicy(Duration.ofMinutes(5), Duration.ofHours(1), 2, use);
    return new Lifecycle(policy, journal, leastEpoch, () -> nowNanos);
  }

  /** Leaves a checkpoint of 7 states, with 5 still to be expanded and 3 candidates. */
  private void letTheSecondGoWithinALevel() {
    settle();
    job.accept(new JobEvent.Leaving("b"));
    both(expanded(1, 2, 1), expanded(0, 0, 4));
    both(new Report.Drained(STATUS, 1), new Report.Drained(STATUS, 2));
    var saved = new Report.Saved(STATUS, new Sections(Map.of()));
    both(saved, saved);
    both(new Report.Synced(STATUS, true), new Report.Synced(STATUS, true));
  }

  private static Report loaded(WorkerStatus status) {
    List<String> none = List.of();
    var description =
        new Model.Description(
            none, none, none, none, none, true, none, List.of(), List.of(), none, false, none, "",
            null, null, List.of());
    return new Report.Loaded(status, description, List.of());
  }

  private List<AddressedCommand> settle() {
    return both(
        new Report.Deduplicated(STATUS, 3, 3, new long[0]),
        new Report.Deduplicated(STATUS, 4, 4, new long[0]));
  }

  private static Report seeded(WorkerStatus status) {
    return new Report.Seeded(status, (Report.Expanded) expanded(3, 4, 0), true, 0);
  }

  private static Report expanded(long toFirst, long toSecond, long remaining) {
    long[] sent = {toFirst, toSecond};
    return new Report.Expanded(
        STATUS, toFirst + toSecond, sent, remaining, 1, false, List.of(), Coverage.NONE);
  }

  private List<AddressedCommand> both(Report first, Report second) {
    assertThat(report("b", second)).isEmpty();
    return report("a", first);
  }

  private List<AddressedCommand> report(String worker, Report report) {
    return job.accept(new JobEvent.Reported(worker, report));
  }

  private List<AddressedCommand> after(Duration time) {
    nowNanos += time.toNanos();
    return job.accept(new JobEvent.Tick());
  }

  private void assertFailed(String message) {
    after(Duration.ofSeconds(5));
    assertThat(job.result().verdict()).isEqualTo(Verdict.FAILED);
    assertThat(job.result().problem().message()).contains(message);
  }
}
