package fathom.coordinator;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One worker in this process. A command is a method call on the coordinator's own thread. */
public final class InProcessTransport implements WorkerTransport {
  private static final String NAME = "worker 1";

  private final Function<Command, Report> worker;
  private final Queue<Command> commands = new ArrayDeque<>();
  private final BlockingQueue<JobEvent> posted = new LinkedBlockingQueue<>();

  public InProcessTransport(Function<Command, Report> worker) {
    this.worker = worker;
    posted.add(new JobEvent.Joined(NAME, ""));
  }

  @Override
  public void send(AddressedCommand addressed) {
    commands.add(addressed.command());
  }

  @Override
  public JobEvent next(long timeoutMillis) throws InterruptedException {
    if (posted.isEmpty() && !commands.isEmpty()) {
      return new JobEvent.Reported(NAME, worker.apply(commands.remove()));
    }
    JobEvent event = posted.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    return event != null ? event : new JobEvent.Tick();
  }

  @Override
  public void post(JobEvent event) {
    posted.add(event);
  }
}
