package fathom.report.export;

import fathom.model.Trace;
import fathom.protocol.api.Json;
import fathom.report.text.ProblemView;
import fathom.report.text.SameCause;
import fathom.report.text.TraceView;
import java.util.List;

/** A trace's part of the page. It is plain text until the page's script makes a viewer of it. */
final class TraceSection {
  private final Html html;
  private final SameCause cause;
  private final Trace trace;

  TraceSection(Html html, SameCause cause) {
    this.html = html;
    this.cause = cause;
    trace = cause.first().trace();
  }

  void write() {
    html.element("h2", TraceView.headline(cause.first()));
    if (trace.missing() != null) {
      html.element("p", TraceView.missing(trace));
    }
    if (!trace.steps().isEmpty()) {
      html.element("section class=\"trace card\"", this::viewer);
    }
    if (!trace.reasons().isEmpty()) {
      html.element("h3", TraceView.reasonsHeading(trace));
      html.element("section class=\"reasons\"", () -> trace.reasons().forEach(this::reason));
    }
    if (trace.problem() != null) {
      html.element("pre", ProblemView.render(trace.problem()));
    }
    if (!cause.others().isEmpty()) {
      html.element("p", cause.elsewhere());
    }
  }

  private void viewer() {
    var steps = new Trace(trace.steps(), null, List.of(), trace.loop(), trace.closing(), null);
    html.element("pre", TraceView.render(steps, false, 0))
        .element("div class=\"data\" hidden", Json.write(TraceData.of(trace)));
  }

  private void reason(Trace.Reason reason) {
    html.element(
        "div style=\"margin-left: " + 2 * reason.depth() + "ch\"",
        () -> {
          html.element("code", TraceView.describe(reason));
          if (!reason.formula().isEmpty()) {
            html.text(" ").element("span class=\"place\"", reason.place().toString());
            comment(reason.comment());
            for (Trace.Term term : reason.values()) {
              html.element("code class=\"where\"", "where " + TraceView.describe(term));
            }
          }
        });
  }

  private void comment(String text) {
    if (!text.isEmpty()) {
      html.element("p class=\"comment\"", text);
    }
  }
}
