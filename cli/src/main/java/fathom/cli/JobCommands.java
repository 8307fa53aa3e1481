package fathom.cli;

import fathom.protocol.Job;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Scheduling;
import fathom.protocol.api.Submission;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.runner.remote.ClusterClient;
import fathom.runner.remote.JobView;
import fathom.runner.remote.StoredResult;
import fathom.runner.ui.ClusterPages;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** The commands of a cluster's client. Each returns its exit code. */
final class JobCommands {
  private JobCommands() {}

  static int submit(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    int minWorkers = arguments.count(CliOption.MIN_WORKERS, Submission.MAX_WORKERS, 1);
    Scheduling scheduling = ClusterArguments.scheduling(arguments, minWorkers);
    String key =
        Objects.requireNonNullElse(ClusterArguments.key(arguments), UUID.randomUUID().toString());
    // The same key must make the same submission, so it decides a seed that is not given.
    ModelOptions model = CheckArguments.model(arguments, Integer.toUnsignedLong(key.hashCode()));
    // Standard output is for the job's id alone.
    return new JobView(
            ClusterArguments.client(arguments), CheckArguments.output(arguments), System.err)
        .submit(model, minWorkers, scheduling, key, arguments.has(CliOption.WAIT));
  }

  static int list(ParsedArguments arguments) throws UsageException, IOException {
    arguments.requireNoOperand();
    return new JobView(
            ClusterArguments.client(arguments), CheckArguments.output(arguments), System.out)
        .list();
  }

  static int ui(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    arguments.requireNoOperand();
    int port = arguments.count(CliOption.PAGE_PORT, ClusterArguments.MAX_PORT, 0);
    new ClusterPages(ClusterArguments.client(arguments)).serve(port);
    return 0;
  }

  /** Runs a command on one job. Those that change nothing default to the cluster's only job. */
  static int onJob(Subcommand command, ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    boolean onlyReads =
        Set.of(Subcommand.STATUS, Subcommand.WATCH, Subcommand.RESULT).contains(command);
    String named = onlyReads && arguments.operands().isEmpty() ? null : arguments.operand("job");
    OutputOptions output = CheckArguments.output(arguments);
    String store = arguments.store(CliOption.FROM);
    if (store != null) {
      return StoredResult.show(store, named, arguments.text(CliOption.FROM_KEY), output);
    } else if (arguments.has(CliOption.FROM_KEY)) {
      throw new UsageException("--idempotency-key needs --from STORE");
    }
    ClusterClient client = ClusterArguments.client(arguments);
    var view = new JobView(client, output, System.out);
    String id = named != null ? named : onlyJob(client);
    return switch (command) {
      case STATUS -> view.status(client.status(id));
      case WATCH -> view.watch(client.status(id));
      case RESULT -> view.result(client.status(id));
      case PAUSE -> view.awaitRest(client.pause(id));
      case RESUME -> view.status(client.resume(id, bounds(arguments)));
      case CANCEL -> view.awaitRest(client.cancel(id));
      case DELETE -> view.delete(client.status(id));
      default -> throw new IllegalArgumentException(command + " takes no job");
    };
  }

  private static String onlyJob(ClusterClient client) throws UsageException, IOException {
    List<JobStatus> jobs = client.jobs().jobs();
    if (jobs.size() != 1) {
      throw new UsageException("a job is needed, since the cluster has " + jobs.size());
    }
    return jobs.get(0).id();
  }

  private static Bounds bounds(ParsedArguments arguments) throws UsageException {
    return ModelOptions.bounds(
        arguments.count(CliOption.RESUME_DEPTH, Job.UNBOUNDED, Job.UNBOUNDED),
        arguments.time(CliOption.RESUME_TIME));
  }
}
