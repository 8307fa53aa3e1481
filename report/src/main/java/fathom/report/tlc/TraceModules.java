package fathom.report.tlc;

import static java.util.stream.Collectors.joining;

import fathom.model.Place;
import fathom.model.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A trace as TLA+ text, in the forms that TLC writes to files. */
public final class TraceModules {
  private TraceModules() {}

  /** Returns the module of {@code -dumpTrace tla}. */
  public static String counterExample(String module, Trace trace) {
    return module(module, "CounterExample", graph(trace));
  }

  /** Returns the module of {@code -dumpTrace tlcplain}. */
  public static String sequence(String module, Trace trace) {
    return module(
        module,
        "Trace",
        trace.steps().stream().map(TraceModules::record).collect(joining(", ", "<<", ">>")));
  }

  /** Returns a file of {@code -simulate file=}. It has the variables, even under an alias. */
  public static String behaviour(String module, Trace trace) {
    var out = new StringBuilder("---------------- MODULE " + module + " -----------------\n");
    int number = 0;
    for (Trace.Step step : trace.steps()) {
      out.append("\\* " + TlcNotation.invocation(step) + "\nSTATE_" + ++number + " == \n");
      out.append(TlcNotation.state(step.variables())).append("\n\n");
    }
    return out.append("=".repeat(49)).append('\n').toString();
  }

  /** Returns the value that {@code -dumpTrace tlc} encodes. */
  static String withVariables(Trace trace) {
    String names =
        trace.steps().get(0).state().stream()
            .map(variable -> '"' + variable.name() + '"')
            .collect(joining(", "));
    return "[counterexample |-> " + graph(trace) + ", vars |-> {" + names + "}]";
  }

  private static String module(String name, String definition, String value) {
    return "---- MODULE %s ----\nLOCAL INSTANCE TLC\n\n%s == \n\t%s\n\n===="
        .formatted(name, definition, value);
  }

  /** TLC's {@code CounterExample}: the numbered states, and the actions between them. */
  private static String graph(Trace trace) {
    List<String> states = new ArrayList<>();
    List<String> actions = new ArrayList<>();
    for (Trace.Step step : trace.steps()) {
      String numbered = "<<" + (states.size() + 1) + ", " + record(step) + ">>";
      if (!states.isEmpty()) {
        actions.add(edge(states.get(states.size() - 1), step, numbered));
      }
      states.add(numbered);
    }
    Integer loop = trace.loop();
    if (loop != null) {
      Trace.Step back = Objects.requireNonNullElse(trace.closing(), trace.steps().get(loop));
      actions.add(edge(states.get(states.size() - 1), back, states.get(loop)));
    }
    return "[action |-> {%s}, state |-> {%s}]"
        .formatted(String.join(", ", actions), String.join(", ", states));
  }

  private static String edge(String from, Trace.Step step, String to) {
    String location = "";
    if (step.move() != null) {
      Place at = step.move().actionPlace();
      location =
          ", location |-> [beginLine |-> %s, beginColumn |-> %s, endLine |-> %s, endColumn |-> %s, module |-> \"%s\"]"
              .formatted(
                  at.line(), at.column(), at.endLine(), at.endColumn(), TlcNotation.module(at));
    }
    String name = step.action().replace("\\", "\\\\");
    return "<<" + from + ", [name |-> \"" + name + "\"" + location + "], " + to + ">>";
  }

  private static String record(Trace.Step step) {
    return step.state().stream()
        .map(variable -> variable.name() + " |-> " + variable.text())
        .collect(joining(", ", "[", "]"));
  }
}
