package fathom.runner.engine;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobDriver;
import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Model;
import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.transport.Endpoint;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.exchange.NoExchange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Real workers on threads of this process, which exchange the states of a toy model by socket. */
public final class ToyCluster implements WorkerTransport {
  private final List<Worker> workers = new ArrayList<>();
  private final List<Exchange> exchanges = new ArrayList<>();
  private final List<ExecutorService> threads = new ArrayList<>();
  private final BlockingQueue<JobEvent> events = new LinkedBlockingQueue<>();

  private final Model model;
  private final Worker.Options each;

  ToyCluster(Model model, Worker.Options each) {
    this.model = model;
    this.each = each;
  }

  /** Adds a worker, whose name is the number of those before it. */
  void join(Exchange exchange) {
    String name = "" + workers.size();
    exchanges.add(exchange);
    threads.add(Executors.newSingleThreadExecutor());
    var options = options(each.threads(), each.heapBudgetBytes(), each.dir().resolve(name));
    workers.add(new Worker(options, exchange, (loaded, printer) -> model));
    post(new JobEvent.Joined(name, exchange.address()));
  }

  /** Ends a worker, and deletes its files. */
  void kill(int worker) {
    post(new JobEvent.Lost("" + worker, "worker " + worker + " was killed"));
    workers.get(worker).close();
  }

  void close() {
    threads.forEach(ExecutorService::shutdownNow);
    workers.forEach(Worker::close);
    exchanges.forEach(Exchange::close);
  }

  static Result search(Model model, int size, int maxDepth, Path dir) throws Exception {
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, size, RunPolicy.Use.SCRATCH);
    return search(model, job("", maxDepth), policy, 128 << 20, dir);
  }

  /** Runs a job on as many workers as it waits for, with its checkpoints in the folder. */
  static Result search(Model model, Job job, RunPolicy policy, long heapBytes, Path dir)
      throws Exception {
    return search(model, job, policy, heapBytes, dir, System::nanoTime);
  }

  /** Does so with a clock of the test's own for the coordinator. */
  static Result search(
      Model model, Job job, RunPolicy policy, long heapBytes, Path dir, LongSupplier clockNanos)
      throws Exception {
    return search(model, job, policy, options(2, heapBytes, dir), clockNanos);
  }

  /** Does so on workers of so many threads. */
  static Result searchOnThreads(
      Model model, Job job, RunPolicy policy, int threads, long heapBytes, Path dir)
      throws Exception {
    return search(model, job, policy, options(threads, heapBytes, dir), System::nanoTime);
  }

  static Worker.Options options(int threads, long heapBytes, Path dir) {
    return new Worker.Options(dir, threads, heapBytes, 16 << 20, false);
  }

  private static Result search(
      Model model, Job job, RunPolicy policy, Worker.Options each, LongSupplier clockNanos)
      throws Exception {
    Path dir = each.dir();
    var team = new ToyCluster(model, each);
    int size = policy.minWorkers();
    try (Store store = Stores.at(dir.resolve("checkpoints").toString())) {
      for (int i = 0; i < size; i++) {
        team.join(size == 1 ? new NoExchange() : NettyExchange.listen(Endpoint.loopback()));
      }
      return new JobDriver(job, policy, store, team, 1, clockNanos).complete(status -> {});
    } finally {
      team.close();
    }
  }

  public static Job job(String text, int maxDepth) {
    return job(text, maxDepth, CheckRequests.NONE);
  }

  /** Returns a job that goes on after a violation, up to that of the given rule if there is one. */
  public static Job keepingGoing(int maxDepth, String until) {
    var keepGoing = new CheckRequests.KeepGoing(until);
    return job("", maxDepth, new CheckRequests(List.of(), null, false, keepGoing));
  }

  private static Job job(String text, int maxDepth, CheckRequests requests) {
    var sources =
        new Sources(
            "Toy",
            Map.of("Toy", text),
            "Toy.cfg",
            "",
            List.of(),
            List.of(),
            List.of(),
            JavaCode.NONE,
            requests,
            Inputs.NONE);
    return new Job(sources, 0, true, 16, maxDepth, null);
  }

  @Override
  public void send(AddressedCommand order) {
    int index = Integer.parseInt(order.worker());
    Worker worker = workers.get(index);
    worker.supersede(order.command().epoch());
    threads
        .get(index)
        .execute(() -> post(new JobEvent.Reported(order.worker(), worker.handle(order.command()))));
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    JobEvent event = events.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    return event != null ? event : new JobEvent.Tick();
  }

  @Override
  public void post(JobEvent event) {
    events.add(event);
  }
}
