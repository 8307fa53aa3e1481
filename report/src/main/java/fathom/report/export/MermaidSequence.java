package fathom.report.export;

import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.report.trace.Message;
import fathom.report.trace.MessageFlow;
import fathom.report.trace.StepCaption;
import fathom.report.trace.ValueTree;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes a sequence diagram, with a note for each step and an arrow for each message. Mermaid's
 * arrows take no time, so one stands before the step that reads its message, and says when that was
 * sent. One that is never read stands after the step that sends it.
 */
final class MermaidSequence {
  private static final int LINE_CHARS = 36;
  private static final int MAX_CONTENT_LINES = 4;
  private static final int MAX_NOTE_CHARS = 100;

  /** What ends a statement, or starts a comment, an entity, a tag, a formula or a directive. */
  private static final Pattern MARKUP =
      Pattern.compile("[#;:%<>&$\\\\\\t\\x{FB02}\\x{B6}\\p{Zl}\\p{Zp}]");

  private final StringBuilder out = new StringBuilder("sequenceDiagram\n");
  private final MessageFlow flow;

  private MermaidSequence(MessageFlow flow) {
    this.flow = flow;
  }

  /** Draws the last so many steps. */
  static String render(Violation violation, MessageFlow flow, int shown) {
    return new MermaidSequence(flow).write(violation, shown);
  }

  private String write(Violation violation, int shown) {
    Trace trace = violation.trace();
    List<Trace.Step> steps = trace.stepsWithClosing();
    int first = trace.steps().size() - shown;
    for (String lane : flow.lanes()) {
      out.append("  participant " + id(lane) + " as " + escape(ValueTree.unquoted(lane)) + "\n");
    }
    if (first > 0) {
      note("", TextFormat.count(first, "earlier state"));
    }
    for (int i = first; i < steps.size(); i++) {
      int step = i;
      flow.messages().stream().filter(it -> it.ended() == step).forEach(this::arrow);
      note(flow.actor(i), (i + 1) + ". " + new StepCaption(steps.get(i), "").brief());
      flow.messages().stream()
          .filter(it -> it.ended() < 0 && it.sent() == step)
          .forEach(this::arrow);
      if (Integer.valueOf(i).equals(trace.loop()) && !trace.stutters()) {
        note("", TraceView.CYCLE_STARTS);
      }
    }
    if (trace.loop() != null) {
      note("", TraceView.loop(trace));
    }
    note("", TraceView.headline(violation));
    return out.toString();
  }

  private void arrow(Message message) {
    String kind =
        switch (message.fate()) {
          case RECEIVED -> "->>";
          case LOST -> "--x";
          case IN_FLIGHT -> "-->>";
        };
    String when =
        switch (message.fate()) {
          case RECEIVED -> "sent in " + (message.sent() + 1);
          case LOST -> "sent in " + (message.sent() + 1) + ", lost";
          case IN_FLIGHT -> "in flight";
        };
    List<String> lines = new ArrayList<>(List.of(message.type() + " (" + when + ")"));
    lines.addAll(filled(message.contents()));
    String label = String.join("<br>", lines.stream().map(MermaidSequence::escape).toList());
    out.append("  " + id(message.from()) + kind + id(message.to()) + ": " + label + "\n");
  }

  private static List<String> filled(List<String> contents) {
    List<String> lines = new ArrayList<>();
    for (String content : contents) {
      int last = lines.size() - 1;
      if (last >= 0 && lines.get(last).length() + content.length() + 2 <= LINE_CHARS) {
        lines.set(last, lines.get(last) + ", " + content);
      } else if (lines.size() < MAX_CONTENT_LINES) {
        lines.add(cut(content, LINE_CHARS + 12));
      } else {
        lines.add("...");
        break;
      }
    }
    return lines;
  }

  /** Puts a note on a server's lane, or with none across all. */
  private void note(String server, String text) {
    List<String> lanes = flow.lanes();
    String over =
        server.isEmpty() ? id(lanes.get(0)) + "," + id(lanes.get(lanes.size() - 1)) : id(server);
    out.append("  Note over " + over + ": " + escape(cut(text, MAX_NOTE_CHARS)) + "\n");
  }

  private String id(String lane) {
    return "p" + flow.lanes().indexOf(lane);
  }

  private static String cut(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + "...";
  }

  private static String escape(String text) {
    return MARKUP
        .matcher(TextFormat.line(text))
        .replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
  }
}
