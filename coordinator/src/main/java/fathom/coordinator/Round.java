package fathom.coordinator;

import fathom.protocol.Report;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A barrier: some orders, the reports that answer them, and the step that follows the last one.
 *
 * @param <R> the report that each order must get
 */
final class Round<R extends Report> {
  private final List<Order> orders;
  private final Class<R> answer;
  private final Function<List<R>, Round<?>> then;
  private final BitSet awaited = new BitSet();
  private final SortedMap<Integer, R> reports = new TreeMap<>();

  /** Makes a round whose step gets the reports in the order of their workers. */
  Round(List<Order> orders, Class<R> answer, Function<List<R>, Round<?>> then) {
    this.orders = orders;
    this.answer = answer;
    this.then = then;
    for (Order order : orders) {
      awaited.set(order.worker());
    }
  }

  /** A round that asks for nothing, and so has no step after it. */
  static Round<?> idle() {
    return new Round<>(List.of(), Report.class, none -> idle());
  }

  List<Order> orders() {
    return orders;
  }

  /** Takes a report, and returns the round that is open now: this one, or the next. */
  Round<?> accept(int worker, Report report) {
    if (!awaited.get(worker) || !answer.isInstance(report)) {
      throw new IllegalStateException(
          "worker " + (worker + 1) + " sent an unexpected " + report.getClass().getSimpleName());
    }
    awaited.clear(worker);
    reports.put(worker, answer.cast(report));
    return awaited.isEmpty() ? then.apply(new ArrayList<>(reports.values())) : this;
  }
}
