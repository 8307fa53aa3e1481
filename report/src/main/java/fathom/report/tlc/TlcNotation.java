package fathom.report.tlc;

import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.value.Value;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How TLC writes a step, a state, a place and the time. */
final class TlcNotation {
  private TlcNotation() {}

  static String action(Trace.Step step) {
    String place = step.move() == null ? "" : " " + location(step.move().actionPlace());
    return "<" + step.action() + place + ">";
  }

  /** Returns an action as current TLC writes it in a file: with its arguments. */
  static String invocation(Trace.Step step) {
    return "<" + step.signature() + action(step).substring(1 + step.action().length());
  }

  /** TLC writes a lone variable without a bullet. */
  static String state(List<Trace.Variable> variables) {
    return variables.size() == 1 ? conjunction(variables).substring(3) : conjunction(variables);
  }

  static String conjunction(List<Trace.Variable> variables) {
    var lines = new StringBuilder();
    variables.forEach(
        variable -> lines.append("/\\ " + variable.name() + " = " + variable.text() + "\n"));
    return lines.toString();
  }

  static String state(Map<String, Value> values) {
    return state(
        values.entrySet().stream()
            .map(it -> new Trace.Variable(it.getKey(), it.getValue().toString(), ""))
            .toList());
  }

  static String location(Place place) {
    return "line %s, col %s to line %s, col %s of module %s"
        .formatted(place.line(), place.column(), place.endLine(), place.endColumn(), module(place));
  }

  static String module(Place place) {
    return place.file().replaceFirst("\\.tla$", "");
  }

  static String now() {
    return LocalDateTime.now(ZoneId.systemDefault())
        .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT));
  }
}
