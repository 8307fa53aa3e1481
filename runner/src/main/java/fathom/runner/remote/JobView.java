package fathom.runner.remote;

import fathom.coordinator.node.JobDocuments;
import fathom.model.Explorer;
import fathom.model.SpecException;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.protocol.api.Scheduling;
import fathom.report.CheckReport;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.progress.JobTable;
import fathom.report.progress.JobWatcher;
import fathom.report.progress.ProgressScreen;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.runner.validate.StuckLog;
import fathom.tla.parse.FrontEnd;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Shows a cluster's job, and writes it to the file that {@code --json} names. Each public method
 * returns an exit code.
 */
public final class JobView {
  private final ClusterClient client;
  private final ResultOutput resultOutput;
  private final @Nullable ResultFile file;
  private final Console console;

  /** The spec of the job that this view has sent and waits for. */
  private @Nullable Spec submitted;

  public JobView(ClusterClient client, OutputOptions output, PrintStream out) throws IOException {
    this.client = client;
    resultOutput = ResultOutput.open(output, out);
    file = resultOutput.file();
    console = resultOutput.console();
  }

  /** Sends a job, and prints its id. A spec that has an error is reported here, and not sent. */
  public int submit(
      ModelOptions model, int minWorkers, Scheduling scheduling, String key, boolean waits)
      throws IOException, InterruptedException {
    FrontEnd.Parsed parsed;
    try {
      parsed = model.read();
    } catch (SpecException e) {
      return refuse(FailureMessages.reportOf(e, model.spec()));
    }
    JobStatus job =
        client.submit(model.submission(parsed.sources(), minWorkers).with(scheduling), key);
    (resultOutput.output().hasJsonOnStdout() ? System.err : System.out)
        .println(TextFormat.line(job.id()));
    if (waits) {
      submitted = parsed.spec();
      return watch(job);
    }
    writeStatus(job);
    return 0;
  }

  public int status(JobStatus job) throws IOException {
    console.end(ProgressScreen.of(job).report(!job.state().isAtRest()));
    writeStatus(job);
    return 0;
  }

  /** Writes the result so far, with the job's status in it. */
  private void writeStatus(JobStatus job) throws IOException {
    if (file != null) {
      String result = client.document(job.id(), Document.RESULT);
      JobStatus latest = job;
      // It may have come to rest, or been resumed, between the two requests.
      while (Json.has(result, "verdict") != latest.state().isAtRest()) {
        latest = client.status(job.id());
        result = client.document(job.id(), Document.RESULT);
      }
      file.write(Json.with(result, "job", latest));
    }
  }

  /** Waits for a job that was asked to pause or to end. */
  public int awaitRest(JobStatus job) throws IOException, InterruptedException {
    return status(job.state().isAtRest() ? job : client.follow(job.id(), new JobListener() {}));
  }

  public int watch(JobStatus job) throws IOException, InterruptedException {
    var onExit =
        new Thread(() -> console.note("Job " + job.id() + " is left as it is on the cluster."));
    Runtime.getRuntime().addShutdownHook(onExit);
    try {
      return result(client.follow(job.id(), new JobWatcher(console)));
    } finally {
      console.end("");
    }
  }

  public int result(JobStatus job) throws IOException {
    Integer exitCode = job.exitCode();
    if (exitCode == null) {
      throw new IOException(
          "job %s is %s, and has no result yet: 'fathom watch' waits for it"
              .formatted(job.id(), job.state().word()));
    }
    ResultOutput.noteIfOtherEngine(Objects.requireNonNull(job.engine()));
    String next =
        job.state() == JobState.PAUSED ? "To go on: fathom resume " + job.id() + "\n" : "";
    resultOutput.show(document -> client.document(job.id(), document), explainLog(job) + next);
    return exitCode;
  }

  /** The search for a line that no behaviour matches runs here, on the data that was sent. */
  private String explainLog(JobStatus job) throws IOException {
    Spec spec = submitted;
    if (spec == null || spec.inputs().files().isEmpty()) {
      return "";
    }
    CheckReport report = JobDocuments.accountIn(client.document(job.id(), Document.ACCOUNT));
    boolean showsAll = resultOutput.output().detail().states();
    return CompletableFuture.supplyAsync(
            () -> StuckLog.explain(spec, report, showsAll, () -> false),
            task -> new Thread(null, task, "fathom-explain", Explorer.STACK_BYTES).start())
        .join();
  }

  private int refuse(CheckReport report) throws IOException {
    console.end(Summary.render(report));
    if (file != null) {
      file.write(report);
    }
    return report.result().verdict().exitCode();
  }

  /** The file gets the last that is known of the job. */
  public int delete(JobStatus job) throws IOException {
    writeStatus(job);
    client.delete(job.id());
    console.end("Job " + job.id() + " is deleted.\n");
    return 0;
  }

  public int list() throws IOException {
    JobStatus.Listing jobs = client.jobs();
    console.end(JobTable.render(jobs.jobs()));
    if (file != null) {
      file.write(Json.pretty(jobs));
    }
    return 0;
  }
}
