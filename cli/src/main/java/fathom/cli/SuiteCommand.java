package fathom.cli;

import static fathom.cli.Arguments.option;

import fathom.model.SpecException;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.export.Exports;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.StopSignals;
import fathom.runner.local.ScratchDirectory;
import fathom.runner.remote.ClusterClient;
import fathom.runner.suite.JunitXml;
import fathom.runner.suite.SuiteEntry;
import fathom.runner.suite.SuiteFile;
import fathom.runner.suite.SuiteFileException;
import fathom.runner.suite.SuiteReport;
import fathom.runner.suite.SuiteResult;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code fathom suite}. */
final class SuiteCommand implements Subcommand {
  private static final int SURPRISE_EXIT_CODE = 1;
  private static final int MISTAKE_EXIT_CODE = 2;
  private static final Option JUNIT = option("junit", "FILE", "Write the results as JUnit XML.");
  private static final String HELP =
      """
      fathom suite FILE [OPTION...]

      Runs the checks that a YAML file lists, and exits with 1 if a result is not the
      expected one:

        spec: Lock.tla
        checks:
          - {config: Lock.cfg, sweep: {MaxToken: [2, 5]}, expect: pass}
          - {config: Lock.cfg, constants: {Fenced: FALSE}, expect: NoStaleWrite, after: Write}

      %s""";

  private volatile boolean stops;
  private volatile @Nullable LocalRun running;

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    List<Option> known = new ArrayList<>(List.of(JUNIT));
    known.addAll(RunOptions.OF_MACHINE);
    known.addAll(ClusterOptions.CLIENT);
    var arguments = new Arguments(words, known);
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP.formatted(Arguments.describe(known)));
    }
    Path file = Path.of(arguments.operand("suite"));
    Path junit = OutputOptions.target(arguments, JUNIT);
    RunOptions options = RunOptions.of(arguments);
    ClusterClient client = client(arguments);
    // A job outlives its client, so on a cluster a signal just ends this process.
    StopSignals signals = client == null ? new StopSignals(this::stop) : null;
    try (signals) {
      if (junit != null) {
        // Whatever happens from here on, CI must not publish an earlier run's results.
        Exports.remove(junit);
      }
      List<SuiteEntry> entries = SuiteFile.read(file);
      List<SuiteResult> judgements = new ArrayList<>();
      try {
        for (int i = 0; i < entries.size() && !stops; i++) {
          SuiteEntry entry = entries.get(i);
          System.err.println((i + 1) + "/" + entries.size() + " " + TextFormat.line(entry.name()));
          List<Option> ofEntry = Arguments.join(ModelOptions.ALL, SimulationOptions.OPTIONAL);
          var model = SimulationOptions.ifAsked(new Arguments(entry.arguments(), ofEntry), 0);
          judgements.add(
              new SuiteResult(entry, client == null ? locally(model, options) : on(client, model)));
        }
      } finally {
        System.out.print(SuiteReport.render(judgements, entries.size()));
        if (junit != null) {
          Exports.write(junit, JunitXml.render(file.toString(), entries, judgements));
        }
      }
      return !stops && judgements.stream().allMatch(SuiteResult::isExpected)
          ? 0
          : SURPRISE_EXIT_CODE;
    } catch (SuiteFileException mistake) {
      System.err.println(TextFormat.line(String.valueOf(mistake.getMessage())));
      return MISTAKE_EXIT_CODE;
    }
  }

  /** Returns null for this machine, whose options outweigh a cluster in the environment. */
  private static @Nullable ClusterClient client(Arguments arguments)
      throws ParseException, IOException {
    if (RunOptions.OF_MACHINE.stream().noneMatch(arguments::has)) {
      return ClusterOptions.namesCluster(arguments) ? ClusterOptions.client(arguments) : null;
    }
    if (ClusterOptions.CLIENT.stream().anyMatch(arguments::has)) {
      throw new ParseException("--nodes, --threads and --memory are not for a cluster");
    }
    return null;
  }

  private static CheckReport on(ClusterClient client, ModelOptions model)
      throws IOException, InterruptedException {
    Submission submission;
    try {
      submission = SubmitCommand.submissionOf(model, 1);
    } catch (SpecException e) {
      return new CheckReport(
          FailureMessages.resultOf(e), model.spec(), null, Version.number(), Duration.ZERO);
    }
    String id = client.submit(submission, UUID.randomUUID().toString()).id();
    System.err.println("  job " + TextFormat.line(id));
    client.follow(id, new Waiting());
    return client.account(id);
  }

  /** Says what a job waits for, each time that changes. */
  private static final class Waiting implements ClusterClient.Listener {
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
  private CheckReport locally(ModelOptions model, RunOptions options)
      throws IOException, InterruptedException {
    var run = new LocalRun(model, options, LaunchSettings.current(), status -> {});
    running = run;
    if (stops) {
      run.stop();
    }
    LocalRun.Ended ended = run.complete();
    if (ended.isResumable() && ended.scratch() != null) {
      ScratchDirectory.discard(ended.scratch());
    }
    return ended.account();
  }

  private void stop() {
    stops = true;
    LocalRun run = running;
    if (run != null) {
      run.stop();
    }
  }
}
