package fathom.cli;

import fathom.coordinator.Event;
import fathom.coordinator.Order;
import fathom.coordinator.Run;
import fathom.coordinator.Team;
import fathom.model.Model;
import fathom.model.Sources;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.NettyExchange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Real workers on threads of this process, which exchange the states of a toy model by socket. */
final class ToyTeam implements Team {
  private final List<Worker> workers = new ArrayList<>();
  private final List<Exchange> exchanges = new ArrayList<>();
  private final List<String> addresses = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CompletionService<Event> events = new ExecutorCompletionService<>(threads);

  private ToyTeam() {}

  static Result search(Model model, int size, int maxDepth, Path dir) throws Exception {
    var team = new ToyTeam();
    try {
      for (int i = 0; i < size; i++) {
        NettyExchange netty = size == 1 ? null : NettyExchange.listen("127.0.0.1");
        Exchange exchange = netty == null ? Exchange.alone() : netty;
        team.addresses.add(netty == null ? "" : netty.address());
        team.exchanges.add(exchange);
        team.workers.add(
            new Worker(
                new Worker.Options(dir.resolve("" + i), 2, 128 << 20, 16 << 20, false),
                exchange,
                (job, printer) -> model));
      }
      return new Run(job("", maxDepth), team, System::nanoTime).complete(status -> {});
    } finally {
      team.threads.shutdownNow();
      team.workers.forEach(Worker::close);
      team.exchanges.forEach(Exchange::close);
    }
  }

  static Job job(String text, int maxDepth) {
    var sources = new Sources("Toy", Map.of("Toy", text), "Toy.cfg", "", List.of(), List.of());
    return new Job(sources, 0, true, 16, maxDepth);
  }

  @Override
  public List<String> addresses() {
    return addresses;
  }

  @Override
  public void send(Order order) {
    Worker worker = workers.get(order.worker());
    events.submit(() -> new Event.Reported(order.worker(), worker.handle(order.command())));
  }

  @Override
  public Event next() throws InterruptedException {
    try {
      return events.take().get();
    } catch (ExecutionException e) {
      throw new AssertionError("a worker threw instead of reporting", e);
    }
  }
}
