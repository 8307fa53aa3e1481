package fathom.coordinator;

import fathom.coordinator.recovery.Backoff;
import fathom.coordinator.recovery.CheckpointCommitter;
import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job whose verdict is known: waits for its workers to finish, then records the result or
 * deletes the checkpoints.
 */
final class JobShutdown {
  /** A worker that is stuck in the spec's code never answers, and changes no verdict. */
  private static final long FINISH_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final JobContext context;
  private final boolean isFinal;
  private final Set<String> awaited;
  private final @Nullable Epoch last;
  private final Supplier<Result> results;
  private final Backoff backoff;
  private final long startNanos;
  private boolean isStopAsked;
  private @Nullable Result result;

  /** Waits for the workers that were sent {@code Finish}. The result includes what they report. */
  JobShutdown(
      JobContext context,
      boolean isFinal,
      List<String> busy,
      @Nullable Epoch last,
      Supplier<Result> results) {
    this.context = context;
    this.isFinal = isFinal;
    this.last = last;
    this.results = results;
    awaited = new HashSet<>(busy);
    backoff = new Backoff(context.clockNanos());
    startNanos = context.clockNanos().getAsLong();
    proceed();
  }

  void accept(JobEvent event) {
    if (event instanceof JobEvent.Reported reported) {
      if (last != null && reported.report().status().epoch() > last.number()) {
        last.recordUsage(reported.worker(), reported.report());
        awaited.remove(reported.worker());
      }
    } else if (event instanceof JobEvent.Lost lost) {
      awaited.remove(lost.worker());
    } else if (event instanceof JobEvent.Stop || event instanceof JobEvent.Cancel) {
      isStopAsked = true;
    }
    proceed();
  }

  private void proceed() {
    boolean waits =
        !awaited.isEmpty() && context.clockNanos().getAsLong() - startNanos < FINISH_TIMEOUT_NANOS;
    if (result != null || waits || (backoff.isWaiting() && !isStopAsked)) {
      return;
    }
    Result reached = results.get();
    try {
      tidy(reached, context.journal());
    } catch (IOException e) {
      // Only a result that others will look for in the store is worth waiting for.
      if (records(reached) && !isStopAsked) {
        backoff.hold(CheckpointCommitter.describe(context.journal(), e));
        return;
      }
    } catch (ResumeRefusedException takenOver) {
      // The store is another coordinator's now, and the verdict is true all the same.
    }
    backoff.reset();
    result = reached;
  }

  private void tidy(Result reached, Journal journal) throws IOException {
    if (!journal.ownsStore()) {
      return;
    }
    journal.finishSweep();
    if (records(reached)) {
      journal.record(reached);
    } else if (isFinal) {
      journal.erase();
    }
  }

  private boolean records(Result reached) {
    return context.policy().use() == RunPolicy.Use.RECORD
        && isFinal
        && !reached.verdict().equals(Verdict.CANCELLED);
  }

  /** Why the result cannot be recorded; empty if it can. */
  String fault() {
    return backoff.cause();
  }

  /** Null until all is done. */
  @Nullable Result result() {
    return result;
  }
}
