package fathom.report.export;

import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.text.ProblemView;
import fathom.report.text.TraceView;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A trace's part of the page. It lists every step, and the page's script shows one at a time. */
final class TraceViewer {
  private final Html html;
  private final Violation violation;
  private final Trace trace;

  /** The trace's steps, and the one that closes its cycle. */
  private final List<Trace.Step> steps;

  TraceViewer(Html html, Violation violation) {
    this.html = html;
    this.violation = violation;
    trace = violation.trace();
    steps = Stream.concat(trace.steps().stream(), Stream.ofNullable(trace.closing())).toList();
  }

  void write() {
    html.element("h2", TraceView.headline(violation));
    if (trace.missing() != null) {
      html.element("p", TraceView.missing(trace));
    }
    if (!trace.steps().isEmpty()) {
      html.element(
          "section class=\"trace\"",
          () -> html.element("nav hidden", this::controls).element("div", this::steps));
    }
    if (!trace.reasons().isEmpty()) {
      html.element("h3", TraceView.reasonsHeading(trace));
      html.element("section class=\"reasons\"", () -> trace.reasons().forEach(this::reason));
    }
    if (trace.problem() != null) {
      html.element("pre", ProblemView.render(trace.problem()));
    }
  }

  private void controls() {
    html.element("button class=\"back\"", "Previous").element("button class=\"next\"", "Next");
    html.element(
        "ol",
        () -> steps.forEach(step -> html.element("li", () -> html.element("button", step.call()))));
  }

  private void steps() {
    for (int i = 0; i < steps.size(); i++) {
      int index = i;
      html.element("article", () -> step(index)).markup("\n");
    }
  }

  private void step(int index) {
    Trace.Step step = steps.get(index);
    Integer loop = trace.loop();
    html.element("h3", (index + 1) + ". " + step.call());
    if (loop != null && index == steps.size() - 1) {
      html.element("p", TraceView.loop(trace));
    } else if (loop != null && index == loop) {
      html.element("p", TraceView.CYCLE_STARTS);
    }
    if (step.move() != null) {
      html.element("p class=\"place\"", step.move().place().toString());
      comment(step.move().comment());
    }
    if (index > 0 && step.changes().isEmpty()) {
      html.element("p", "Nothing changes.");
    } else if (index > 0) {
      html.element(
          "table class=\"changes\"",
          () -> {
            html.markup("<tr><th>Path<th>Before<th>After</tr>");
            step.changes().forEach(change -> html.element("tr", () -> change(change)));
          });
    }
    List<Trace.Variable> before = index == 0 ? step.state() : steps.get(index - 1).state();
    html.element(
        index == 0 ? "details open" : "details",
        () ->
            html.element("summary", "Whole state")
                .element("table", () -> state(step.state(), before)));
  }

  private void change(Trace.Change change) {
    String verb =
        switch (change.kind()) {
          case SET -> "";
          case GAINS -> " gains";
          case LOSES -> " loses";
        };
    html.element("td", () -> html.text(change.path()).element("i", verb))
        .element("td class=\"before\"", change.before())
        .element("td class=\"after\"", change.after());
  }

  private void state(List<Trace.Variable> state, List<Trace.Variable> before) {
    for (Trace.Variable variable :
        state.stream().sorted(Comparator.comparing(Trace.Variable::name)).toList()) {
      html.element(
          before.contains(variable) ? "tr" : "tr class=\"after\"",
          () -> html.element("td", variable.name()).element("td", variable.text()));
    }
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
