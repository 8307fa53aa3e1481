package fathom.report.progress;

import fathom.protocol.Recovery;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import fathom.report.text.TextFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lays a search's progress out for a terminal, for a log, or for {@code fathom status}.
 *
 * @param notice what holds the search up, if anything does
 */
public record ProgressScreen(String title, @Nullable String notice, ProgressSnapshot now) {
  private static final int MIN_CHART_ROWS = 2;
  private static final int MAX_CHART_ROWS = 8;
  private static final int MAX_NAME_COLUMNS = 30;
  private static final int RECENT_RECOVERIES = 3;
  private static final String FIGURES = "  %6s  %11s  %10s  %10s";
  private static final String BOLD = "1";
  private static final String YELLOW = "33";
  private static final String CYAN = "36";

  public static ProgressScreen of(JobStatus job) {
    String verdict = job.verdict() == null ? "" : ", " + job.verdict();
    return new ProgressScreen(
        "Job %s: %s, with %s: %s%s"
            .formatted(job.id(), job.spec(), job.config(), job.state().word(), verdict),
        job.note(),
        job.progress());
  }

  /** The same screen with another notice. */
  public ProgressScreen noting(String other) {
    return new ProgressScreen(title, other, now);
  }

  /**
   * Lines that leave the terminal's last row free. The chart is dropped first, then the workers.
   */
  List<String> fit(Terminal terminal) {
    int rows = Math.max(1, terminal.rows() - 1);
    List<Line> lines = new ArrayList<>(List.of(new Line(title, BOLD)));
    notices().forEach(text -> lines.add(new Line(text, YELLOW)));
    if (now.depth() > 0) {
      add(lines, flow(counts(), terminal.columns()), "");
      add(lines, flow(estimate(), terminal.columns()), "");
    }
    List<String> workers = workers(rows - lines.size() - 1, terminal.columns());
    int chartRows = Math.min(MAX_CHART_ROWS, rows - lines.size() - workers.size() - 3);
    if (chartRows >= MIN_CHART_ROWS && !now.chart().isEmpty()) {
      lines.add(new Line("", ""));
      add(lines, Chart.draw(now.chart(), now.depth(), chartRows, terminal.columns()), CYAN);
    }
    if (!workers.isEmpty()) {
      lines.add(new Line("", ""));
      add(lines, workers, "");
    }
    return lines.stream().limit(rows).map(line -> line.fit(terminal)).toList();
  }

  /** Everything but the chart, however long it is. */
  public String report(boolean isMoving) {
    List<String> lines = new ArrayList<>(List.of(title));
    lines.addAll(notices(Integer.MAX_VALUE));
    if (now.depth() > 0) {
      lines.add(String.join("  ", isMoving ? counts() : totals()));
      if (isMoving && now.simulation() == null) {
        lines.add(String.join("  ", estimate()));
      }
    }
    lines.addAll(workers(Integer.MAX_VALUE, Integer.MAX_VALUE));
    return lines.stream().map(line -> TextFormat.line(line) + "\n").collect(Collectors.joining());
  }

  /** One line for a log; empty before the first level. */
  String line() {
    return now.depth() == 0
        ? ""
        : (String.join("  ", counts()) + "  " + String.join("  ", estimate())).strip();
  }

  List<String> notices() {
    return notices(RECENT_RECOVERIES);
  }

  private List<String> notices(int mostRecoveries) {
    List<String> lines = new ArrayList<>();
    List<Recovery> all = now.recoveries();
    for (int i = Math.max(0, all.size() - mostRecoveries); i < all.size(); i++) {
      String from =
          now.simulation() == null ? ", from depth " + TextFormat.count(all.get(i).depth()) : "";
      lines.add(
          "Recovery %s%s: %s%s"
              .formatted(i + 1, from, all.get(i).cause(), TextFormat.moved(all.get(i))));
    }
    if (notice != null) {
      lines.add(notice);
    }
    return lines;
  }

  private List<String> totals() {
    ProgressSnapshot.Sampled sampled = now.simulation();
    if (sampled != null) {
      return List.of(
          TextFormat.clock(Duration.ofSeconds((long) now.seconds())),
          TextFormat.count(sampled.behaviours(), "behaviour"),
          TextFormat.count(sampled.steps(), "step"));
    }
    return List.of(
        TextFormat.clock(Duration.ofSeconds((long) now.seconds())),
        "depth " + TextFormat.count(now.depth()),
        TextFormat.count(now.distinct()) + " distinct",
        TextFormat.count(now.generated()) + " generated");
  }

  /** The rate is of generated states, since the distinct ones are known only level by level. */
  private List<String> counts() {
    List<String> counts = new ArrayList<>(totals());
    if (now.simulation() != null) {
      counts.add(TextFormat.brief((double) now.simulation().stepsPerSecond()) + " steps/s");
      return counts;
    }
    counts.add(TextFormat.brief((double) now.frontier()) + " in frontier");
    counts.add(TextFormat.brief((double) now.generatedPerSecond()) + " generated/s");
    return counts;
  }

  private static List<String> cycles(ProgressSnapshot.Cycles check) {
    String among =
        "checking for cycles among " + TextFormat.brief((double) check.states()) + " states";
    if (check.stage().equals("linking")) {
      return List.of(among, "linking the graph");
    }
    String part =
        check.cases() == 1 ? "" : " (case " + check.atCase() + " of " + check.cases() + ")";
    String doing =
        switch (check.stage()) {
          case "narrowing" -> TextFormat.brief((double) check.suspects()) + " candidates left";
          case "tracing" -> "building the lasso";
          default -> "finding candidates";
        };
    return List.of(
        among,
        check.property() + part,
        doing,
        TextFormat.brief((double) check.steps()) + " edges taken");
  }

  /** Where the search is heading or, while it checks for cycles, how that goes. */
  private List<String> estimate() {
    if (now.cycles() != null) {
      return cycles(now.cycles());
    }
    ProgressSnapshot.Estimate estimate = now.estimate();
    if (estimate == null) {
      return now.simulation() == null ? List.of("total unknown", "time left unknown") : List.of();
    }
    ProgressSnapshot.Range left = estimate.secondsLeft();
    return List.of(
        "total " + range(estimate.distinct(), states -> TextFormat.brief((double) states)),
        "time left "
            + (left == null
                ? "unknown"
                : range(left, s -> TextFormat.clock(Duration.ofSeconds(s)))));
  }

  private static String range(ProgressSnapshot.Range range, LongFunction<String> figure) {
    String low = figure.apply(range.low());
    String high = figure.apply(range.high());
    return low.equals(high) ? "about " + low : low + " to " + high;
  }

  private List<String> workers(int rows, int columns) {
    List<ProgressSnapshot.Worker> all = now.workers();
    if (all.isEmpty() || rows < 2) {
      return List.of();
    }
    int longest = all.stream().mapToInt(worker -> worker.name().length()).max().orElseThrow();
    int room = Math.min(MAX_NAME_COLUMNS, columns - FIGURES.formatted("", "", "", "").length());
    int width = Math.max("worker".length(), Math.min(longest, room));
    String format = "%-" + width + "." + width + "s" + FIGURES;
    List<String> lines = new ArrayList<>();
    lines.add(format.formatted("worker", "share", "generated/s", "memory", "disk"));
    int shown = all.size() < rows ? all.size() : rows - 2;
    for (ProgressSnapshot.Worker worker : all.subList(0, shown)) {
      lines.add(
          format.formatted(
              worker.name(),
              String.format(Locale.ROOT, "%.1f%%", 100 * share(worker)),
              TextFormat.brief((double) worker.generatedPerSecond()),
              TextFormat.bytes(worker.memoryBytes()),
              TextFormat.bytes(worker.diskBytes())));
    }
    if (shown < all.size()) {
      lines.add("and " + (all.size() - shown) + " more");
    }
    return lines;
  }

  /** A worker's part of the states, or in a simulation of the rate. */
  private double share(ProgressSnapshot.Worker worker) {
    return now.simulation() == null
        ? (double) worker.distinct() / (double) Math.max(1, now.distinct())
        : (double) worker.generatedPerSecond() / (double) Math.max(1, now.generatedPerSecond());
  }

  /** Puts as many items on each line as fit. */
  private static List<String> flow(List<String> items, int columns) {
    List<String> lines = new ArrayList<>();
    for (String item : items) {
      int last = lines.size() - 1;
      if (last >= 0 && lines.get(last).length() + 2 + item.length() <= columns) {
        lines.set(last, lines.get(last) + "  " + item);
      } else {
        lines.add(item);
      }
    }
    return lines;
  }

  private static void add(List<Line> lines, List<String> texts, String style) {
    texts.forEach(text -> lines.add(new Line(text, style)));
  }

  private record Line(String text, String style) {
    String fit(Terminal terminal) {
      String safe = TextFormat.line(text).replace('\t', ' ');
      int length = Math.min(terminal.columns(), safe.codePointCount(0, safe.length()));
      String cut = safe.substring(0, safe.offsetByCodePoints(0, length));
      return terminal.hasColour() && !style.isEmpty()
          ? "\u001b[" + style + "m" + cut + "\u001b[0m"
          : cut;
    }
  }
}
