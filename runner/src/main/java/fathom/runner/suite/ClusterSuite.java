package fathom.runner.suite;

import fathom.model.SpecException;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Scheduling;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.suite.SuiteResult;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a suite's checks side by side, as jobs of a cluster, and gives their results in order. */
final class ClusterSuite {
  /** Enough for every worker and its side process, and well below what a user may have queued. */
  private static final int MOST_PENDING = 2 * Submission.MAX_WORKERS;

  private final ClusterClient client;
  private final int priority;
  private final Queue<Submitted> pending = new ConcurrentLinkedQueue<>();

  /** A check, with its job or, if its spec has an error, the report of that. */
  private record Submitted(SuiteEntry entry, @Nullable String job, @Nullable CheckReport refusal) {}

  ClusterSuite(ClusterClient client, int priority) {
    this.client = client;
    this.priority = priority;
  }

  /** If a check cannot be submitted, those before it still get their results. */
  void run(List<SuiteEntry> entries, Consumer<SuiteResult> results)
      throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::cancelUnstarted, "fathom-cancel"));
    IOException refusal = null;
    for (int i = 0; i < entries.size(); i++) {
      SuiteEntry entry = entries.get(i);
      System.err.println(entry.heading(i, entries.size()));
      try {
        if (pending.size() == MOST_PENDING) {
          results.accept(awaitOldest());
        }
        pending.add(submit(entry));
      } catch (IOException e) {
        refusal = e;
        break;
      }
    }
    while (!pending.isEmpty()) {
      results.accept(awaitOldest());
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  private Submitted submit(SuiteEntry entry) throws IOException, InterruptedException {
    Submission submission;
    try {
      submission = entry.model().submission(1);
    } catch (SpecException e) {
      return new Submitted(entry, null, FailureMessages.reportOf(e, entry.model().spec()));
    }
    var scheduling = new Scheduling(priority, Scheduling.shorten(entry.expected().name()), null);
    String id = client.submit(submission.with(scheduling), UUID.randomUUID().toString()).id();
    System.err.println("  job " + TextFormat.line(id));
    return new Submitted(entry, id, null);
  }

  private SuiteResult awaitOldest() throws IOException, InterruptedException {
    Submitted oldest = pending.element();
    CheckReport report = oldest.refusal();
    if (oldest.job() != null) {
      client.follow(oldest.job(), new WaitNotes(oldest.entry().expected().name()));
      report = client.report(oldest.job());
    }
    pending.remove();
    return new SuiteResult(oldest.entry().expected(), Objects.requireNonNull(report));
  }

  /** A job that has started outlives the suite, but nobody would read the results of the rest. */
  private void cancelUnstarted() {
    List<String> own = pending.stream().map(Submitted::job).filter(Objects::nonNull).toList();
    try {
      for (JobStatus job : own.isEmpty() ? List.<JobStatus>of() : client.jobs().jobs()) {
        if (own.contains(job.id())
            && job.state() == JobState.QUEUED
            && job.progress().depth() == 0) {
          cancel(job);
        }
      }
    } catch (IOException e) {
      System.err.println(
          TextFormat.line("The suite's jobs are left as they are: " + e.getMessage()));
    }
  }

  private void cancel(JobStatus job) throws IOException {
    try {
      client.cancel(job.id());
    } catch (ApiException hasJustEnded) {
      // Its result stands.
    }
  }

  /** Says what a job waits for, each time that changes. */
  private static final class WaitNotes implements JobListener {
    private final String check;
    private String last = "";

    WaitNotes(String check) {
      this.check = check;
    }

    @Override
    public void status(JobStatus job) {
      say(Objects.toString(job.note(), ""));
    }

    @Override
    public void interrupted(String reason) {
      say(reason + "; trying again");
    }

    private void say(String note) {
      if (!note.isEmpty() && !note.equals(last)) {
        System.err.println(TextFormat.line(check + ": " + note));
      }
      last = note;
    }
  }
}
