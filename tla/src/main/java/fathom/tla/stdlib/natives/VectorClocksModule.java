package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code VectorClocks}. */
public final class VectorClocksModule {
  private VectorClocksModule() {}

  private record Event(Value entry, Value clock, int time, Value[] hosts) {}

  /** One host's events by its own time, and how many of them have been placed. */
  private static final class History {
    final List<Event> events = new ArrayList<>();
    int placed;
  }

  /**
   * Sorts a log so that no event comes before one that its clock has seen. As in TLC, the hosts
   * take turns, each placing one event if it can. They do so in the order of their first lines,
   * where TLC's order changes from run to run.
   */
  public static Value causalOrder(
      EvalContext context, Value[] log, Closure clockOf, Closure hostOf, Closure hostsOf) {
    Map<Value, History> histories = new LinkedHashMap<>();
    for (Value entry : log) {
      Value host = hostOf.apply(context, entry);
      Value clock = clockOf.apply(context, entry);
      Value[] hosts = Values.asFiniteSet(hostsOf.apply(context, clock)).elements;
      var event = new Event(entry, clock, Values.asInt(Functions.apply(clock, host)), hosts);
      histories.computeIfAbsent(host, key -> new History()).events.add(event);
    }
    histories.values().forEach(it -> it.events.sort(Comparator.comparingInt(Event::time)));
    List<Value> sorted = new ArrayList<>();
    while (sorted.size() < log.length) {
      int before = sorted.size();
      Event waiting = null;
      for (History history : histories.values()) {
        Event next =
            history.placed < history.events.size() ? history.events.get(history.placed) : null;
        if (next != null && isReady(next, history, histories)) {
          sorted.add(next.entry());
          history.placed++;
        } else if (next != null) {
          waiting = next;
        }
      }
      if (waiting != null && sorted.size() == before) {
        throw EvalError.inData(
            "the log has no causal order: an event that this clock has seen is missing, or comes"
                + " after it: "
                + ValuePrinter.brief(waiting.clock()));
      }
    }
    return FunctionValue.tuple(sorted.toArray(Value[]::new));
  }

  private static boolean isReady(Event event, History own, Map<Value, History> histories) {
    for (Value host : event.hosts()) {
      History other = histories.get(host);
      int seen = Values.asInt(Functions.apply(event.clock(), host));
      if (other != own && seen > (other == null ? 0 : other.placed)) {
        return false;
      }
    }
    return true;
  }
}
