package fathom.coordinator.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.jobs.BatchLog;
import fathom.coordinator.jobs.BatchLog.Ending;
import fathom.coordinator.jobs.BatchLog.Entry;
import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.model.Problem;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.progress.Console;
import fathom.report.progress.JobWatcher;
import fathom.report.progress.OperatorLog;
import fathom.report.text.TextFormat;
import fathom.storage.Retry;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.storage.UnfencedStoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The process of {@code fathom batch}: a coordinator for one check, which a scheduler starts again
 * until it has a verdict. All that it must remember is in the store's {@link BatchLog}.
 */
public final class BatchProcess {
  /**
   * Takes the place of 255 for a verdict that is final. A container runtime reports 255 for a
   * process that it has lost track of, as in a reboot, so a scheduler has to retry that code.
   */
  public static final int FINAL_EXIT_CODE = 254;

  /** A fault of the machines may pass, so a check gets this many tries. */
  private static final int MOST_FAILURES = 3;

  private static final long POLL_MILLIS = 250;
  private static final long RETRY_MILLIS = 2000;

  /** How long it waits for a worker that has most likely been told already, or will never come. */
  private static final Duration SHORT_DISMISSAL_WAIT = Duration.ofMinutes(2);

  private final CoordinatorProcess coordinator;
  private final Store store;
  private final Console console;
  private final Settings settings;
  private final String key;
  private final FutureTask<Void> serving;
  private boolean expectsWorkers = true;

  /**
   * How the check is run.
   *
   * @param key the same for each start of one attempt; null if no scheduler starts it again
   * @param threads how many the workers will have in all
   * @param giveUpAfter how long it waits for workers, or for a fault to pass
   */
  public record Settings(
      @Nullable String key,
      int threads,
      Duration giveUpAfter,
      TerminationLog terminationLog,
      String version) {}

  private record Attempt(BatchLog log, Entry entry) {}

  public BatchProcess(
      CoordinatorProcess coordinator, Store store, Console console, Settings settings) {
    this.coordinator = coordinator;
    this.store = store;
    this.console = console;
    this.settings = settings;
    key = requireNonNullElse(settings.key(), UUID.randomUUID().toString());
    serving =
        new FutureTask<>(
            () -> {
              coordinator.serve();
              return null;
            });
    var thread = new Thread(serving, "fathom-jobs");
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs a check, or goes on with it, or repeats its verdict. Returns the exit code. */
  public int check(Submission submission) throws IOException, InterruptedException {
    Attempt attempt;
    try {
      attempt = retry(() -> open(submission));
    } catch (TimeoutException e) {
      var problem = new Problem(String.valueOf(e.getMessage()), null, List.of());
      Result failed = Result.unsearched(Verdict.FAILED, problem);
      Path spec = Path.of(submission.spec());
      var report = new CheckReport(failed, spec, null, settings.version(), Duration.ZERO);
      return conclude(JobDocuments.endingOf(report), true);
    }
    Entry entry = attempt.entry();
    if (entry.ending() != null) {
      OperatorLog.line("job " + entry.job() + " has ended already");
      expectsWorkers = false;
      return conclude(entry.ending(), true);
    }
    return record(() -> attempt, search(entry, submission));
  }

  /** Ends with the verdict on a spec that could not be read. */
  public int refuse(CheckReport report) throws IOException, InterruptedException {
    return record(() -> open(null), JobDocuments.endingOf(report));
  }

  private Attempt open(@Nullable Submission submission) throws IOException {
    var log = new BatchLog(store);
    Entry same = submission == null ? null : log.latest(e -> e.checksTheSameAs(submission));
    boolean goesOn =
        same != null
            && same.engine().equals(Engine.current())
            && same.key().equals(key)
            && requireNonNull(same.submission())
                .bounds()
                .equals(requireNonNull(submission).bounds());
    Entry before = goesOn ? same : null;
    if (before != null && isFinal(before)) {
      return new Attempt(log, before);
    }
    String job =
        same != null ? same.job() : submission == null ? null : log.unlistedJobOf(submission);
    var entry =
        new Entry(
            BatchLog.FORMAT,
            key,
            job != null && !holdsOutdatedResult(job)
                ? job
                : HexFormat.of().toHexDigits(new SecureRandom().nextInt()),
            submission,
            before != null ? before.startedMillis() : System.currentTimeMillis(),
            before != null ? before.failures() : 0,
            null,
            Engine.current());
    if (!log.append(entry)) {
      throw new IOException("another coordinator has just written to it");
    }
    return new Attempt(log, entry);
  }

  /** Another engine's result stays with its job, and the check becomes a new one. */
  private boolean holdsOutdatedResult(String id) throws IOException {
    try (Store own = Stores.at(store.location().replaceAll("/$", "") + "/" + id)) {
      JournalContents history = Journal.read(own);
      return history.result() != null
          && !requireNonNull(history.job()).engine().equals(Engine.current());
    } catch (ResumeRefusedException unreadable) {
      // The job meets the same refusal, and ends with it.
      return false;
    }
  }

  private boolean isFinal(Entry entry) {
    Ending ending = entry.ending();
    return ending != null
        && (!ending.verdict().equals(Verdict.FAILED)
            || settings.key() == null
            || entry.failures() >= MOST_FAILURES);
  }

  private Ending search(Entry entry, Submission submission)
      throws IOException, InterruptedException {
    JobQueue queue = coordinator.queue();
    String id = entry.job();
    double spentSeconds = Math.max(0, System.currentTimeMillis() - entry.startedMillis()) / 1000.0;
    Double most = submission.bounds().maxSeconds();
    if (most != null) {
      // A search's time limit counts from this start of the process, and a simulation's from the
      // first.
      double offset = submission.simulation() == null ? 0 : spentSeconds;
      most = Math.max(Math.min(most, 1), most - spentSeconds) + offset;
    }
    var left = new Bounds(submission.bounds().maxDepth(), most);
    queue.assign(id, submission, Job.shardsFor(settings.threads()), left, spentSeconds);
    JobStatus job = follow(queue, id);
    return new Ending(
        new Verdict(requireNonNull(job.verdict()), requireNonNull(job.exitCode())),
        queue.document(id, Document.RESULT),
        queue.document(id, Document.SUMMARY),
        queue.document(id, Document.ACCOUNT));
  }

  private JobStatus follow(JobQueue queue, String id) throws IOException, InterruptedException {
    var watch = new JobWatcher(console);
    long hadWorkersNanos = System.nanoTime();
    long advancedNanos = hadWorkersNanos;
    long mostGenerated = 0;
    for (int lines = 0; ; queue.awaitChange(id, POLL_MILLIS)) {
      JobStatus job = queue.status(id);
      List<String> printed = queue.printed(id, lines);
      printed.forEach(watch::printed);
      lines += printed.size();
      if (job.state().isAtRest()) {
        return job;
      }
      watch.status(job);
      checkServing();
      if (job.state() != JobState.QUEUED && coordinator.registry().hasWorkers()) {
        hadWorkersNanos = System.nanoTime();
      }
      if (job.progress().generated() > mostGenerated) {
        mostGenerated = job.progress().generated();
        advancedNanos = System.nanoTime();
      }
      boolean lacksWorkers = isOverdue(hadWorkersNanos);
      if (job.state() != JobState.PAUSING
          && (lacksWorkers || (isOverdue(advancedNanos) && queue.isHeld(id)))) {
        String why = queue.isHeld(id) ? " of being held" : " with too few workers";
        OperatorLog.line("giving up, after " + TextFormat.time(settings.giveUpAfter()) + why);
        expectsWorkers = !lacksWorkers;
        giveUp(queue, id);
      }
    }
  }

  private static void giveUp(JobQueue queue, String id) throws IOException {
    try {
      queue.pause(id);
    } catch (ApiException hasJustEnded) {
      // Its own verdict stands.
    }
  }

  private boolean isOverdue(long sinceNanos) {
    return System.nanoTime() - sinceNanos > settings.giveUpAfter().toNanos();
  }

  private void checkServing() throws IOException, InterruptedException {
    if (serving.isDone()) {
      try {
        serving.get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof IOException fault
            ? fault
            : new IOException(e.getMessage(), e);
      }
      // Only a signal ends it with no fault, and the exit code is the signal's.
      new CompletableFuture<Void>().join();
    }
  }

  private int record(Retry.Operation<Attempt> open, Ending ending)
      throws IOException, InterruptedException {
    try {
      Attempt attempt = retry(open);
      Entry entry = attempt.entry().ended(ending);
      if (!retry(() -> attempt.log().append(entry))) {
        throw new IOException("another coordinator has taken the check over");
      }
      return conclude(ending, isFinal(entry));
    } catch (TimeoutException e) {
      OperatorLog.line(e.getMessage() + "; the result is only in this log");
      return conclude(ending, true);
    }
  }

  private int conclude(Ending ending, boolean isFinal) throws IOException, InterruptedException {
    int exitCode = ending.verdict().exitCode();
    settings.terminationLog().write(JobDocuments.accountIn(ending.account()));
    console.end(ending.summary());
    if (!isFinal) {
      OperatorLog.line("the workers stay, since a check may fail " + MOST_FAILURES + " times");
      return exitCode;
    }
    // Workers that come after this process has ended would wait for it, and be paid for.
    Duration giveUpAfter = settings.giveUpAfter();
    boolean waitsLong = expectsWorkers || giveUpAfter.compareTo(SHORT_DISMISSAL_WAIT) < 0;
    coordinator.registry().dismissAll(waitsLong ? giveUpAfter : SHORT_DISMISSAL_WAIT);
    return exitCode == Verdict.FAILED.exitCode() ? FINAL_EXIT_CODE : exitCode;
  }

  private <T> T retry(Retry.Operation<T> call) throws TimeoutException, InterruptedException {
    long startNanos = System.nanoTime();
    return Retry.every(
        RETRY_MILLIS,
        call,
        failure -> {
          String fault =
              "cannot use the store " + store.location() + ": " + Store.reason(failure.cause());
          if (isOverdue(startNanos) || failure.cause() instanceof UnfencedStoreException) {
            throw new TimeoutException(fault);
          } else if (failure.isNew()) {
            OperatorLog.line(fault + "; trying again");
          }
        });
  }
}
