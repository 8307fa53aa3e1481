package fathom.worker;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.protocol.control.Witness;
import fathom.transport.Endpoint;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.exchange.NoExchange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Real workers on loopback, led level by level as a coordinator would lead them. */
final class WorkerGroup implements AutoCloseable {
  final List<Worker> workers = new ArrayList<>();
  final List<Exchange> exchanges = new ArrayList<>();
  final List<Long> levels = new ArrayList<>();
  final List<Witness> witnesses = new ArrayList<>();
  long generated;
  long candidates;
  boolean invariantFailed;
  long sliceMillis = 1000;
  long epoch;

  /** Whether the successors stay with the workers that find them. */
  boolean retains;

  /** How many states each worker had of the last level that was kept. */
  long[] promoted;

  private final List<ExecutorService> threads = new ArrayList<>();
  private ShardMap map;
  private long[] sent;

  WorkerGroup(int size, Worker.Options options, Model model) {
    this(size, options, printer -> model);
  }

  WorkerGroup(int size, Worker.Options options, Function<Consumer<String>, Model> models) {
    for (int i = 0; i < size; i++) {
      exchanges.add(size == 1 ? new NoExchange() : NettyExchange.listen(Endpoint.loopback()));
      workers.add(new Worker(options, exchanges.get(i), (job, printer) -> models.apply(printer)));
      threads.add(Executors.newSingleThreadExecutor());
    }
  }

  static Job job(int shards, int maxDepth) {
    Sources sources = new Sources("Toy", Map.of(), "Toy.cfg", "", List.of(), List.of());
    return new Job(sources, 0, true, shards, maxDepth, null);
  }

  /** Loads a job in a new epoch, and routes its initial states. */
  WorkerGroup start(int shards, int maxDepth) {
    epoch++;
    levels.clear();
    generated = 0;
    map = ShardMap.even(shards, exchanges.stream().map(Exchange::address).toList());
    sent = new long[workers.size()];
    all(Report.Loaded.class, i -> new Command.Load(epoch, job(shards, maxDepth), map, i, false));
    var seed = new Command.Seed(epoch, Command.Seed.Scope.ALL);
    count(expect(Report.Seeded.class, ask(0, seed).join()).routed());
    return this;
  }

  WorkerGroup start(int shards) {
    return start(shards, Job.UNBOUNDED);
  }

  /** Goes on until the space ends or an invariant fails. */
  WorkerGroup explore() {
    while (!invariantFailed && deduplicate()) {
      expand();
    }
    return this;
  }

  /** Deduplicates the next level, and says whether it has a state. */
  boolean deduplicate() {
    boolean areRetained = retains && !levels.isEmpty();
    List<Report.Deduplicated> reports =
        all(
            Report.Deduplicated.class,
            i -> new Command.Deduplicate(epoch, levels.size() + 1, sent[i], areRetained));
    long fresh = 0;
    for (int i = 0; i < sent.length; i++) {
      assertThat(reports.get(i).received()).isEqualTo(sent[i]);
      candidates += sent[i];
      sent[i] = 0;
      fresh += reports.get(i).fresh();
    }
    if (areRetained) {
      promote(reports);
    }
    return fresh > 0 && levels.add(fresh);
  }

  private void promote(List<Report.Deduplicated> deduplicated) {
    long[] expected = new long[workers.size()];
    Arrays.setAll(
        expected, i -> deduplicated.stream().mapToLong(report -> report.freshBySender()[i]).sum());
    List<Report.Promoted> reports =
        all(
            Report.Promoted.class,
            i -> new Command.PromoteRetained(epoch, levels.size() + 1, expected[i]));
    promoted = reports.stream().mapToLong(Report.Promoted::states).toArray();
    assertThat(promoted).isEqualTo(expected);
  }

  void expand() {
    while (slice(false) > 0) {
      List<Report.Drained> reports =
          all(Report.Drained.class, i -> new Command.Drain(epoch, sent[i]));
      assertThat(reports.stream().mapToLong(Report.Drained::received).toArray()).isEqualTo(sent);
    }
  }

  /** Expands for one slice, and returns how many states remain. */
  long slice(boolean haltsOnFailure) {
    Command command =
        new Command.Expand(epoch, levels.size(), sliceMillis, haltsOnFailure, retains, 0);
    List<Report.Expanded> reports = all(Report.Expanded.class, i -> command);
    reports.forEach(this::count);
    return reports.stream().mapToLong(Report.Expanded::remaining).sum();
  }

  private void count(Report.Expanded report) {
    generated += report.generated();
    invariantFailed |= report.invariantFailed();
    witnesses.addAll(report.witnesses());
    for (int i = 0; i < sent.length; i++) {
      sent[i] += report.sent()[i];
    }
  }

  /** The high parts from an initial state to one of the given depth. */
  long[] pathTo(long high, int depth) {
    long[] path = new long[depth];
    path[depth - 1] = high;
    for (int at = depth; at > 1; at--) {
      Command find = new Command.FindParents(epoch, at, List.of(path[at - 1]));
      Report report = ask(map.ownerOf(path[at - 1]), find).join();
      path[at - 2] = expect(Report.Parents.class, report).ancestors().get(0)[0];
    }
    return path;
  }

  List<Report.Done> finish() {
    return all(Report.Done.class, i -> new Command.Finish(epoch));
  }

  CompletableFuture<Report> ask(int worker, Command command) {
    return CompletableFuture.supplyAsync(
        () -> workers.get(worker).handle(command), threads.get(worker));
  }

  <T extends Report> List<T> all(Class<T> type, IntFunction<Command> commands) {
    List<CompletableFuture<Report>> answers =
        IntStream.range(0, workers.size()).mapToObj(i -> ask(i, commands.apply(i))).toList();
    return answers.stream().map(answer -> expect(type, answer.join())).toList();
  }

  private static <T extends Report> T expect(Class<T> type, Report report) {
    if (report instanceof Report.Failed failed && type != Report.Failed.class) {
      throw new Failure(failed.message());
    }
    return type.cast(report);
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
    exchanges.forEach(Exchange::close);
    threads.forEach(ExecutorService::shutdown);
  }

  /** A worker's failure report, where another was due. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
      super(message);
    }
  }
}
