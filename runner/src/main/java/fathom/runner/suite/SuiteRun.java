package fathom.runner.suite;

import fathom.model.SpecException;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.export.Exports;
import fathom.report.suite.ExpectedResult;
import fathom.report.suite.JunitXml;
import fathom.report.suite.SuiteReport;
import fathom.report.suite.SuiteResult;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.runner.StopSignals;
import fathom.runner.check.LocalRun;
import fathom.runner.check.RunOptions;
import fathom.runner.local.ScratchDirectory;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Runs the checks of a suite one by one, here or on a cluster. */
public final class SuiteRun {
  private final RunOptions options;
  private final @Nullable ClusterClient client;
  private volatile boolean stops;
  private volatile @Nullable LocalRun running;

  /** With no client, the checks run on this machine. */
  public SuiteRun(RunOptions options, @Nullable ClusterClient client) {
    this.options = options;
    this.client = client;
  }

  /** Prints the report, and returns whether every check ran and had its expected result. */
  public boolean run(Path file, @Nullable Path junit)
      throws SuiteFileException, IOException, InterruptedException {
    // A job outlives its client, so on a cluster a signal just ends this process.
    StopSignals signals = client == null ? new StopSignals(this::stop) : null;
    try (signals) {
      if (junit != null) {
        // Whatever happens from here on, CI must not publish an earlier run's results.
        Exports.remove(junit);
      }
      List<SuiteEntry> entries = SuiteFile.read(file);
      List<SuiteResult> results = new ArrayList<>();
      try {
        for (int i = 0; i < entries.size() && !stops; i++) {
          SuiteEntry entry = entries.get(i);
          System.err.println(
              (i + 1) + "/" + entries.size() + " " + TextFormat.line(entry.expected().name()));
          CheckReport report = client == null ? locally(entry.model()) : on(client, entry.model());
          results.add(new SuiteResult(entry.expected(), report));
        }
      } finally {
        System.out.print(SuiteReport.render(results, entries.size()));
        if (junit != null) {
          List<ExpectedResult> planned = entries.stream().map(SuiteEntry::expected).toList();
          Exports.write(junit, JunitXml.render(file.toString(), planned, results));
        }
      }
      return !stops && results.stream().allMatch(SuiteResult::isExpected);
    }
  }

  private static CheckReport on(ClusterClient client, ModelOptions model)
      throws IOException, InterruptedException {
    Submission submission;
    try {
      submission = model.submission(1);
    } catch (SpecException e) {
      return FailureMessages.reportOf(e, model.spec());
    }
    String id = client.submit(submission, UUID.randomUUID().toString()).id();
    System.err.println("  job " + TextFormat.line(id));
    client.follow(id, new WaitNotes());
    return client.report(id);
  }

  /** Says what a job waits for, each time that changes. */
  private static final class WaitNotes implements JobListener {
    private String last = "";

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
        System.err.println("  " + TextFormat.line(note));
      }
      last = note;
    }
  }

  /** A suite starts from its first check, so it keeps no checkpoint. */
  private CheckReport locally(ModelOptions model) throws IOException, InterruptedException {
    var run = new LocalRun(model, options, status -> {});
    running = run;
    if (stops) {
      run.stop();
    }
    LocalRun.Ended ended = run.complete();
    if (ended.isResumable() && ended.scratch() != null) {
      ScratchDirectory.discard(ended.scratch());
    }
    return ended.report();
  }

  private void stop() {
    stops = true;
    LocalRun run = running;
    if (run != null) {
      run.stop();
    }
  }
}
