package fathom.runner.local;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.cluster.ClusterTransport;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorSystems;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The worker processes of {@code check --nodes}, and their coordinator's node, on loopback. A
 * worker that ends is replaced, and one that the job has given up is ended.
 */
public final class LocalCluster implements WorkerTransport, AutoCloseable {
  /** How many workers in a row, for each that is wanted, may end before they have joined. */
  private static final int FAILED_STARTS = 3;

  private final LaunchSettings launch;
  private final Path runDirectory;
  private final int nodes;
  private final int threads;
  private final boolean directReads;
  private final CompletableFuture<ClusterTransport> transport;
  private final Map<String, ChildProcess> workers = new HashMap<>();
  private final Set<String> joined = new HashSet<>();
  private final Queue<Exit> exits = new ConcurrentLinkedQueue<>();
  private int started;
  private int failedStarts;
  private boolean isClosed;

  private record Exit(LocalWorker.Arguments worker, String message) {}

  /** Starts the coordinator's node in the background. */
  public LocalCluster(
      LaunchSettings launch, Path runDirectory, int nodes, int threads, boolean directReads) {
    this.launch = launch;
    this.runDirectory = runDirectory;
    this.nodes = nodes;
    this.threads = threads;
    this.directReads = directReads;
    transport = CompletableFuture.supplyAsync(LocalCluster::startTransport);
  }

  private static ClusterTransport startTransport() {
    try {
      return new ClusterTransport(Endpoint.loopback(), ActorSystems.SUSPECT_AFTER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts the workers that are missing, and does not wait for them. */
  @SuppressWarnings("FutureReturnValueIgnored") // If the node does not start, next says so.
  public synchronized void start() throws IOException {
    while (workers.size() < nodes && !isClosed) {
      var arguments = new LocalWorker.Arguments(threads, ++started, runDirectory, directReads);
      var process =
          new ChildProcess(launch, arguments, message -> exits.add(new Exit(arguments, message)));
      workers.put(arguments.name(), process);
      transport.thenAccept(node -> process.sendContact(node.contact()));
    }
  }

  @Override
  public void send(AddressedCommand command) {
    transport.join().send(command);
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    for (Exit exit = exits.poll(); exit != null; exit = exits.poll()) {
      replace(exit);
    }
    JobEvent event = transport.join().next(timeoutMillis);
    observe(event);
    return event;
  }

  private synchronized void observe(JobEvent event) {
    if (event instanceof JobEvent.Joined member) {
      joined.add(member.worker());
      failedStarts = 0;
      if (!workers.containsKey(member.worker())) {
        post(new JobEvent.Lost(member.worker(), member.worker() + " ended as it joined"));
      }
    } else if (event instanceof JobEvent.Lost lost && workers.containsKey(lost.worker())) {
      workers.get(lost.worker()).kill();
    }
  }

  private synchronized void replace(Exit exit) {
    String name = exit.worker().name();
    workers.remove(name);
    post(new JobEvent.Lost(name, exit.message()));
    ScratchDirectory.delete(exit.worker().dir());
    try {
      if (!joined.remove(name) && ++failedStarts >= FAILED_STARTS * nodes) {
        throw new IOException(exit.message());
      }
      start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void post(JobEvent event) {
    transport.join().post(event);
  }

  /** Ends the workers and waits until they are gone. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The node has no work left to wait for.
  public synchronized void close() {
    isClosed = true;
    workers.values().forEach(ChildProcess::kill);
    workers.values().forEach(ChildProcess::awaitExit);
    transport.thenAccept(ClusterTransport::close);
  }
}
