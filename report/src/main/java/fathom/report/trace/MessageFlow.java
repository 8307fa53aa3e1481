package fathom.report.trace;

import fathom.model.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The servers of a trace, and the messages between them. All servers are given by their text.
 *
 * @param groups the sets that index variables, from the one that indexes most
 * @param lanes the servers of a sequence diagram
 * @param actors who takes each step, or nothing; empty if there are no messages
 */
public record MessageFlow(
    List<List<String>> groups, List<String> lanes, List<Message> messages, List<String> actors) {
  private static final int MAX_STEPS = 2000;
  private static final long MAX_CHARS = 8 << 20;

  /** Each distinct value is taken apart, which costs some fifty bytes for a character. */
  private static final long MAX_DISTINCT_CHARS = 512 << 10;

  /**
   * Reads a trace with its closing step. Of a large one, it only finds the servers at its start.
   */
  public static MessageFlow of(Trace trace) {
    List<Trace.Step> steps = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    long chars = 0;
    long distinctChars = 0;
    for (Trace.Step step : trace.steps()) {
      for (Trace.Variable variable : step.variables()) {
        chars += variable.text().length();
        distinctChars += seen.add(variable.text()) ? variable.text().length() : 0;
      }
      if (chars > MAX_CHARS || distinctChars > MAX_DISTINCT_CHARS || steps.size() == MAX_STEPS) {
        return new MessageFlow(new TraceShape(steps).groups, List.of(), List.of(), List.of());
      }
      steps.add(step);
    }
    if (trace.closing() != null) {
      steps.add(trace.closing());
    }
    var shape = new TraceShape(steps);
    var tracker = new MessageTracker(shape, steps.stream().map(Trace.Step::name).toList());
    return new MessageFlow(
        shape.groups,
        List.copyOf(tracker.lanes),
        tracker.messages,
        tracker.messages.isEmpty() ? List.of() : tracker.actors);
  }

  /** Returns who takes a step, or nothing. */
  public String actor(int step) {
    return step < actors.size() ? actors.get(step) : "";
  }
}
