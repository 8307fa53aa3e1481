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
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What another thread sees of a run that it has asked to stop. */
class RunTest {
  @TempDir Path dir;
  private final InProcessTransport team = new InProcessTransport(this::answer);
  private JobDriver run;
  private boolean mayBeAbandonedWhileLoading;

  /** The watcher last looked while it was loading, and next looks while the store is busy. */
  @Test
  void isNotAbandonedBetweenItsClaimAndItsCheckpoint() throws Exception {
    Store folder = Stores.at(dir.toString());
    List<Boolean> overdueDuringWrites = new ArrayList<>();
    Store watched =
        (Store)
            Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("create")) {
                    overdueDuringWrites.add(isOverdue());
                  }
                  return method.invoke(folder, arguments);
                });
    var sources = new Sources("M", Map.of(), "", "", List.of(), List.of());
    var job = new Job(sources, 0, true, 4, 99, new Sampling(1L, null));
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, 1, RunPolicy.Use.FRESH);
    run = new JobDriver(job, policy, watched, team, 1, () -> 0);

    assertThat(run.hasCheckpoint()).isFalse();
    assertThat(run.complete(status -> {}).verdict()).isEqualTo(Verdict.STOPPED);
    assertThat(mayBeAbandonedWhileLoading).isTrue();
    assertThat(overdueDuringWrites).containsOnly(false);
    assertThat(run.hasCheckpoint()).isTrue();
    assertThat(Journal.read(folder).holdsWork()).isTrue();
  }

  private boolean isOverdue() {
    return CompletableFuture.supplyAsync(
            () -> {
              run.status();
              return run.isOverdue(true);
            })
        .join();
  }

  private Report answer(Command command) {
    WorkerStatus status = WorkerStatus.of(command.epoch());
    if (command instanceof Command.Load) {
      mayBeAbandonedWhileLoading = isOverdue();
      List<String> none = List.of();
      var description =
          new Model.Description(
              none, none, none, none, none, true, none, List.of(), List.of(), none, false, none, "",
              null, null, List.of());
      return new Report.Loaded(status, description, List.of());
    } else if (command instanceof Command.Simulate walk) {
      team.post(new JobEvent.Stop());
      var sample = new Sample(walk.to() - walk.from(), 0, 0, 0, 1, Coverage.NONE);
      return new Report.Simulated(status, sample, true, null, 16, false);
    } else if (command instanceof Command.Save) {
      return new Report.Saved(status, new Sections(Map.of()));
    }
    return command instanceof Command.Sync
        ? new Report.Synced(status, true)
        : new Report.Done(status);
  }
}
