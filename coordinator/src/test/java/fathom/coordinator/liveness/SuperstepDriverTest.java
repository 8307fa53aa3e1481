package fathom.coordinator.liveness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.round.Round;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.TaskResult;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a task of the cycle search ends, on two workers whose reports the test writes. */
class SuperstepDriverTest {
  private int barriers;
  private List<TaskResult> results;
  private Round<?> round;

  @Test
  void aTaskEndsOnlyOnceNoWorkerIsBusyAndNoMessageIsUnread() {
    begin(new CycleTask.Trim());
    report(0, 0, false, 0, 3);
    report(1, 0, false, 0, 0);
    assertThat(asked()).containsExactly("worker 1 expects 3");

    report(1, 3, true, 2, 0);
    assertThat(asked()).containsExactly("worker 0 expects 2", "worker 1 expects 0");

    report(0, 2, false, 0, 0);
    report(1, 0, true, 0, 0);
    assertThat(asked()).containsExactly("worker 1 expects 0");
    assertThat(results).isNull();

    report(1, 0, false, 0, 0);
    assertThat(results).extracting(TaskResult::count).containsExactly(0L, 1L);
    assertThat(barriers).isEqualTo(4);
  }

  @Test
  void aLostMessageIsAFault() {
    begin(new CycleTask.Trim());
    report(0, 0, false, 0, 3);
    report(1, 0, false, 0, 0);

    assertThatThrownBy(() -> report(1, 2, false, 0, 0))
        .hasMessageContaining("sent 3 messages but received 2");
  }

  @Test
  void noCheckpointCanFallInsideARefinement() {
    begin(new CycleTask.Refine());
    report(0, 0, true, 0, 0);
    report(1, 0, false, 0, 0);
    report(0, 0, false, 0, 0);

    assertThat(results).hasSize(2);
    assertThat(barriers).isEqualTo(1);
  }

  private void begin(CycleTask task) {
    var driver =
        new SuperstepDriver(
            1,
            2,
            100,
            next -> {
              barriers++;
              return next.get();
            });
    round =
        driver.run(
            task,
            2,
            all -> {
              results = all;
              return Round.idle();
            });
  }

  /** The worker's result counts its own index. The driver does not read its status. */
  private void report(int worker, long received, boolean isBusy, long... sent) {
    var result = new TaskResult(worker, null, null);
    round =
        round.accept(worker, new Report.SuperstepDone(null, received, sent, isBusy, 0, 0, result));
  }

  private List<String> asked() {
    return round.asks().stream()
        .map(
            ask ->
                "worker "
                    + ask.worker()
                    + " expects "
                    + ((Command.Superstep) ask.command()).expected())
        .toList();
  }
}
