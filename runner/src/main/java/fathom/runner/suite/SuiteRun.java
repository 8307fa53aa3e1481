package fathom.runner.suite;

import fathom.report.CheckReport;
import fathom.report.export.Exports;
import fathom.report.suite.ExpectedResult;
import fathom.report.suite.JunitXml;
import fathom.report.suite.SuiteReport;
import fathom.report.suite.SuiteResult;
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
import org.jspecify.annotations.Nullable;

/** Runs the checks of a suite: one by one here, or side by side on a cluster. */
public final class SuiteRun {
  private final RunOptions options;
  private final @Nullable ClusterClient client;
  private final int priority;
  private volatile boolean stops;
  private volatile @Nullable LocalRun running;

  /** With no client, the checks run on this machine, and the priority means nothing. */
  public SuiteRun(RunOptions options, @Nullable ClusterClient client, int priority) {
    this.options = options;
    this.client = client;
    this.priority = priority;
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
        if (client != null) {
          new ClusterSuite(client, priority).run(entries, results::add);
        } else {
          runHere(entries, results);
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

  private void runHere(List<SuiteEntry> entries, List<SuiteResult> results)
      throws IOException, InterruptedException {
    for (int i = 0; i < entries.size() && !stops; i++) {
      SuiteEntry entry = entries.get(i);
      System.err.println(entry.heading(i, entries.size()));
      results.add(new SuiteResult(entry.expected(), locally(entry.model())));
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
