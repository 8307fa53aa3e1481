package fathom.report.export;

import fathom.report.CheckReport;
import fathom.report.profile.ProfileFindings;
import fathom.report.profile.ValueGrowth;
import fathom.report.text.ProfileView;
import fathom.report.text.TextFormat;
import java.util.List;
import java.util.Locale;

/** The page's part for {@code --profile}. Unlike the terminal, it leaves no row out. */
final class ProfileSection {
  private static final int MAX_BARS = 40;
  private static final int CURVE_WIDTH = 160;
  private static final int CURVE_HEIGHT = 20;

  private final Html html;
  private final ProfileFindings profile;
  private final ProfileView view;

  private ProfileSection(Html html, CheckReport report, ProfileFindings profile) {
    this.html = html;
    this.profile = profile;
    view = new ProfileView(report, profile);
  }

  /** Adds it to a page, if the check has a profile. */
  static void write(Html html, CheckReport report) {
    ProfileFindings profile = ProfileFindings.of(report);
    if (profile != null) {
      var section = new ProfileSection(html, report, profile);
      html.element("h2", "Where the states come from")
          .element("section class=\"profile\"", section::values)
          .element("h2", "Where the time goes")
          .element("section class=\"profile\"", section::times);
    }
  }

  private void values() {
    view.unbounded().forEach(sentence -> html.element("p class=\"warning\"", sentence));
    html.element("p", view.aboutValues());
    html.element(
        "div class=\"parts\"",
        () -> {
          html.markup("<div class=\"part heads\"><span>Variable</span><span class=\"figure\">")
              .markup(
                  "Values</span><span>By depth</span><span>Growth</span><span>Largest</span></div>");
          profile.variables().forEach(this::variable);
        });
  }

  /** A variable folds its parts away, unless one of them seems to grow without bound. */
  private void variable(ValueGrowth variable) {
    if (variable.parts().isEmpty()) {
      row("div", variable);
      return;
    }
    html.element(
        variable.parts().stream().anyMatch(ValueGrowth::seemsUnbounded)
            ? "details open"
            : "details",
        () -> {
          row("summary", variable);
          variable.withParts().skip(1).forEach(part -> row("div", part));
        });
  }

  private void row(String tag, ValueGrowth part) {
    html.element(
        tag + (part.isRising() ? " class=\"part rising\"" : " class=\"part\""),
        () -> {
          html.element("code", part.name())
              .element("span class=\"figure\"", ProfileView.count(part));
          curve(part);
          html.element("span", view.growth(part)).element("span", ProfileView.largest(part));
        });
  }

  private void curve(ValueGrowth part) {
    List<ValueGrowth.Point> points = part.curve(profile.wholeDepth(), MAX_BARS);
    double most = (double) Math.max(1, part.sketch().count(profile.wholeDepth()));
    double width = (double) CURVE_WIDTH / points.size();
    html.markup("<svg role=\"img\" aria-label=\"Values by depth\" ")
        .markup("viewBox=\"0 0 " + CURVE_WIDTH + " " + CURVE_HEIGHT + "\">");
    for (int i = 0; i < points.size(); i++) {
      ValueGrowth.Point point = points.get(i);
      double height = Math.max(1, CURVE_HEIGHT * (double) point.values() / most);
      String title =
          TextFormat.count(point.values(), "value")
              + " by depth "
              + TextFormat.count(point.depth());
      html.element(
          String.format(
              Locale.ROOT,
              "rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
              i * width,
              CURVE_HEIGHT - height,
              width * 0.85,
              height),
          () -> html.element("title", title));
    }
    html.markup("</svg>");
  }

  private void times() {
    html.element("p", view.aboutTime());
    for (ProfileView.Rows rows : view.times()) {
      html.element(
          "table",
          () -> {
            cells("th", rows.heads(), rows.alignment());
            rows.cells().forEach(row -> cells("td", row, rows.alignment()));
          });
    }
  }

  private void cells(String tag, List<String> texts, String alignment) {
    html.element(
        "tr",
        () -> {
          for (int i = 0; i < texts.size(); i++) {
            html.element(
                alignment.charAt(i) == 'r' ? tag + " class=\"figure\"" : tag, texts.get(i));
          }
        });
  }
}
