package fathom.cli;

import static fathom.cli.Arguments.option;

import fathom.report.Version;
import fathom.transport.NodeConfig;
import fathom.transport.tls.CertificateRole;
import fathom.worker.node.LaunchSettings;
import fathom.worker.node.StandingWorker;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** Reads the arguments of {@code fathom worker}. {@link StandingWorker} carries it out. */
final class WorkerCommand implements Subcommand {
  private static final Option LISTEN =
      option("listen", "HOST", "Default: the address by which it reaches the coordinator.");
  private static final Option EXCHANGE_PORT =
      option("exchange-port", "PORT", "For states from other workers. Default: any free port.");
  private static final Option THREADS = option("threads", "N", "Default: the cores.");

  /** The launcher reads this one, since it sizes the JVM. */
  private static final Option MEMORY =
      option("memory", "SIZE", "The most that it may hold, such as 2g. Default: half the RAM.");

  private static final Option GIVE_UP =
      option("give-up-after", "TIME", "End, with 20, after this long with no coordinator.");

  private static final List<Option> ALL =
      Arguments.join(
          ClusterOptions.WORKER,
          List.of(EXCHANGE_PORT, LISTEN, THREADS, MEMORY, RunOptions.DIRECT_READS, GIVE_UP));

  private static final String HELP =
      """
      fathom worker --cluster URL --dir DIR [OPTION...]

      Joins a coordinator, as soon as there is one, and works on its jobs.
      On SIGTERM it hands its states over and leaves. It ends with the check of 'fathom batch'.

      %s""";

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    var arguments = new Arguments(words, ALL);
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP.formatted(Arguments.describe(ALL)));
    }
    arguments.noOperand();
    NodeConfig premises = ClusterOptions.premises(arguments, CertificateRole.WORKER);
    var settings =
        new StandingWorker.Settings(
            ClusterOptions.host(arguments, LISTEN),
            arguments.count(EXCHANGE_PORT, ClusterOptions.MAX_PORT, 0),
            arguments.count(
                THREADS, RunOptions.MAX_THREADS, Runtime.getRuntime().availableProcessors()),
            arguments.has(RunOptions.DIRECT_READS),
            arguments.time(GIVE_UP),
            Version.number(),
            LaunchSettings.current(),
            Arguments.join(List.of("worker"), words));
    return new StandingWorker(
            premises, ClusterOptions.connection(arguments, premises.credentials()), settings)
        .run();
  }
}
