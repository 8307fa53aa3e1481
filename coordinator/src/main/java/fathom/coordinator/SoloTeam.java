package fathom.coordinator;

import fathom.protocol.Command;
import fathom.protocol.Report;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One worker in this process. A command is a method call on the coordinator's own thread. */
public final class SoloTeam implements Team {
  private static final String NAME = "worker 1";

  private final Function<Command, Report> worker;
  private final Queue<Command> commands = new ArrayDeque<>();
  private final BlockingQueue<Event> posted = new LinkedBlockingQueue<>();

  public SoloTeam(Function<Command, Report> worker) {
    this.worker = worker;
    posted.add(new Event.Joined(NAME, ""));
  }

  @Override
  public void send(Order order) {
    commands.add(order.command());
  }

  @Override
  public Event next(long timeoutMillis) throws InterruptedException {
    if (posted.isEmpty() && !commands.isEmpty()) {
      return new Event.Reported(NAME, worker.apply(commands.remove()));
    }
    Event event = posted.poll(timeoutMillis, TimeUnit.MILLISECONDS);
    return event != null ? event : new Event.Tick();
  }

  @Override
  public void post(Event event) {
    posted.add(event);
  }
}
