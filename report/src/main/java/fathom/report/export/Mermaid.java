package fathom.report.export;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.StateGraph;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.report.trace.MessageFlow;
import fathom.report.trace.StepCaption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Writes diagrams, within the limits that Mermaid has by default. */
final class Mermaid {
  private static final int MAX_EDGES = 500;
  private static final int MAX_CHARS = 50_000;
  private static final int MAX_STEPS = 100;
  private static final int MAX_STEP_LINES = 12;
  private static final int MAX_LINE_CHARS = 100;

  /** All that Mermaid, its Markdown or HTML could take for markup inside a quoted label. */
  private static final Pattern MARKUP =
      Pattern.compile(
          "[^\\p{L}\\p{N} ,={}'/?\\[\\]()_.:-]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])"
              + "|(?<=\\])[(:]|(?<=\\d|www)[.)]|:(?! )|^-");

  private Mermaid() {}

  /** Draws a trace: as a sequence diagram if it has messages, and then as a flowchart. */
  static List<String> trace(Violation violation) {
    MessageFlow flow = MessageFlow.of(violation.trace());
    String flowchart = fitted(violation, shown -> flowchart(violation, shown));
    if (flow.messages().isEmpty()) {
      return List.of(flowchart);
    }
    String sequence = fitted(violation, shown -> MermaidSequence.render(violation, flow, shown));
    // One step may send more messages than Mermaid draws.
    return sequence.length() > MAX_CHARS ? List.of(flowchart) : List.of(sequence, flowchart);
  }

  /** A long trace keeps its end. */
  private static String fitted(Violation violation, IntFunction<String> ofLastStates) {
    int shown = Math.min(MAX_STEPS, violation.trace().steps().size());
    String text = ofLastStates.apply(shown);
    while (text.length() > MAX_CHARS && shown > 1) {
      text = ofLastStates.apply(--shown);
    }
    return text;
  }

  /** Draws each state as what its step changed. */
  private static String flowchart(Violation violation, int shown) {
    Trace trace = violation.trace();
    int last = trace.steps().size();
    int first = last - shown + 1;
    var out = new StringBuilder(header());
    if (first > 1) {
      node(out, "s" + (first - 1), List.of(TextFormat.count(first - 1, "earlier state")), "");
    }
    for (int number = first; number <= last; number++) {
      Trace.Step step = trace.steps().get(number - 1);
      List<String> lines = new ArrayList<>(List.of("State " + number));
      var caption = new StepCaption(step, "");
      step.choices().forEach(choice -> lines.add("with " + TraceView.describe(choice)));
      caption.changes().forEach(change -> lines.add(TraceView.describe(change)));
      node(out, "s" + number, brief(lines), number == 1 ? ":::start" : "");
      if (number > 1) {
        edge(out, number - 1, caption.title(), number);
      }
    }
    if (trace.loop() != null) {
      String back = trace.closing() == null ? "stuttering" : trace.closing().call();
      edge(out, last, back + ", for ever", Math.max(first - 1, trace.loop() + 1));
    }
    List<String> explanation = new ArrayList<>(List.of(TraceView.headline(violation)));
    trace.reasons().forEach(reason -> explanation.add(TraceView.describe(reason)));
    if (trace.problem() != null) {
      explanation.add(trace.problem().message());
    }
    boolean isGoal = violation.finding().outcome() == Outcome.REACH;
    node(out, "why", brief(explanation), isGoal ? "" : ":::broken");
    return out.append(last == 0 ? "" : "  s" + last + " -.- why\n").toString();
  }

  private static List<String> brief(List<String> lines) {
    List<String> kept = new ArrayList<>();
    for (String line : lines.subList(0, Math.min(MAX_STEP_LINES, lines.size()))) {
      kept.add(line.length() > MAX_LINE_CHARS ? line.substring(0, MAX_LINE_CHARS) + "..." : line);
    }
    if (kept.size() < lines.size()) {
      kept.add("and " + (lines.size() - kept.size()) + " more");
    }
    return kept;
  }

  static String picture(Diagram diagram) {
    var out = new StringBuilder(header());
    for (int i = 0; i < diagram.nodes().size(); i++) {
      StateGraph.Node node = diagram.nodes().get(i);
      node(out, "s" + i, node.text().lines().toList(), node.depth() == 1 ? ":::start" : "");
    }
    diagram.edges().forEach(edge -> edge(out, edge.from(), edge.actions(), edge.to()));
    if (diagram.edges().size() > MAX_EDGES || out.length() > MAX_CHARS) {
      String message =
          "the picture has %s and %s, and Mermaid draws at most %s and %s"
              .formatted(
                  TextFormat.count(diagram.edges().size(), "edge"),
                  TextFormat.count(out.length(), "character"),
                  MAX_EDGES,
                  TextFormat.count(MAX_CHARS));
      String hint =
          "Draw an expression that has fewer values with --project, or write a .dot file.";
      throw new SpecException(Outcome.UNSUPPORTED, new Problem(message, null, List.of(hint)));
    }
    return out.toString();
  }

  private static String header() {
    return """
        flowchart TD
          classDef default text-align:left
          classDef start stroke-width:3px
          classDef broken stroke:red,stroke-width:3px
        """;
  }

  /** Mermaid reads Markdown in a node after its entities, but not inside a block of HTML. */
  private static void node(StringBuilder out, String id, List<String> lines, String style) {
    String label = String.join("<br>", lines.stream().map(Mermaid::escape).toList());
    out.append("  " + id + "[\"<div>" + label + "</div>\"]" + style + "\n");
  }

  private static void edge(StringBuilder out, int from, String label, int to) {
    out.append("  s" + from + " -->|\"" + escape(label) + "\"| s" + to + "\n");
  }

  /** Mermaid looks for formulas and icons after it has read the entities, so they are split. */
  private static String escape(String text) {
    return MARKUP
        .matcher(TextFormat.line(text))
        .replaceAll(found -> "#" + found.group().codePointAt(0) + ";")
        .replace("#36;", "#36;<wbr>")
        .replace("#58;fa", "#58;<wbr>fa");
  }
}
