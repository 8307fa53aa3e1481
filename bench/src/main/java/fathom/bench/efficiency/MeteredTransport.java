package fathom.bench.efficiency;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.WorkerTransport;
import fathom.model.Explorer;
import fathom.model.Model;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ControlCodec;
import fathom.transport.pekko.ControlMessage;
import fathom.transport.pekko.MessageAssembler;
import fathom.worker.Worker;
import fathom.worker.exchange.Exchange;
import fathom.worker.exchange.NettyExchange;
import fathom.worker.exchange.NoExchange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Workers in this process, whose threads are measured at every barrier. They exchange states over
 * loopback, and commands and reports are encoded and decoded as for the wire.
 */
final class MeteredTransport implements WorkerTransport, AutoCloseable {
  /** Begins the kind of each round of a cycle check. */
  static final String CYCLES = "Cycles";

  private final List<Node> nodes = new ArrayList<>();
  private final BlockingQueue<Supplier<JobEvent>> events = new LinkedBlockingQueue<>();
  private final ControlCodec codec = new ControlCodec();
  private final ThreadMeter meter = new ThreadMeter();
  private final Map<String, CpuTimes> byKind = new LinkedHashMap<>();
  private String kind = "";
  private int unanswered;

  private record Node(Worker worker, Exchange exchange, ExecutorService commands) {}

  MeteredTransport(int workers, Worker.Options options, Model model) {
    for (int i = 0; i < workers; i++) {
      Exchange exchange =
          workers == 1 ? new NoExchange() : NettyExchange.listen(Endpoint.loopback());
      ExecutorService commands =
          Executors.newSingleThreadExecutor(
              body -> new Thread(null, body, ThreadMeter.COMMAND_THREAD, Explorer.STACK_BYTES));
      nodes.add(
          new Node(new Worker(options, exchange, (job, printer) -> model), exchange, commands));
      post(new JobEvent.Joined("" + i, exchange.address()));
    }
    meter.endStretch();
  }

  /** The times by the kind of their rounds, in the order in which each first came. */
  Map<String, CpuTimes> byKind() {
    return byKind;
  }

  @Override
  public void send(AddressedCommand addressed) {
    Command command = addressed.command();
    if (!(command instanceof Command.Superstep step)) {
      kind = command.getClass().getSimpleName();
    } else if (step.task() != null) {
      kind = CYCLES + ": " + step.task().getClass().getSimpleName();
    }
    unanswered++;
    Node node = nodes.get(Integer.parseInt(addressed.worker()));
    node.worker().supersede(command.epoch());
    List<ControlMessage.Part> sent = codec.encode(addressed.worker(), 1, command);
    node.commands()
        .execute(
            () -> {
              Report report = node.worker().handle(decode(sent, Command.class));
              List<ControlMessage.Part> answer = codec.encode(addressed.worker(), 1, report);
              events.add(
                  () -> new JobEvent.Reported(addressed.worker(), decode(answer, Report.class)));
            });
  }

  private <T> T decode(List<ControlMessage.Part> parts, Class<T> type) {
    var assembler = new MessageAssembler();
    List<byte[]> whole = parts.stream().flatMap(part -> assembler.add(part).stream()).toList();
    return codec.decode(whole.get(0), type);
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    Supplier<JobEvent> arrived = events.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    JobEvent event = arrived == null ? new JobEvent.Tick() : arrived.get();
    if (event instanceof JobEvent.Reported && --unanswered == 0) {
      byKind.merge(kind, meter.endStretch(), CpuTimes::plus);
    }
    return event;
  }

  @Override
  public void post(JobEvent event) {
    events.add(() -> event);
  }

  @Override
  public void close() {
    for (Node node : nodes) {
      node.commands().shutdownNow();
      node.worker().close();
      node.exchange().close();
    }
  }
}
