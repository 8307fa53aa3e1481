package fathom.cli;

import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.progress.JobTable;
import fathom.report.progress.JobWatcher;
import fathom.report.progress.ProgressScreen;
import fathom.report.text.Summary;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Objects;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Shows a cluster's job, and writes it to the file that {@code --json} names. */
final class JobView {
  private final ClusterClient client;
  private final ResultOutput outlet;
  private final @Nullable ResultFile file;
  private final Console console;

  JobView(ClusterClient client, Arguments arguments, PrintStream out)
      throws ParseException, IOException {
    this.client = client;
    outlet = ResultOutput.open(arguments, out);
    file = outlet.file();
    console = outlet.console();
  }

  boolean jsonHasOut() {
    return outlet.jsonHasOut();
  }

  int status(JobStatus job) throws IOException {
    console.end(ProgressScreen.of(job).report(!job.state().isAtRest()));
    writeStatus(job);
    return 0;
  }

  /** Writes the result so far, with the job's status in it. */
  void writeStatus(JobStatus job) throws IOException {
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
  int settle(JobStatus job) throws IOException, InterruptedException {
    return status(
        job.state().isAtRest() ? job : client.follow(job.id(), new ClusterClient.Listener() {}));
  }

  int watch(JobStatus job) throws IOException, InterruptedException {
    var farewell =
        new Thread(() -> console.note("Job " + job.id() + " is left as it is on the cluster."));
    Runtime.getRuntime().addShutdownHook(farewell);
    try {
      return result(client.follow(job.id(), new JobWatcher(console)));
    } finally {
      console.end("");
    }
  }

  int result(JobStatus job) throws IOException {
    Integer exitCode = job.exitCode();
    if (exitCode == null) {
      throw new IOException(
          "job %s is %s, and has no result yet: 'fathom watch' waits for it"
              .formatted(job.id(), job.state().word()));
    }
    Version.noteIfOther(Objects.requireNonNull(job.engine()));
    String next =
        job.state() == JobState.PAUSED ? "To go on: fathom resume " + job.id() + "\n" : "";
    outlet.show(document -> client.document(job.id(), document), next);
    return exitCode;
  }

  /** Tells of a spec that was not worth sending. */
  int refuse(CheckReport account) throws IOException {
    console.end(Summary.render(account));
    if (file != null) {
      file.write(account);
    }
    return account.result().verdict().exitCode();
  }

  /** The file gets the last that is known of the job. */
  int delete(JobStatus job) throws IOException {
    writeStatus(job);
    client.delete(job.id());
    console.end("Job " + job.id() + " is deleted.\n");
    return 0;
  }

  int list() throws IOException {
    JobStatus.Listing jobs = client.jobs();
    console.end(JobTable.render(jobs.jobs()));
    if (file != null) {
      file.write(Json.pretty(jobs));
    }
    return 0;
  }
}
