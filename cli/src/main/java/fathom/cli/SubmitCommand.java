package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;
import static java.util.Objects.requireNonNullElse;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** {@code fathom submit}. */
final class SubmitCommand implements Subcommand {
  static final Option MIN_WORKERS =
      option("min-workers", "N", "Start only when N workers have joined. Default: 1.");
  private static final Option WAIT = flag("wait", "Watch the job, and end with its exit code.");
  private static final Option KEY =
      option("idempotency-key", "KEY", "Make no second job if one has this key.");
  private static final List<Option> OWN =
      Arguments.join(ClusterOptions.CLIENT, List.of(MIN_WORKERS, WAIT, KEY, RunOptions.JSON));

  private static final String HELP =
      """
      fathom submit SPEC.tla --cluster URL [OPTION...]

      Parses a spec, sends it to a cluster, and prints the job's id.

      What to check:
      %s
      To sample it instead:
      %s
      How to run it:
      %s""";

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    List<Option> known =
        Arguments.join(ModelOptions.ALL, Arguments.join(SimulationOptions.OPTIONAL, OWN));
    var arguments = new Arguments(words, known);
    if (arguments.asksForHelp()) {
      return Subcommand.show(
          HELP.formatted(
              Arguments.describe(ModelOptions.ALL),
              Arguments.describe(SimulationOptions.OPTIONAL),
              Arguments.describe(OWN)));
    }
    int minWorkers = arguments.count(MIN_WORKERS, Submission.MAX_WORKERS, 1);
    String key = requireNonNullElse(arguments.text(KEY), UUID.randomUUID().toString());
    if (!Submission.KEY.matcher(key).matches()) {
      throw new ParseException(Submission.BAD_KEY);
    }
    // The same key must make the same submission, so it decides a seed that is not given.
    ModelOptions model =
        SimulationOptions.ifAsked(arguments, Integer.toUnsignedLong(key.hashCode()));
    ClusterClient client = ClusterOptions.client(arguments);
    // Standard output is the id's alone.
    var view = new JobView(client, arguments, System.err);
    Submission submission;
    try {
      submission = submissionOf(model, minWorkers);
    } catch (SpecException e) {
      return view.refuse(
          new CheckReport(
              FailureMessages.resultOf(e), model.spec(), null, Version.number(), Duration.ZERO));
    }
    JobStatus job = client.submit(submission, key);
    (view.jsonHasOut() ? System.err : System.out).println(TextFormat.line(job.id()));
    if (arguments.has(WAIT)) {
      return view.watch(job);
    }
    view.writeStatus(job);
    return 0;
  }

  /**
   * Reads and parses a spec, with all that it uses.
   *
   * @throws SpecException if it has an error
   */
  static Submission submissionOf(ModelOptions model, int minWorkers) throws ApiException {
    Sources sources = model.read().sources();
    try {
      return new Submission(
          model.spec().toString(),
          sources,
          model.seed(),
          !model.memoizes(),
          minWorkers,
          boundsOf(model.maxDepth(), model.maxTime()),
          secondsOf(model.checkpointEvery()),
          model.sampling());
    } catch (IllegalArgumentException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
  }

  static Bounds boundsOf(int maxDepth, @Nullable Duration maxTime) {
    return new Bounds(maxDepth == Job.UNBOUNDED ? null : maxDepth, secondsOf(maxTime));
  }

  private static @Nullable Double secondsOf(@Nullable Duration time) {
    return time == null ? null : time.toMillis() / 1000.0;
  }
}
