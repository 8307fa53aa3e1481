package fathom.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.encoding.Digest;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.CheckReport;
import fathom.report.text.ActionTable;
import fathom.report.text.ProblemView;
import fathom.report.text.SameCause;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import fathom.report.text.Warnings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One self-contained page. Its policy lets nothing load, and no script run but its own. */
final class HtmlPage {
  private static final List<String> STYLES =
      List.of("theme.css", "trace.css", "page.css", "profile.css");
  private static final List<String> SCRIPTS =
      List.of("dom.js", "values.js", "state.js", "sequence.js", "trace.js", "page.js");

  private static final int MAX_BARS = 120;
  private static final int CHART_WIDTH = 960;
  private static final int CHART_HEIGHT = 160;

  private final Html html = new Html();
  private final CheckReport report;
  private final Result result;

  private HtmlPage(CheckReport report) {
    this.report = report;
    result = report.result();
  }

  static String render(CheckReport report) throws IOException {
    // The modules become one, in which they need not import each other.
    String script = resources(SCRIPTS).replaceAll("(?m)^import .*\n", "");
    return new HtmlPage(report).write(resources(STYLES), script);
  }

  private String write(String style, String script) {
    String hash = Base64.getEncoder().encodeToString(Digest.sha256(script.getBytes(UTF_8)));
    String title = report.spec().getFileName() + ": " + result.verdict().name();
    html.markup("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">")
        .markup("<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; ")
        .markup("style-src 'unsafe-inline'; script-src 'sha256-" + hash + "'\">")
        .markup("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")
        .element("title", title)
        .markup("<style>" + style + "</style></head><body>\n")
        .element("main", this::body)
        .markup("\n<script type=\"module\">" + script + "</script></body></html>\n");
    return html.toString();
  }

  private void body() {
    html.element("h1", String.valueOf(report.spec().getFileName()));
    // Only "ok" is green: the other verdicts with exit code 0 prove less.
    String tone =
        result.verdict().equals(Verdict.OK)
            ? "pass"
            : result.verdict().exitCode() == 0 ? "care" : "fail";
    html.element("p class=\"verdict " + tone + "\"", Summary.verdict(report));
    Warnings.withApproximations(result)
        .forEach(warning -> html.element("p class=\"warning\"", warning));
    if (result.violations().isEmpty() && result.problem() != null) {
      html.element("pre", ProblemView.render(result.problem()));
    }
    SameCause.group(result.traces()).forEach(cause -> new TraceSection(html, cause).write());
    section("What was checked", !Summary.facts(report).isEmpty(), this::facts);
    section("New states at each depth", !result.levels().isEmpty(), this::levels);
    ProfileSection.write(html, report);
    section("Coverage", !ActionTable.rows(result).isEmpty(), this::coverage);
    html.element("footer", "Fathom " + report.version());
  }

  private void section(String title, boolean hasContent, Runnable content) {
    if (hasContent) {
      html.element("h2", title).element("section", content).markup("\n");
    }
  }

  private void facts() {
    html.element(
        "dl",
        () ->
            Summary.facts(report)
                .forEach(fact -> html.element("dt", fact.label()).element("dd", fact.text())));
  }

  /** Where there are many levels, a bar stands for several, and is as high as the largest. */
  private void levels() {
    List<Long> levels = result.levels();
    long most = Collections.max(levels);
    html.element(
        "p class=\"axis\"", "The largest level has " + TextFormat.count(most, "state") + ".");
    String box = "viewBox=\"0 0 " + CHART_WIDTH + " " + (CHART_HEIGHT + 20) + "\"";
    html.element(
        "svg class=\"levels\" role=\"img\" aria-label=\"New states at each depth\" " + box,
        () -> {
          int span = (levels.size() + MAX_BARS - 1) / MAX_BARS;
          for (int from = 0; from < levels.size(); from += span) {
            bar(from, Math.min(levels.size(), from + span), span, most);
          }
        });
  }

  private void bar(int from, int to, int span, long most) {
    int bars = (result.depth() + span - 1) / span;
    int index = from / span;
    double width = (double) CHART_WIDTH / Math.max(16, bars);
    long size = Collections.max(result.levels().subList(from, to));
    double height = Math.max(1, (double) CHART_HEIGHT * (double) size / (double) most);
    String depth =
        to - from == 1 ? "Depth " + to + ": " : "Depths " + (from + 1) + " to " + to + ": up to ";
    html.element(
        String.format(
            Locale.ROOT,
            "rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
            index * width,
            CHART_HEIGHT - height,
            width * 0.85,
            height),
        () -> html.element("title", depth + TextFormat.count(size, "state")));
    if (index % ((bars + 15) / 16) == 0) {
      html.element(
          String.format(Locale.ROOT, "text x=\"%.1f\" y=\"%d\"", index * width, CHART_HEIGHT + 15),
          TextFormat.count(from + 1));
    }
  }

  private void coverage() {
    html.markup("<table class=\"coverage\"><tr><th>Action<th class=\"figure\">Steps")
        .markup(result.sample() == null ? "<th class=\"figure\">New states" : "")
        .markup("<th>Place</tr>");
    for (ActionTable.Row row : ActionTable.rows(result)) {
      html.element(
          row.steps() == 0 ? "tr class=\"idle\"" : "tr",
          () -> {
            html.element("td", row.name())
                .element("td class=\"figure\"", TextFormat.count(row.steps()));
            if (result.sample() == null) {
              html.element("td class=\"figure\"", TextFormat.count(row.states()));
            }
            html.element("td class=\"place\"", row.place() == null ? "" : row.place().toString());
          });
    }
    html.markup("</table>");
  }

  /** A browser turns other line ends into line feeds before it hashes a script. */
  private static String resources(List<String> names) throws IOException {
    var text = new StringBuilder();
    for (String name : names) {
      try (InputStream in = HtmlPage.class.getResourceAsStream(name)) {
        text.append(new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n"));
      }
    }
    return text.toString();
  }
}
