package fathom.coordinator.api;

import fathom.coordinator.cluster.ClusterTransport;
import fathom.coordinator.jobs.JobRunner;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.api.Admission;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.JoinRequest;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Admits workers. Each holds its request open for as long as it is a member, so either end learns
 * at once when the other's process ends, and closing the response dismisses the worker.
 *
 * <p>Pekko Cluster cannot take this over. Its transport reconnects when a connection breaks, and
 * tells the failure detector nothing. So it notices a killed process only by missing heartbeats,
 * after a pause that must be longer than any garbage collection. It does notice the stalls and
 * partitions that leave this request open.
 */
public final class WorkerRegistry implements JobRunner.Members {
  private static final long HEARTBEAT_MILLIS = 250;

  /** A worker is asked for its side process again and again, in case that has been killed. */
  private static final int HEARTBEATS_PER_REMINDER = 20;

  /** Generous, since many JVMs may have to start on few cores. */
  private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(2);

  /**
   * Time for a worker that is starting, and retries twice a second, and for a client to fetch the
   * result.
   */
  private static final long LINGER_MILLIS = 3000;

  private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\..*|\\[?[0:]+1]?");

  private final String version;
  private final Duration suspectAfter;
  private final Consumer<String> log;
  private final Map<String, JoinRequest> admitted = new ConcurrentHashMap<>();
  private final Set<String> askedForSides = ConcurrentHashMap.newKeySet();
  private final Semaphore dismissals = new Semaphore(0);
  private volatile @Nullable ClusterTransport transport;
  private volatile boolean isOver;
  private volatile boolean usesSides = true;

  public WorkerRegistry(String version, Duration suspectAfter, Consumer<String> log) {
    this.version = version;
    this.suspectAfter = suspectAfter;
    this.log = log;
  }

  /** Begins to admit workers. */
  public void open(ClusterTransport started) {
    transport = started;
  }

  /** Says that there will be only one job, which has no use for side processes. */
  public void forgoSides() {
    usesSides = false;
  }

  @Override
  public @Nullable JoinRequest find(String worker) {
    return admitted.get(worker);
  }

  @Override
  public void askForSide(String worker) {
    if (usesSides) {
      askedForSides.add(worker);
    }
  }

  public boolean hasWorkers() {
    return !workers().isEmpty();
  }

  /**
   * Tells every worker to end, and every one that comes from now on. Returns once none has come for
   * a while, but waits for the first for up to the given time.
   */
  public void dismissAll(Duration most) throws InterruptedException {
    isOver = true;
    long deadlineNanos = System.nanoTime() + most.toNanos();
    if (!dismissals.tryAcquire(LINGER_MILLIS, TimeUnit.MILLISECONDS)) {
      log.accept("waiting for a worker, to tell it that the check has ended");
      if (!dismissals.tryAcquire(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return;
      }
    }
    while (dismissals.tryAcquire(LINGER_MILLIS, TimeUnit.MILLISECONDS)
        && System.nanoTime() - deadlineNanos < 0) {
      dismissals.drainPermits();
    }
  }

  private void dismiss(HttpCall call) throws IOException {
    call.send(Json.write(Admission.OVER) + "\n");
    dismissals.release();
  }

  String version() {
    return version;
  }

  /** The transport, if it can take workers. */
  ClusterTransport transport() throws ApiException {
    ClusterTransport started = transport;
    if (started == null || started.hasEnded()) {
      throw new ApiException(ApiException.UNAVAILABLE, "the coordinator is not ready for workers");
    }
    return started;
  }

  /** The workers that have joined, without their side processes. */
  List<JoinRequest> workers() {
    return members(false);
  }

  List<JoinRequest> sides() {
    return members(true);
  }

  private List<JoinRequest> members(boolean areSides) {
    ClusterTransport started = transport;
    return admitted.values().stream()
        .filter(worker -> worker.isSide() == areSides)
        .filter(worker -> started != null && started.has(worker.name()))
        .sorted(Comparator.comparing(JoinRequest::name))
        .toList();
  }

  int threads(int minWorkers) {
    return Job.expectedThreads(workers().stream().map(JoinRequest::threads).toList(), minWorkers);
  }

  void serve(HttpCall call) throws IOException, InterruptedException {
    JoinRequest worker = call.body(JoinRequest.class);
    var offered = new Engine(worker.version(), worker.engine());
    var own = new Engine(version, Engine.current().digest());
    if (!offered.equals(own)) {
      throw refuse(worker, offered.whyNotWorkerOf(own));
    }
    if (isOver) {
      call.begin(200, "application/x-ndjson");
      dismiss(call);
      return;
    }
    ClusterTransport started = transport();
    admit(worker);
    try {
      call.begin(200, "application/x-ndjson");
      call.send(Json.write(Admission.granted(started.contact(), suspectAfter)) + "\n");
      holdOpen(call, worker, started);
      if (isOver) {
        dismiss(call);
      }
    } finally {
      started.lose(
          worker.name(), worker.name() + " has ended, run out of memory, or lost its connection");
      admitted.remove(worker.name());
      askedForSides.remove(worker.name());
      if (!isOver) {
        log.accept(worker.name() + " is gone");
      }
    }
  }

  private synchronized void admit(JoinRequest worker) throws ApiException {
    for (JoinRequest other : admitted.values()) {
      if (other.name().equals(worker.name())) {
        throw refuse(worker, "another worker has its name");
      } else if (isOnLoopback(other) != isOnLoopback(worker)) {
        throw refuse(
            worker,
            "workers at %s and at %s could not reach each other: see --listen and --advertise"
                .formatted(worker.host(), other.host()));
      }
    }
    long alike = admitted.values().stream().filter(it -> it.isSide() == worker.isSide()).count();
    if (alike >= Submission.MAX_WORKERS) {
      throw new ApiException(
          ApiException.UNAVAILABLE, "the cluster has all the workers that it can use");
    }
    admitted.put(worker.name(), worker);
  }

  private static boolean isOnLoopback(JoinRequest worker) {
    return LOOPBACK.matcher(worker.host()).matches();
  }

  private ApiException refuse(JoinRequest worker, String why) {
    log.accept(worker.name() + " is refused: " + why);
    return new ApiException(ApiException.CONFLICT, why);
  }

  private void holdOpen(HttpCall call, JoinRequest worker, ClusterTransport started)
      throws IOException, InterruptedException {
    long deadlineNanos = System.nanoTime() + JOIN_TIMEOUT.toNanos();
    while (!isOver && !started.has(worker.name())) {
      if (System.nanoTime() - deadlineNanos > 0) {
        String why =
            "the worker at %s and the coordinator at %s have not reached each other: see --advertise"
                .formatted(worker.host(), URI.create(started.contact()).getAuthority());
        log.accept(why);
        call.send(Json.write(Admission.refused(why)) + "\n");
        return;
      }
      sendHeartbeat(call);
    }
    if (!isOver) {
      log.accept(worker.name() + " has joined from " + worker.host());
    }
    int beats = 0;
    while (!isOver && started.has(worker.name())) {
      if (askedForSides.contains(worker.name()) && beats++ % HEARTBEATS_PER_REMINDER == 0) {
        call.send(Json.write(Admission.START_SIDE) + "\n");
      }
      sendHeartbeat(call);
    }
  }

  private static void sendHeartbeat(HttpCall call) throws IOException, InterruptedException {
    Thread.sleep(HEARTBEAT_MILLIS);
    call.send("\n");
  }
}
