package fathom.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Coverage;
import fathom.model.Model;
import fathom.model.Sample;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.storage.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A simulation whose one worker dies again and again. */
class SimulationRecoveryTest {
  @TempDir Path dir;
  private long nowNanos;
  private Lifecycle job;

  @BeforeEach
  void submit() {
    var sources = new Sources("M", Map.of(), "", "", List.of(), List.of());
    var simulation = new Job(sources, 0, true, 4, 99, new Sampling(1L, null));
    var policy = new RunPolicy(Duration.ofDays(1), Duration.ofHours(1), 1, RunPolicy.Use.SCRATCH);
    var journal = new Journal(Stores.at(dir.toString()), simulation, () -> "me");
    job = new Lifecycle(policy, journal, 1, () -> nowNanos);
  }

  @Test
  void goesOnAfterTheSettledBehavioursHoweverManyWorkersDie() {
    for (int life = 0; life < 20; life++) {
      AddressedCommand order = join("w" + life);
      assertThat(((Command.Simulate) order.command()).from()).isEqualTo(1 + 16 * life);
      answer(order);
      job.accept(new JobEvent.Lost(order.worker(), "it was killed"));
    }
    assertThat(job.result()).isNull();
  }

  @Test
  void comesToItsVerdictIfTheTimeRunsOutWhileItHasNoWorker() {
    answer(join("a"));
    job.accept(new JobEvent.Lost("a", "it was killed"));
    nowNanos += Duration.ofHours(2).toNanos();
    job.accept(new JobEvent.Tick());
    answer(answer(answer(join("b")).get(0)).get(0));
    assertThat(job.result().verdict()).isEqualTo(Verdict.SAMPLED);
    assertThat(job.result().sample().behaviours()).isEqualTo(32);
  }

  /** Returns the first order to walk. */
  private AddressedCommand join(String worker) {
    job.accept(new JobEvent.Joined(worker, ""));
    AddressedCommand load = job.accept(new JobEvent.Tick()).get(0);
    return answer(answer(load).get(0)).get(0);
  }

  private List<AddressedCommand> answer(AddressedCommand order) {
    WorkerStatus status = WorkerStatus.of(order.command().epoch());
    List<String> none = List.of();
    Report report = new Report.Done(status);
    if (order.command() instanceof Command.Load) {
      var description =
          new Model.Description(
              none, none, none, none, none, true, none, List.of(), List.of(), none, false, none, "",
              null, null, List.of());
      report = new Report.Loaded(status, description, List.of());
    } else if (order.command() instanceof Command.Simulate walk) {
      var sample = new Sample(walk.to() - walk.from(), 0, 0, 0, 1, Coverage.NONE);
      report = new Report.Simulated(status, sample, true, null, 16, false);
    }
    return job.accept(new JobEvent.Reported(order.worker(), report));
  }
}
