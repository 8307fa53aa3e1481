package fathom.report.text;

import fathom.model.Place;
import fathom.model.Profile;
import fathom.report.CheckReport;
import fathom.report.profile.ProfileFindings;
import fathom.report.profile.ValueGrowth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A profile in words and tables, which the terminal and the page both show. */
public final class ProfileView {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int CURVE_CELLS = 12;
  private static final int MAX_PARTS = 30;
  private static final int MAX_ROWS = 10;
  private static final int FEW_SAMPLES = 100;

  /** Growth by less than this factor a level is given as a difference. */
  private static final double LEAST_FACTOR = 1.1;

  private final CheckReport report;
  private final ProfileFindings profile;

  /**
   * A table.
   *
   * @param alignment for each column, {@code l} or {@code r}
   */
  public record Rows(List<String> heads, String alignment, List<List<String>> cells) {}

  public ProfileView(CheckReport report, ProfileFindings profile) {
    this.report = report;
    this.profile = profile;
  }

  /** Returns the text for a terminal, which is empty if there is no profile. */
  static String render(CheckReport report) {
    ProfileFindings profile = ProfileFindings.of(report);
    return profile == null ? "" : new ProfileView(report, profile).text();
  }

  private String text() {
    var out = new StringBuilder();
    unbounded().forEach(line -> out.append(TextFormat.line(line)).append('\n'));
    out.append(out.isEmpty() ? "" : "\n");
    if (!profile.variables().isEmpty()) {
      out.append(aboutValues()).append("\n\n").append(values());
    }
    out.append(aboutTime()).append("\n\n");
    times().forEach(rows -> out.append(table(rows, MAX_ROWS, 0)));
    return out.toString();
  }

  /** Shows every variable, and those of their parts that rise or have the most values. */
  private String values() {
    List<ValueGrowth> all = profile.variables().stream().flatMap(ValueGrowth::withParts).toList();
    Set<String> parts =
        all.stream()
            .filter(it -> it.level() > 0)
            .sorted(
                Comparator.comparing((ValueGrowth it) -> !it.seemsUnbounded())
                    .thenComparingLong(it -> -it.values()))
            .limit(MAX_PARTS)
            .map(ValueGrowth::name)
            .collect(Collectors.toSet());
    List<List<String>> cells = new ArrayList<>();
    for (ValueGrowth it : all) {
      if (it.level() == 0 || parts.contains(it.name())) {
        String name = (it.level() == 0 ? "" : "  ") + it.name();
        cells.add(List.of(name, count(it), curve(it), growth(it), largest(it)));
      }
    }
    var rows =
        new Rows(List.of("Variable", "Values", "By depth", "Growth", "Largest"), "lrlll", cells);
    return table(rows, cells.size(), all.size() - cells.size());
  }

  private String curve(ValueGrowth part) {
    var bars = new StringBuilder();
    long most = Math.max(1, part.sketch().count(profile.wholeDepth()));
    for (ValueGrowth.Point point : part.curve(profile.wholeDepth(), CURVE_CELLS)) {
      bars.append(BARS.charAt((int) (point.values() * (BARS.length() - 1) / most)));
    }
    return bars.toString();
  }

  private static String table(Rows rows, int most, int leftOut) {
    List<List<String>> shown = new ArrayList<>(List.of(rows.heads()));
    rows.cells().stream().limit(most).forEach(shown::add);
    int more = leftOut + Math.max(0, rows.cells().size() - most);
    return Table.render(shown, rows.alignment())
        + (more == 0 ? "" : "--html and --json have " + TextFormat.count(more) + " more.\n")
        + "\n";
  }

  /** Returns a sentence for each variable that seems to grow without bound. */
  public List<String> unbounded() {
    List<String> sentences = new ArrayList<>();
    for (ValueGrowth variable : profile.variables()) {
      variable
          .withParts()
          .filter(ValueGrowth::isRising)
          .findFirst()
          .ifPresent(
              part ->
                  sentences.add(
                      "%s seems to grow without bound: %s has reached %s at depth %s."
                          .formatted(
                              variable.name(),
                              part.level() == 0 ? "it" : part.name(),
                              largest(part),
                              TextFormat.count(Objects.requireNonNull(part.largest()).depth()))));
    }
    return sentences;
  }

  /** Says which states the values are from. */
  public String aboutValues() {
    long distinct = report.result().distinct();
    String some = profile.states() < distinct ? TextFormat.count(profile.states()) + " of " : "";
    return "Distinct values in %sthe %s%s:"
        .formatted(
            some,
            TextFormat.count(distinct, "state"),
            isReduced() ? " that the reductions keep" : "");
  }

  private boolean isReduced() {
    var model = report.result().description();
    return model != null && !model.reductions().isEmpty();
  }

  /** Returns the number of values, of which an estimate has three digits. */
  public static String count(ValueGrowth part) {
    long unit = 1;
    while (!part.isExact() && part.values() / unit >= 1000) {
      unit *= 10;
    }
    return (part.isExact() ? "" : "~") + TextFormat.count((part.values() + unit / 2) / unit * unit);
  }

  /** Says how the values have grown in the last fifth of the levels, or in the last three. */
  public String growth(ValueGrowth part) {
    int depth = profile.wholeDepth();
    int levels = Math.max(Math.min(3, depth - 1), depth / 5);
    long before = part.sketch().count(depth - levels);
    int lastNew = part.sketch().lastNewDepth();
    // An estimate misses most new values, and so may miss the last.
    if ((report.isWhole() && part.isExact() && lastNew < depth)
        || (levels > 0 && before == part.values())) {
      return "none after depth " + TextFormat.count(lastNew);
    } else if (before == 0 || levels == 0) {
      return "";
    }
    long after = part.sketch().count(depth);
    double factor = Math.pow((double) after / (double) before, 1.0 / levels);
    double more = (double) (after - before) / levels;
    // Steady growth from a few values is a large factor too.
    return factor >= LEAST_FACTOR && more > 2
        ? String.format(Locale.ROOT, "x%.1f a level", factor)
        : String.format(Locale.ROOT, more < 10 ? "+%.1f a level" : "+%,.0f a level", more);
  }

  public static String largest(ValueGrowth part) {
    Profile.Peak peak = part.largest();
    if (peak == null) {
      return "";
    }
    return switch (peak.measure()) {
      case SIZE -> "size " + TextFormat.count(peak.amount());
      case NESTING -> "a nesting of " + TextFormat.count(peak.amount());
      case NUMBER -> TextFormat.count(peak.amount());
    };
  }

  /** Says what the shares of the time are shares of. */
  public String aboutTime() {
    if (profile.samples() == 0) {
      return "The search was too short to be timed.";
    }
    return "Expanding states took %s on all threads together, by %s%s:"
        .formatted(
            TextFormat.time(Duration.ofNanos(profile.nanos())),
            profile.samples() < FEW_SAMPLES ? "only " : "",
            TextFormat.count(profile.samples(), "sample"));
  }

  /** Returns the time by activity, by action and by definition, as far as there is any. */
  public List<Rows> times() {
    return List.of(activities(), actions(), definitions()).stream()
        .filter(rows -> !rows.cells().isEmpty())
        .toList();
  }

  private Rows activities() {
    return new Rows(
        List.of("Activity", "Time"),
        "lr",
        profile.activities().stream()
            .map(it -> List.of(describe(it.activity()), share(it.nanos())))
            .toList());
  }

  private static String describe(Profile.Activity activity) {
    return switch (activity) {
      case EVALUATING -> "Evaluating actions";
      case RECALLING -> "Looking steps up in the memo";
      case RULES -> "Invariants, action properties and constraints";
      case TEMPORAL -> "Temporal formulas";
      case REDUCING -> "Symmetry and view";
      case SUCCESSORS -> "Reading states, and passing successors on";
      case PROFILING -> "Counting values for this profile";
    };
  }

  private Rows actions() {
    return new Rows(
        List.of("Action", "Evaluating", "Successors", "Steps", "New states", "Place"),
        "lrrrrl",
        profile.actions().stream()
            .map(
                it ->
                    List.of(
                        it.use().action(),
                        share(it.evaluatingNanos()),
                        share(it.successorNanos()),
                        TextFormat.count(it.use().steps()),
                        TextFormat.count(it.use().states()),
                        text(it.place())))
            .toList());
  }

  private Rows definitions() {
    return new Rows(
        List.of("Definition", "Time", "Own time", "Costliest place"),
        "lrrl",
        profile.definitions().stream()
            .map(
                it ->
                    List.of(
                        it.definition(), share(it.nanos()), share(it.ownNanos()), text(it.place())))
            .toList());
  }

  private static String text(@Nullable Place place) {
    return Objects.toString(place, "");
  }

  private String share(long nanos) {
    double percent = 100.0 * (double) nanos / (double) profile.nanos();
    return nanos == 0 ? "-" : percent < 0.5 ? "<1%" : Math.round(percent) + "%";
  }
}
