package fathom.worker.node;

import fathom.model.Explorer;
import fathom.protocol.Engine;
import fathom.protocol.Verdict;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.JoinRequest;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.report.progress.OperatorLog;
import fathom.report.text.TextFormat;
import fathom.storage.LockedDirectory;
import fathom.tla.parse.FrontEnd;
import fathom.transport.Endpoint;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.tls.CertificateRole;
import fathom.worker.Worker;
import fathom.worker.exchange.NettyExchange;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The process of {@code fathom worker}. It joins once. When it loses its seat, for whatever reason,
 * it starts a new JVM, which joins again under a new name: so nothing of a job that hung, or ran
 * out of memory, or went on without it, reaches the next.
 */
public final class StandingWorker {
  private static final long RETRY_MILLIS = 500;

  /** How long it waits to hand its shards over. */
  private static final Duration LEAVE_TIME = Duration.ofMinutes(5);

  private static final int MAX_HOST_CHARS = 40;

  private final Settings settings;
  private final NodeConfig premises;
  private final ApiConnection connection;
  private final Path states;
  private final CompletableFuture<String> loss = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private volatile @Nullable WorkerNode node;
  private volatile @Nullable Worker worker;
  private boolean isLeaving;

  /**
   * What only a worker is told.
   *
   * @param listen null for the address by which this host reaches the coordinator
   * @param exchangePort 0 for any free one
   * @param patience how long it tries to reach a coordinator; null for ever
   * @param words the command line, with which it starts again
   */
  public record Settings(
      @Nullable String listen,
      int exchangePort,
      int threads,
      boolean directReads,
      @Nullable Duration patience,
      String version,
      LaunchSettings launch,
      List<String> words) {}

  public StandingWorker(NodeConfig premises, ApiConnection connection, Settings settings) {
    this.premises = premises;
    this.connection = connection;
    this.settings = settings;
    states = premises.dir().resolve("fathom-states");
  }

  /**
   * Serves until a signal ends the process, a batch ends, its patience does, or it is turned away
   * for good. Returns the exit code.
   */
  public int run() throws IOException, InterruptedException {
    try (LockedDirectory unused = LockedDirectory.claim(premises.dir(), TextFormat::reason)) {
      LockedDirectory.deleteTree(states);
      var restart = new JvmRestart(settings.launch(), settings.words());
      Runtime.getRuntime().addShutdownHook(new Thread(this::leave, "fathom-leave"));
      Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> lose(fault));
      try {
        join();
      } catch (TimeoutException e) {
        OperatorLog.line(String.valueOf(e.getMessage()));
        return Verdict.STOPPED.exitCode();
      }
      String reason = loss.join();
      if (reason.equals(MembershipRequest.OVER)) {
        OperatorLog.line(reason);
        return 0;
      }
      synchronized (this) {
        while (isLeaving) {
          wait();
        }
        try {
          OperatorLog.line(reason + "; starting afresh");
        } finally {
          restart.run();
        }
      }
      throw new IOException("cannot start " + settings.launch().script() + " again");
    }
  }

  private void join() throws IOException, InterruptedException, TimeoutException {
    String host = settings.listen() != null ? settings.listen() : persistently(this::ownAddress);
    Endpoint control =
        premises.endpoint(
            host, premises.controlPort(), CertificateRole.COORDINATOR, CertificateRole.WORKER);
    Endpoint data = premises.endpoint(host, settings.exchangePort(), CertificateRole.WORKER);
    NettyExchange exchange;
    try {
      exchange = NettyExchange.listen(data);
    } catch (WorkerFault fault) {
      throw new IOException(fault.getMessage(), fault);
    }
    MembershipRequest seat =
        persistently(() -> MembershipRequest.take(connection, applicant(control.advertised())));
    if (seat.isOver()) {
      loss.complete(MembershipRequest.OVER);
      return;
    }
    var started = new WorkerNode(seat.name(), control, seat.patience());
    node = started;
    OperatorLog.line("joining " + connection.url() + " as " + seat.name());
    start("fathom-worker", Explorer.STACK_BYTES, () -> serve(started, seat, exchange));
    start("fathom-seat", 0, () -> loss.complete(seat.awaitLoss()));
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

  private JoinRequest applicant(String host) {
    String life = HexFormat.of().toHexDigits(new SecureRandom().nextInt(), 6);
    String name = host.substring(0, Math.min(host.length(), MAX_HOST_CHARS)) + "#" + life;
    return new JoinRequest(
        name, settings.version(), Engine.current().digest(), host, settings.threads());
  }

  private interface Attempt<T> {
    T make() throws IOException;
  }

  private <T> T persistently(Attempt<T> attempt)
      throws ApiException, InterruptedException, TimeoutException {
    Duration patience = settings.patience();
    String told = "";
    while (true) {
      try {
        return attempt.make();
      } catch (IOException e) {
        if (e instanceof ApiException denial && denial.isFinal()) {
          throw denial;
        }
        if (patience != null && System.nanoTime() - startNanos > patience.toNanos()) {
          throw new TimeoutException(
              e.getMessage() + "; giving up after " + TextFormat.time(patience));
        }
        if (!told.equals(e.toString())) {
          OperatorLog.line(e.getMessage() + "; trying again");
        }
        told = e.toString();
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private void serve(WorkerNode started, MembershipRequest seat, NettyExchange exchange) {
    var own =
        new Worker(
            settings.launch().workerOptions(states, settings.threads(), settings.directReads()),
            exchange,
            (job, printer) -> JobModels.compile(FrontEnd.parse(job.sources()), job, printer),
            location -> RelayStore.unlessInReach(connection, location));
    worker = own;
    try {
      started.serve(
          seat.contact(), exchange.address(), command -> handle(own, command), own::supersede);
      loss.complete("the coordinator has let this worker go");
    } catch (InterruptedException e) {
      lose(e);
    }
  }

  private static Report handle(Worker own, Command command) {
    Report report = own.handle(command);
    if (command instanceof Command.Finish) {
      // Unloads the job's classes, which nothing else would do until many jobs had piled up.
      System.gc();
      forgetPeakMemory();
    }
    return report;
  }

  private static void forgetPeakMemory() {
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5", StandardOpenOption.WRITE);
    } catch (IOException notLinux) {
      // Then no peak is reported either.
    }
  }

  private void lose(Throwable fault) {
    loss.complete(fault instanceof OutOfMemoryError ? "out of memory" : "internal error: " + fault);
  }

  private static void start(String name, long stackBytes, Runnable task) {
    var thread = new Thread(null, task, name, stackBytes);
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs as the process ends. The coordinator closes the seat once the shards are safe. */
  private void leave() {
    synchronized (this) {
      isLeaving = true;
    }
    try {
      WorkerNode started = node;
      long deadlineNanos = System.nanoTime() + LEAVE_TIME.toNanos();
      if (started != null && !isOver() && started.askToLeave()) {
        OperatorLog.line("handing over, and leaving");
        while (!loss.isDone() && started.askToLeave() && System.nanoTime() - deadlineNanos < 0) {
          Thread.sleep(RETRY_MILLIS);
        }
      }
      Worker own = worker;
      if (own != null) {
        own.close();
      }
      LockedDirectory.deleteTree(states);
    } catch (IOException | InterruptedException e) {
      OperatorLog.line("cannot empty " + states + ": " + e.getMessage());
    }
    if (isOver()) {
      // A signal's exit code would have a scheduler start a worker that nobody is left to dismiss.
      Runtime.getRuntime().halt(0);
    }
  }

  private boolean isOver() {
    return MembershipRequest.OVER.equals(loss.getNow(""));
  }
}
