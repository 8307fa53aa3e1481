package fathom.coordinator;

import fathom.protocol.Command;
import fathom.protocol.Report;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/** One worker in this process. A command is a method call on the coordinator's own thread. */
public final class SoloTeam implements Team {
  private final Function<Command, Report> worker;
  private final Queue<Command> commands = new ArrayDeque<>();

  public SoloTeam(Function<Command, Report> worker) {
    this.worker = worker;
  }

  @Override
  public List<String> addresses() {
    return List.of("");
  }

  @Override
  public void send(Order order) {
    commands.add(order.command());
  }

  @Override
  public Event next() {
    return new Event.Reported(0, worker.apply(commands.remove()));
  }
}
