package fathom.cli;

import fathom.coordinator.node.BatchProcess;
import fathom.coordinator.node.CoordinatorProcess;
import fathom.coordinator.node.TerminationLog;
import fathom.model.SpecException;
import fathom.protocol.Job;
import fathom.protocol.api.Submission;
import fathom.report.Version;
import fathom.report.progress.Console;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.transport.NodeConfig;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import fathom.worker.node.LaunchSettings;
import fathom.worker.node.StandingWorker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commands that make this process a node of a cluster. Each returns its exit code. */
final class NodeCommands {
  private static final Duration DEFAULT_BATCH_GIVE_UP = Duration.ofMinutes(20);
  private static final int LEAST_DISK_MIB = 1;
  private static final String DEFAULT_LISTEN = "127.0.0.1:7400";
  private static final Pattern ADDRESS =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

  private NodeCommands() {}

  static int worker(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    arguments.requireNoOperand();
    NodeConfig node = ClusterArguments.node(arguments, CertificateRole.WORKER);
    String side = arguments.text(CliOption.SIDE_MEMORY);
    // The start script has read it, and has left no slice if it could not.
    if (side != null
        && !side.matches("0+[kKmMgGtT]?")
        && LaunchSettings.current().sideBytes() == 0) {
      throw new UsageException(
          "--side-memory needs 0, or a size of at least 256m that leaves as much of --memory, not '"
              + side
              + "'");
    }
    var settings =
        new StandingWorker.Settings(
            ClusterArguments.host(arguments, CliOption.WORKER_LISTEN),
            arguments.count(CliOption.EXCHANGE_PORT, ClusterArguments.MAX_PORT, 0),
            arguments.count(CliOption.SIDE_PORT, ClusterArguments.MAX_PORT, 0),
            arguments.count(
                CliOption.WORKER_THREADS,
                CheckArguments.MAX_THREADS,
                Runtime.getRuntime().availableProcessors()),
            arguments.has(CliOption.DIRECT_READS),
            arguments.size(CliOption.MAX_DISK, LEAST_DISK_MIB),
            arguments.has(CliOption.WORKER_ALLOW_JAVA),
            arguments.time(CliOption.WORKER_GIVE_UP),
            Version.number(),
            LaunchSettings.current(),
            Stream.concat(Stream.of("worker"), arguments.words().stream()).toList());
    return new StandingWorker(
            node, ClusterArguments.connection(arguments, node.credentials()), settings)
        .run();
  }

  static int coordinator(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    arguments.requireNoOperand();
    try (CoordinatorProcess coordinator = openCoordinator(arguments, false)) {
      System.out.println(coordinator.url());
      coordinator.serve();
    }
    // Only a signal ends it, and the exit code is the signal's.
    Thread.currentThread().join();
    return 0;
  }

  static int batch(ParsedArguments arguments)
      throws UsageException, IOException, InterruptedException {
    int minWorkers = arguments.count(CliOption.MIN_WORKERS, Submission.MAX_WORKERS, 1);
    String key = ClusterArguments.key(arguments);
    // Each start of an attempt must sample the same behaviours.
    ModelOptions model =
        CheckArguments.model(arguments, Integer.toUnsignedLong(Objects.hashCode(key)));
    var settings =
        new BatchProcess.Settings(
            key,
            arguments.count(
                CliOption.TOTAL_THREADS,
                Integer.MAX_VALUE,
                Job.expectedThreads(List.of(), minWorkers)),
            Objects.requireNonNullElse(
                arguments.time(CliOption.BATCH_GIVE_UP), DEFAULT_BATCH_GIVE_UP),
            new TerminationLog(arguments.outputFile(CliOption.TERMINATION_LOG)),
            Version.number());
    var console = new Console(System.out, System.err, LaunchSettings.current().onTerminal());
    try (CoordinatorProcess coordinator = openCoordinator(arguments, true);
        Store store = Stores.at(coordinator.store())) {
      var batch = new BatchProcess(coordinator, store, console, settings);
      Submission submission;
      try {
        submission = model.submission(minWorkers);
      } catch (SpecException e) {
        return batch.refuse(FailureMessages.reportOf(e, model.spec()));
      }
      return batch.check(submission);
    }
  }

  /** Makes a coordinator, which leaves a checkpoint when the process ends. */
  private static CoordinatorProcess openCoordinator(ParsedArguments arguments, boolean isBatch)
      throws UsageException, IOException {
    // A worker is first suspected, and then probed for as long again.
    Duration timeout = arguments.time(CliOption.WORKER_TIMEOUT);
    Duration suspectAfter = timeout == null ? ActorSystems.SUSPECT_AFTER : timeout.dividedBy(2);
    if (suspectAfter.toSeconds() < 1) {
      throw new UsageException("--worker-timeout must be at least 2s");
    }
    var coordinator =
        new CoordinatorProcess(
            ClusterArguments.node(arguments, CertificateRole.COORDINATOR),
            address(
                Objects.requireNonNullElse(arguments.text(CliOption.API_LISTEN), DEFAULT_LISTEN)),
            arguments.store(CliOption.CHECKPOINTS),
            suspectAfter,
            Version.number(),
            isBatch);
    Runtime.getRuntime().addShutdownHook(new Thread(coordinator::stop, "fathom-stop"));
    return coordinator;
  }

  private static InetSocketAddress address(String text) throws UsageException {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > ClusterArguments.MAX_PORT) {
      throw new UsageException("--listen needs HOST:PORT, not '" + text + "'");
    }
    return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
  }
}
