package fathom.coordinator.round;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A barrier: some commands, the reports that answer them, and the step that follows the last one.
 *
 * @param <R> the report that each command must get
 */
public final class Round<R extends Report> {
  private final List<Ask> asks;
  private final Class<R> answer;
  private final Function<List<R>, Round<?>> then;
  private final BitSet awaited = new BitSet();
  private final SortedMap<Integer, R> reports = new TreeMap<>();

  /** A command, and the index of the worker that it is for. */
  public record Ask(int worker, Command command) {}

  /** Makes a round whose step gets the reports in the order of their workers. */
  public Round(List<Ask> asks, Class<R> answer, Function<List<R>, Round<?>> then) {
    this.asks = asks;
    this.answer = answer;
    this.then = then;
    for (Ask ask : asks) {
      awaited.set(ask.worker());
    }
  }

  /** A round that asks for nothing, and so has no step after it. */
  public static Round<?> idle() {
    return new Round<>(List.of(), Report.class, none -> idle());
  }

  /** A round that asks each of so many workers. */
  public static <R extends Report> Round<R> all(
      int workers,
      IntFunction<Command> command,
      Class<R> answer,
      Function<List<R>, Round<?>> then) {
    List<Ask> asks = new ArrayList<>();
    for (int worker = 0; worker < workers; worker++) {
      asks.add(new Ask(worker, command.apply(worker)));
    }
    return new Round<>(asks, answer, then);
  }

  /** A round that asks the first worker. */
  public static <R extends Report> Round<R> one(
      Command command, Class<R> answer, Function<List<R>, Round<?>> then) {
    return all(1, worker -> command, answer, then);
  }

  public List<Ask> asks() {
    return asks;
  }

  /** Whether its commands are of the given kind. */
  public boolean asksFor(Class<? extends Command> kind) {
    return !asks.isEmpty() && kind.isInstance(asks.get(0).command());
  }

  /** Takes a report, and returns the round that is open now: this one, or the next. */
  public Round<?> accept(int worker, Report report) {
    if (!awaited.get(worker) || !answer.isInstance(report)) {
      throw new IllegalStateException(
          "worker " + (worker + 1) + " sent an unexpected " + report.getClass().getSimpleName());
    }
    awaited.clear(worker);
    reports.put(worker, answer.cast(report));
    return awaited.isEmpty() ? then.apply(new ArrayList<>(reports.values())) : this;
  }
}
