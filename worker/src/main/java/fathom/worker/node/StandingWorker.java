package fathom.worker.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import fathom.protocol.Engine;
import fathom.protocol.Verdict;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.JoinRequest;
import fathom.report.progress.OperatorLog;
import fathom.report.text.TextFormat;
import fathom.storage.LockedDirectory;
import fathom.storage.Retry;
import fathom.transport.Endpoint;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.tls.CertificateRole;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.exchange.NoExchange;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link WorkerProcess} of {@code fathom worker} in a standing cluster. A JVM joins only
 * once. When its membership ends, for whatever reason, the process starts a new JVM, which joins
 * under a new name. So nothing of a job that hung, ran out of memory or went on without this worker
 * reaches the next job. A {@link SideProcess} is kept in the same way.
 */
public final class StandingWorker {
  private static final long RETRY_MILLIS = 500;
  private static final int MAX_HOST_CHARS = 40;
  private static final long SIDE_BYTES_PER_THREAD = 256 << 20;
  private static final int SIDE_DISK_DIVISOR = 32;

  private final Settings settings;
  private final NodeConfig config;
  private final ApiConnection connection;
  private final LaunchSettings launch;
  private final Path dir;
  private final Path states;

  /** Completes with the reason why the membership has ended. */
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  private final long startNanos = System.nanoTime();
  private volatile @Nullable WorkerProcess process;
  private volatile @Nullable SideProcess side;
  private boolean isLeaving;

  /**
   * The settings that a worker has beside its {@link NodeConfig}.
   *
   * @param listen null for the address by which this host reaches the coordinator
   * @param exchangePort 0 for any free one, as for {@code sidePort}
   * @param maxDiskBytes 0 if only the disk limits its files
   * @param giveUpAfter how long it tries to reach a coordinator; null for ever
   * @param arguments the command line, with which it starts again
   */
  public record Settings(
      @Nullable String listen,
      int exchangePort,
      int sidePort,
      int threads,
      boolean directReads,
      long maxDiskBytes,
      boolean allowsJava,
      @Nullable Duration giveUpAfter,
      String version,
      LaunchSettings launch,
      List<String> arguments) {}

  public StandingWorker(NodeConfig config, ApiConnection connection, Settings settings) {
    this.config = config;
    this.connection = connection;
    this.settings = settings;
    launch = settings.launch();
    dir = launch.isSide() ? config.dir().resolve("fathom-side") : config.dir();
    states = dir.resolve("fathom-states");
  }

  /**
   * Serves until a signal ends the process, a batch ends, the coordinator stays unreachable for too
   * long, or it refuses this worker for good. Returns the exit code.
   */
  public int run() throws IOException, InterruptedException {
    try (LockedDirectory unused = LockedDirectory.claim(dir, TextFormat::reason)) {
      LockedDirectory.deleteTree(states);
      List<String> arguments = settings.arguments();
      if (launch.isSide()) {
        SideProcess.endWithWorker(launch.sideOf());
        JobModels.warmUp();
        arguments = SideProcess.arguments(launch.sideOf(), arguments);
      } else if (launch.sideBytes() > 0) {
        side = new SideProcess(launch, arguments, dir);
      }
      var restart = new JvmRestart(launch, arguments);
      Runtime.getRuntime().addShutdownHook(new Thread(this::leave, "fathom-leave"));
      Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> ended.complete(describe(fault)));
      try {
        join();
      } catch (TimeoutException e) {
        OperatorLog.line(String.valueOf(e.getMessage()));
        return Verdict.STOPPED.exitCode();
      }
      String reason = ended.join();
      if (reason.equals(MembershipRequest.OVER)) {
        OperatorLog.line(reason);
        return 0;
      }
      synchronized (this) {
        while (isLeaving) {
          wait();
        }
        try {
          OperatorLog.line(
              reason
                  + (launch.isSide() ? "; the side process starts afresh" : "; starting afresh"));
        } finally {
          restart.run();
        }
      }
      throw new IOException("cannot start " + launch.script() + " again");
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes complete `ended`.
  private void join() throws IOException, InterruptedException, TimeoutException {
    String host = settings.listen() != null ? settings.listen() : retry(this::ownAddress);
    Endpoint control =
        config.endpoint(
            host,
            launch.isSide() ? settings.sidePort() : config.controlPort(),
            CertificateRole.COORDINATOR,
            CertificateRole.WORKER);
    Exchange exchange = launch.isSide() ? new NoExchange() : listenForStates(host);
    MembershipRequest membership =
        retry(() -> MembershipRequest.open(connection, joinRequest(control.advertised())));
    if (membership.isOver()) {
      ended.complete(MembershipRequest.OVER);
      return;
    }
    var started =
        new WorkerProcess(
            membership.name(),
            control,
            membership.suspectAfter(),
            exchange,
            launch.workerOptions(states, threads(), settings.directReads()).withMaxDisk(maxDisk()),
            location -> RelayStore.unlessReachable(connection, location),
            settings.allowsJava());
    process = started;
    OperatorLog.line("joining " + connection.url() + " as " + membership.name());
    started
        .serve(membership.contact(), StandingWorker::releaseMemory)
        .whenComplete(
            (none, fault) ->
                ended.complete(fault == null ? MembershipRequest.DISMISSED : describe(fault)));
    var watcher =
        new Thread(() -> ended.complete(membership.awaitEnd(this::startSide)), "fathom-membership");
    watcher.setDaemon(true);
    watcher.start();
  }

  private Exchange listenForStates(String host) throws IOException {
    try {
      return NettyExchange.listen(
          config.endpoint(host, settings.exchangePort(), CertificateRole.WORKER));
    } catch (WorkerFault fault) {
      throw new IOException(fault.getMessage(), fault);
    }
  }

  private int threads() {
    long most = launch.isSide() ? launch.memoryBytes() / SIDE_BYTES_PER_THREAD : Integer.MAX_VALUE;
    return (int) Math.min(settings.threads(), most);
  }

  /** A worker and its side process divide {@code --max-disk} between them. */
  private long maxDisk() {
    long slice = launch.sideBytes() == 0 ? 0 : settings.maxDiskBytes() / SIDE_DISK_DIVISOR;
    return launch.isSide() ? slice : settings.maxDiskBytes() - slice;
  }

  private void startSide() {
    Optional.ofNullable(side).ifPresent(SideProcess::startUnlessRunning);
  }

  /** Connecting a datagram socket picks a route, and sends nothing. */
  private String ownAddress() throws IOException {
    try (var socket = new DatagramSocket(null)) {
      InetAddress coordinator = InetAddress.getByName(connection.url().getHost());
      if (coordinator.isLoopbackAddress() || coordinator.isAnyLocalAddress()) {
        return InetAddress.getLoopbackAddress().getHostAddress();
      }
      socket.connect(new InetSocketAddress(coordinator, connection.url().getPort()));
      return socket.getLocalAddress().getHostAddress();
    } catch (IOException e) {
      throw connection.explain(e);
    }
  }

  private JoinRequest joinRequest(String host) {
    String suffix = HexFormat.of().toHexDigits(new SecureRandom().nextInt(), 6);
    String name = host.substring(0, Math.min(host.length(), MAX_HOST_CHARS)) + "#" + suffix;
    long pid = launch.isSide() ? launch.sideOf() : ProcessHandle.current().pid();
    String place = host + " " + pid + " " + config.dir().toAbsolutePath();
    return new JoinRequest(
        launch.isSide() ? name + "-side" : name,
        settings.version(),
        Engine.current().digest(),
        host,
        threads(),
        launch.sideBytes() == 0 ? null : UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString(),
        launch.isSide());
  }

  private <T> T retry(Retry.Operation<T> operation)
      throws ApiException, InterruptedException, TimeoutException {
    Duration limit = settings.giveUpAfter();
    try {
      return Retry.every(
          RETRY_MILLIS,
          operation,
          failure -> {
            if (isFinal(failure.cause())
                || (limit != null && System.nanoTime() - startNanos > limit.toNanos())) {
              throw failure.cause();
            } else if (failure.isNew()) {
              OperatorLog.line(failure.cause().getMessage() + "; trying again");
            }
          });
    } catch (IOException e) {
      if (isFinal(e)) {
        throw (ApiException) e;
      }
      throw new TimeoutException(
          e.getMessage() + "; giving up after " + TextFormat.time(requireNonNull(limit)));
    }
  }

  private static boolean isFinal(IOException fault) {
    return fault instanceof ApiException refusal && refusal.isFinal();
  }

  /** Unloads a job's classes, which would otherwise pile up, and resets the peak of memory. */
  private static void releaseMemory() {
    System.gc();
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5", StandardOpenOption.WRITE);
    } catch (IOException notLinux) {
      // Then no peak is reported either.
    }
  }

  private static String describe(Throwable fault) {
    return fault instanceof OutOfMemoryError ? "out of memory" : "internal error: " + fault;
  }

  /** Runs as the process ends. The coordinator ends the membership once the shards are saved. */
  private void leave() {
    synchronized (this) {
      isLeaving = true;
    }
    SideProcess child = side;
    try {
      if (child != null) {
        child.askToEnd();
      }
      WorkerProcess started = process;
      if (started != null) {
        if (!isOver() && started.askToLeave()) {
          OperatorLog.line("handing over, and leaving");
          started.awaitDismissal(ended);
        }
        started.dropJob();
      }
      LockedDirectory.deleteTree(states);
      if (child != null) {
        child.awaitEnd(WorkerProcess.HANDOVER_TIME);
      }
    } catch (IOException | InterruptedException e) {
      OperatorLog.line("cannot empty " + states + ": " + e.getMessage());
    }
    if (isOver()) {
      // A signal's exit code would have a scheduler start a worker that nobody is left to dismiss.
      Runtime.getRuntime().halt(0);
    }
  }

  private boolean isOver() {
    return MembershipRequest.OVER.equals(ended.getNow(""));
  }
}
