package fathom.cli;

import static fathom.cli.Arguments.option;

import fathom.cli.remote.Client;
import fathom.protocol.Job;
import fathom.protocol.api.Bounds;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** The commands that look at a cluster's jobs, or move one. */
enum JobCommand implements Command {
  JOBS("Lists a cluster's jobs, oldest first."),
  STATUS("Says how far a job is, or what it waits for."),
  WATCH("Shows a job live, and ends with its exit code. Ctrl-C leaves it running."),
  RESULT("Prints a job's result as 'fathom check' would, and ends with its exit code."),
  PAUSE("Stops a job at a checkpoint, and frees the cluster for the next."),
  RESUME("Queues a job that is paused, bounded or failed, to go on from its checkpoint."),
  CANCEL("Ends a job for good."),
  DELETE("Removes a job that has ended or is paused, with its result and its checkpoints.");

  private static final Option MAX_DEPTH =
      option(
          "max-depth", "N", "Go on to this depth. Default: as before, or all if it was reached.");
  private static final Option MAX_TIME = option("max-time", "TIME", "Pause again after this long.");

  private final String purpose;

  JobCommand(String purpose) {
    this.purpose = purpose;
  }

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    List<Option> known = Arguments.join(ClusterOptions.CLIENT, List.of(RunOptions.JSON));
    if (this == RESUME) {
      known = Arguments.join(known, List.of(MAX_DEPTH, MAX_TIME));
    }
    if (this == RESULT || this == WATCH) {
      known = Arguments.join(known, OutputOptions.ALL);
    }
    var arguments = new Arguments(words, known);
    if (arguments.asksForHelp()) {
      return Command.show(
          "fathom %s%s --cluster URL [OPTION...]\n\n%s\n\n%s"
              .formatted(
                  name().toLowerCase(Locale.ROOT),
                  this == JOBS ? "" : " JOB",
                  purpose,
                  Arguments.describe(known)));
    }
    if (this == JOBS) {
      arguments.noOperand();
    }
    String id = this == JOBS ? "" : arguments.operand("job");
    Client client = ClusterOptions.client(arguments);
    var view = new JobView(client, arguments, System.out);
    return switch (this) {
      case JOBS -> view.list();
      case STATUS -> view.status(client.status(id));
      case WATCH -> view.watch(client.status(id));
      case RESULT -> view.result(client.status(id));
      case PAUSE -> view.settle(client.pause(id));
      case RESUME -> view.status(client.resume(id, bounds(arguments)));
      case CANCEL -> view.settle(client.cancel(id));
      case DELETE -> view.delete(client.status(id));
    };
  }

  private static Bounds bounds(Arguments arguments) throws ParseException {
    return SubmitCommand.boundsOf(
        arguments.count(MAX_DEPTH, Job.UNBOUNDED, Job.UNBOUNDED), arguments.time(MAX_TIME));
  }
}
