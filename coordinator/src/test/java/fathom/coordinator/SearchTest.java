package fathom.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.Sources;
import fathom.protocol.Command;
import fathom.protocol.Job;
import fathom.protocol.Progress;
import fathom.protocol.Report;
import fathom.protocol.ShardMap;
import fathom.protocol.Status;
import fathom.protocol.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How the search meets workers that misbehave, which real ones cannot be made to do. */
class SearchTest {
  private static final long EPOCH = 5;
  private static final Status STATUS = Status.of(EPOCH);

  private long nowNanos = 100;
  private final Search search =
      new Search(
          new Job(new Sources("M", Map.of(), "", "", List.of(), List.of()), 0, true, 4, 99),
          ShardMap.even(4, List.of("a:1", "b:2")),
          EPOCH,
          () -> nowNanos);

  /** Leaves two workers to settle the initial states: 3 went to the first and 4 to the second. */
  @BeforeEach
  void seed() {
    List<String> none = List.of();
    var loaded =
        new Report.Loaded(STATUS, new Model.Description(none, none, none, none, none, true, none));
    search.start();
    both(loaded, loaded);
    report(0, new Report.Done(STATUS));
    assertThat(report(0, expanded(3, 4, 0)))
        .containsExactly(
            new Order(0, new Command.Settle(EPOCH, 1, 3)),
            new Order(1, new Command.Settle(EPOCH, 1, 4)));
  }

  @Test
  void aStateLostBeforeSettlingFailsTheRun() {
    both(new Report.Settled(STATUS, 3, 3), new Report.Settled(STATUS, 3, 3));
    assertFailed("worker 2 was sent 4 states but received 3");
  }

  @Test
  void aStateLostInASliceFailsTheRun() {
    settle();
    assertThat(both(expanded(1, 2, 1), expanded(10, 20, 0)))
        .containsExactly(
            new Order(0, new Command.Drain(EPOCH, 11)), new Order(1, new Command.Drain(EPOCH, 22)));
    both(new Report.Drained(STATUS, 10), new Report.Drained(STATUS, 22));
    assertFailed("worker 1 was sent 11 states but received 10");
  }

  @Test
  void aReportOfAnOlderEpochIsIgnored() {
    report(0, new Report.Settled(STATUS, 3, 3));
    assertThat(report(1, new Report.Settled(Status.of(EPOCH - 1), 4, 1))).isEmpty();
    assertThat(report(1, new Report.Settled(STATUS, 4, 4))).hasSize(2);
    assertThat(search.progress().distinct()).isEqualTo(7);
  }

  @Test
  void aSecondReportFailsTheRun() {
    report(0, new Report.Settled(STATUS, 3, 3));
    report(0, new Report.Settled(STATUS, 3, 3));
    assertFailed("worker 1 sent an unexpected Settled");
  }

  @Test
  void aFailureDoesNotWaitForTheOtherWorkers() {
    report(1, new Report.Failed(STATUS, "the disk is full"));
    assertFailed("worker 2: the disk is full");
  }

  @Test
  void aWorkerLostAtTheVeryEndIsNotOk() {
    settle();
    both(expanded(0, 0, 0), expanded(0, 0, 0));
    both(new Report.Settled(STATUS, 0, 0), new Report.Settled(STATUS, 0, 0));
    assertThat(report(0, new Report.Done(STATUS)).get(0).command())
        .isEqualTo(new Command.Finish(EPOCH));
    search.accept(new Event.Lost("worker 2 is gone"));
    assertFailed("worker 2 is gone");
  }

  @Test
  void aBrokenInvariantThatNoStepExplainsIsNotOk() {
    settle();
    both(new Report.Expanded(STATUS, 0, new long[2], 0, true, List.of()), expanded(0, 0, 0));
    assertFailed("an invariant fails at depth 1");
  }

  @Test
  void stoppingKeepsTheCountsSoFar() {
    settle();
    nowNanos = 350;
    both(expanded(1, 2, 1), expanded(0, 0, 4));
    assertThat(search.progress()).isEqualTo(new Progress(1, 7, 10, 5, 250));
    assertThat(search.stop().verdict()).isEqualTo(Verdict.STOPPED);
    assertThat(search.stop().levels()).containsExactly(7L);
    assertThat(both(new Report.Drained(STATUS, 1), new Report.Drained(STATUS, 2))).isEmpty();
  }

  private void settle() {
    both(new Report.Settled(STATUS, 3, 3), new Report.Settled(STATUS, 4, 4));
  }

  private static Report expanded(long toFirst, long toSecond, long remaining) {
    return new Report.Expanded(
        STATUS, toFirst + toSecond, new long[] {toFirst, toSecond}, remaining, false, List.of());
  }

  private List<Order> both(Report first, Report second) {
    assertThat(report(1, second)).isEmpty();
    return report(0, first);
  }

  private List<Order> report(int worker, Report report) {
    return search.accept(new Event.Reported(worker, report));
  }

  private void assertFailed(String message) {
    assertThat(search.isOver()).isTrue();
    assertThat(search.stop().verdict()).isEqualTo(Verdict.FAILED);
    assertThat(search.stop().problem().message()).contains(message);
  }
}
