package fathom.bench.efficiency;

import static java.util.Objects.requireNonNull;

import fathom.coordinator.JobDriver;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Explorer;
import fathom.model.Model;
import fathom.model.input.CheckRequests;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.worker.Worker;
import fathom.worker.node.JobModels;
import fathom.worker.resource.SimulatedCores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A check that has run on a cluster in this process, with the times of its rounds. */
public final class MeteredCheck {
  private static final Duration NEVER = Duration.ofHours(1000);

  private final Cluster cluster;
  private final Result result;
  private final Map<String, CpuTimes> byKind;

  /** The size of a cluster. */
  public record Cluster(int workers, int threads) {
    public Cluster {
      if (workers < 1 || workers > Job.DEFAULT_SHARDS || threads < 1 || threads > 1024) {
        throw new IllegalArgumentException("a cluster has 1 to 256 workers of 1 to 1024 threads");
      }
    }

    int allThreads() {
      return workers * threads;
    }

    boolean hasRealCores() {
      return allThreads() <= Runtime.getRuntime().availableProcessors();
    }
  }

  private MeteredCheck(Cluster cluster, Result result, Map<String, CpuTimes> byKind) {
    this.cluster = cluster;
    this.result = result;
    this.byKind = byKind;
  }

  /**
   * Runs a check without checkpoints. The workers share one compiled model, and divide the heap.
   *
   * @throws IllegalArgumentException if the spec is refused
   */
  public static MeteredCheck run(
      Path spec, Path config, List<Path> libs, Cluster cluster, Path scratch)
      throws IOException, InterruptedException {
    var reading =
        new FutureTask<>(
            () ->
                FrontEnd.read(
                    spec,
                    config,
                    libs,
                    List.of(),
                    List.of(),
                    CheckRequests.NONE,
                    JavaPolicy.REFUSE));
    FrontEnd.Parsed parsed = onLargeStack(reading);
    int shards = Job.shardsFor(cluster.allThreads());
    var job = new Job(parsed.sources(), 0, true, shards, Job.UNBOUNDED, null);
    Model model =
        onLargeStack(new FutureTask<>(() -> JobModels.compile(parsed.spec(), job, line -> {})));
    // Up to an eighth of the heap is its young generation.
    long heapBytes = Runtime.getRuntime().maxMemory() / 8 * 7 / cluster.workers();
    var options = new Worker.Options(scratch, cluster.threads(), heapBytes, heapBytes / 5, false);
    var policy = new RunPolicy(NEVER, null, cluster.workers(), RunPolicy.Use.SCRATCH);
    System.setProperty(SimulatedCores.PROPERTY, "" + !cluster.hasRealCores());
    try (Store store = Stores.at(scratch.resolve("checkpoints").toString());
        var transport = new MeteredTransport(cluster.workers(), options, model)) {
      Result result = new JobDriver(job, policy, store, transport, 1).complete(status -> {});
      return new MeteredCheck(cluster, result, transport.byKind());
    } finally {
      System.clearProperty(SimulatedCores.PROPERTY);
    }
  }

  private static <T> T onLargeStack(FutureTask<T> task) throws InterruptedException {
    new Thread(null, task, "load", Explorer.STACK_BYTES).start();
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw new IllegalArgumentException(requireNonNull(e.getCause()).getMessage(), e);
    }
  }

  public boolean hasVerdict() {
    return !result.verdict().equals(Verdict.FAILED) && !result.verdict().equals(Verdict.STOPPED);
  }

  /** The times of the rounds whose kind starts so. */
  CpuTimes sum(String prefix) {
    return byKind.entrySet().stream()
        .filter(kind -> kind.getKey().startsWith(prefix))
        .map(Map.Entry::getValue)
        .reduce(CpuTimes.NONE, CpuTimes::plus);
  }

  /** The counts, a Markdown table with a row for each kind of round, and the bound. */
  public String report() {
    var text = new StringBuilder();
    text.append(
        format(
            "%s, with %,d distinct states, %,d generated and %d recoveries%n"
                + "%d workers of %d threads, on %s cores%n%n",
            result.verdict().name() + (result.problem() == null ? "" : " " + result.problem()),
            result.distinct(),
            result.generated(),
            result.recoveries().size(),
            cluster.workers(),
            cluster.threads(),
            cluster.hasRealCores() ? "real" : "simulated"));
    text.append("| Round | Barriers | Search CPU, s | Other CPU, s | Longest, s | Bound ");
    text.append("| Coordinator, s | Wall, s |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
    byKind.forEach((kind, times) -> text.append(row(kind, times)));
    if (sum(MeteredTransport.CYCLES).stretches() > 0) {
      text.append(row("All cycle checks", sum(MeteredTransport.CYCLES)));
    }
    CpuTimes all = sum("");
    double bound = all.bound(cluster.allThreads());
    return text.append(row("All", all))
        .append(
            format(
                "%nThe efficiency is at most %.1f%%. The coordinator's share of the critical path is"
                    + " %.1f%%, which lowers that to %.1f%%.%n",
                100 * bound,
                100 * all.coordinatorShare(),
                100 * bound * (1 - all.coordinatorShare())))
        .toString();
  }

  private String row(String name, CpuTimes times) {
    return format(
        "| %s | %,d | %.2f | %.2f | %.3f | %.0f%% | %.3f | %.2f |%n",
        name,
        times.stretches(),
        times.search() / 1e9,
        times.background() / 1e9,
        times.longest() / 1e9,
        100 * times.bound(cluster.allThreads()),
        times.coordinator() / 1e9,
        times.wall() / 1e9);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }
}
