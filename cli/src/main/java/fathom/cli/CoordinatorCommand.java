package fathom.cli;

import static fathom.cli.Arguments.option;
import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.report.Version;
import fathom.storage.Store;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of {@code fathom coordinator}. {@link CoordinatorProcess} carries it out. */
final class CoordinatorCommand implements Subcommand {
  private static final String DEFAULT_LISTEN = "127.0.0.1:7400";
  private static final Pattern ADDRESS =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

  private static final Option LISTEN =
      option("listen", "HOST:PORT", "Where the API listens. Default: " + DEFAULT_LISTEN + ".");
  private static final Option CHECKPOINTS =
      option("checkpoints", "STORE", "A folder, or s3://BUCKET/PREFIX. Default: inside --dir.");
  private static final Option WORKER_TIMEOUT =
      option("worker-timeout", "TIME", "When to give a silent worker up. Default: 30s.");
  static final List<Option> ALL =
      Arguments.join(List.of(LISTEN, CHECKPOINTS, WORKER_TIMEOUT), ClusterOptions.COORDINATOR);

  private static final String HELP =
      """
      fathom coordinator --dir DIR [OPTION...]

      Takes jobs, and runs them in turn on the workers that join. It prints its URL.

      %s""";

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    var arguments = new Arguments(words, ALL);
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP.formatted(Arguments.describe(ALL)));
    }
    arguments.noOperand();
    try (CoordinatorProcess coordinator = open(arguments, false)) {
      System.out.println(coordinator.url());
      coordinator.serve();
    }
    // Only a signal ends it, and the exit code is the signal's.
    Thread.currentThread().join();
    return 0;
  }

  /** Makes a coordinator, which leaves a checkpoint when the process ends. */
  static CoordinatorProcess open(Arguments arguments, boolean isBatch)
      throws ParseException, IOException {
    // A worker is first suspected, and then probed for as long again.
    Duration timeout = arguments.time(WORKER_TIMEOUT);
    Duration patience = timeout == null ? ActorSystems.PATIENCE : timeout.dividedBy(2);
    if (patience.toSeconds() < 1) {
      throw new ParseException("--worker-timeout must be at least 2s");
    }
    var coordinator =
        new CoordinatorProcess(
            ClusterOptions.premises(arguments, CertificateRole.COORDINATOR),
            address(requireNonNullElse(arguments.text(LISTEN), DEFAULT_LISTEN)),
            checkpoints(arguments.text(CHECKPOINTS)),
            patience,
            Version.number(),
            isBatch);
    Runtime.getRuntime().addShutdownHook(new Thread(coordinator::stop, "fathom-stop"));
    return coordinator;
  }

  private static InetSocketAddress address(String text) throws ParseException {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > ClusterOptions.MAX_PORT) {
      throw new ParseException("--listen needs HOST:PORT, not '" + text + "'");
    }
    return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  private static @Nullable String checkpoints(@Nullable String text) throws ParseException {
    if (text == null) {
      return null;
    }
    try (Store store = ClusterOptions.store(text)) {
      return store.location();
    }
  }
}
