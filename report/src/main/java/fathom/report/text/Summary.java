package fathom.report.text;

import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Sample;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.CheckReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The end of a check's output: traces or an error, what was checked, and last of all the verdict.
 */
public final class Summary {
  private static final int LABEL_WIDTH = 13;
  private static final int MAX_FILES = 5;

  private final List<SummaryRow> facts = new ArrayList<>();
  private final CheckReport report;
  private final Result result;

  /**
   * What is shown beyond the default.
   *
   * @param states whole states in a trace
   * @param coverage the table of actions
   */
  public record Detail(boolean states, boolean coverage) {
    public static final Detail NONE = new Detail(false, false);
  }

  private Summary(CheckReport report) {
    this.report = report;
    result = report.result();
  }

  public static String render(CheckReport report) {
    var text = new StringBuilder();
    write(report, Detail.NONE, 0, text::append);
    return text.toString();
  }

  /**
   * Passes the text on in pieces, so that a trace of any length fits.
   *
   * @param columns the terminal's width, or 0 if it is not known
   */
  public static void write(CheckReport report, Detail detail, int columns, Consumer<String> sink) {
    Result result = report.result();
    var traces = new TraceView(detail.states(), columns, sink);
    SameCause.group(result.traces()).forEach(cause -> traces.write(cause, !report.isSerial()));
    var out = new StringBuilder();
    if (result.problem() != null
        && result.violations().stream()
            .noneMatch(it -> result.problem().equals(it.trace().problem()))) {
      out.append(TextFormat.fit(ProblemView.render(result.problem()), 2, columns)).append('\n');
    }
    out.append(detail.coverage() ? ActionTable.render(result) : "");
    out.append(ProfileView.render(report));
    List<SummaryRow> rows = new ArrayList<>(facts(report));
    Warnings.of(result).forEach(warning -> rows.add(new SummaryRow("Warning", warning)));
    result.approximations().forEach(reason -> rows.add(new SummaryRow("Approximate", reason)));
    rows.add(new SummaryRow("Verdict", verdict(report)));
    for (SummaryRow row : rows) {
      out.append(row.label()).append(" ".repeat(LABEL_WIDTH - row.label().length()));
      String text = TextFormat.fit(row.text(), 0, columns == 0 ? 0 : columns - LABEL_WIDTH);
      out.append(text.replace("\n", "\n" + " ".repeat(LABEL_WIDTH))).append('\n');
    }
    sink.accept(out.toString());
  }

  /** Says what was checked, and how far. */
  public static List<SummaryRow> facts(CheckReport report) {
    var summary = new Summary(report);
    Job job = report.job();
    Model.Description model = report.result().description();
    if (job != null && model != null) {
      summary.row("Spec", job.sources().root() + ", with " + job.sources().configName());
      summary.row("Data", data(job));
      summary.model(model);
      Sample sample = report.result().sample();
      if (sample == null) {
        summary.search();
      } else {
        summary.facts.addAll(SampleView.facts(job, report.result(), sample));
      }
      summary.costs();
    }
    return summary.facts;
  }

  /** Returns the verdict and what it means. */
  public static String verdict(CheckReport report) {
    return report.result().verdict().name() + ": " + new Summary(report).meaning();
  }

  private static String data(Job job) {
    List<String> paths =
        job.sources().inputs().files().stream()
            .filter(file -> file.sha256() != null)
            .map(file -> TextFormat.line(file.path()))
            .toList();
    return paths.size() <= MAX_FILES ? join(paths) : TextFormat.count(paths.size(), "file");
  }

  private void model(Model.Description model) {
    // A model value that stands for itself tells a reader nothing.
    row(
        "Constants",
        join(model.constants().stream().filter(it -> !it.matches("(\\S+) = \\1")).toList()));
    row("Constraints", String.join(", ", model.constraints()));
    row("Reductions", String.join(", ", model.reductions()));
    Model.Merging merging = model.merging();
    if (merging != null) {
      row("Merged", merging.merged().isEmpty() ? "nothing" : String.join("\n", merging.merged()));
      row("Not merged", String.join("\n", merging.kept()));
    }
    row("Order", Objects.toString(model.serialOrder(), ""));
    List<String> rules = new ArrayList<>(model.invariants());
    rules.addAll(model.properties());
    if (model.checksDeadlock()) {
      rules.add("deadlock");
    }
    row("Checked", rules.isEmpty() ? "no invariant, no property, and not deadlock" : join(rules));
    row("Goals", join(model.goals()));
  }

  private void search() {
    row(
        "States",
        "%s distinct, %s generated, depth %s"
            .formatted(
                TextFormat.count(result.distinct()),
                TextFormat.count(result.generated()),
                TextFormat.count(result.depth())));
    row("Coverage", coverage());
    Result.Unreduced second = result.secondSearch();
    if (second != null && second.isComplete()) {
      row(
          "Confirmed",
          "by a second search without the unproved reductions, of "
              + TextFormat.count(second.distinct(), "state"));
    }
    row("Undecided", join(report.undecided()));
    if (result.distinct() > 1) {
      row(
          "Collision",
          String.format(
              Locale.ROOT,
              "a chance of %.1e that two states share a fingerprint",
              report.collisionChance()));
    }
  }

  private void costs() {
    List<String> costs = new ArrayList<>();
    costs.add(
        TextFormat.time(report.time())
            + " on "
            + TextFormat.count(result.workers().size(), "worker"));
    if (report.peakDiskBytes() > 0) {
      costs.add(TextFormat.bytes(report.peakDiskBytes()) + " of disk");
    }
    if (report.wireBytes() > 0) {
      costs.add(TextFormat.bytes(report.wireBytes()) + " sent");
    }
    row("Cost", join(costs));
    if (!result.recoveries().isEmpty()) {
      Recovery last = result.recoveries().get(result.recoveries().size() - 1);
      String earlier =
          result.recoveries().size() == 1 ? "" : result.recoveries().size() + " times, last ";
      row("Recovered", earlier + TextFormat.recovery(last, result));
    }
  }

  private String coverage() {
    if (result.verdict().equals(Verdict.BOUNDED) || report.isUnreachedInBound()) {
      long left = result.levels().get(result.depth() - 1);
      return "part of the space: "
          + TextFormat.count(left, "state")
          + " at --max-depth not expanded";
    }
    if (!report.isWhole()) {
      return "part of the space: the search ended early";
    }
    if (result.verdict().equals(Verdict.APPROXIMATE) && report.isSerial()) {
      return "the states that this order meets";
    }
    boolean isConstrained =
        result.description() != null && !result.description().constraints().isEmpty();
    return isConstrained ? "the whole space within the constraints" : "the whole space";
  }

  private String meaning() {
    return switch (result.verdict().name()) {
      case "ok" -> "no violation";
      case "approximate" -> "no violation found, but one may have been missed";
      case "bounded" ->
          "no violation up to depth "
              + TextFormat.count(result.depth())
              + (report.undecided().isEmpty() ? "" : ", and liveness is undecided");
      case "sampled" -> "no violation in these behaviours, but the space was not explored";
      case "invariant", "property", "liveness" -> violated();
      case "unreached" ->
          (result.sample() == null ? "no state " : "no sampled state ")
              + (report.isUnreachedInBound()
                  ? "up to depth " + TextFormat.count(result.depth()) + " "
                  : "")
              + "satisfies "
              + unreached();
      case "deadlock" ->
          "a state has no successor" + (violated().isEmpty() ? "" : ", and " + violated());
      case "assertion" -> "an assertion fails";
      case "assumption" -> "an assumption is false";
      case "postcondition" -> "a postcondition is false";
      case "unsupported" -> "Fathom cannot check this spec as asked";
      case "stopped" -> "cut short, with no answer yet";
      case "cancelled" -> "given up, with no answer";
      case "failed" -> "a fault of the machine or of Fathom, with no answer";
      default -> "the spec or its config has an error";
    };
  }

  private String unreached() {
    Model.Description model = result.description();
    return model == null ? "" : join(result.coverage().missing(model.goals()));
  }

  private String violated() {
    Job job = report.job();
    boolean keepsGoing = job != null && job.sources().requests().keepGoing() != null;
    List<String> names =
        result.violations().stream()
            .map(Result.Violation::finding)
            .filter(finding -> keepsGoing || Verdict.of(finding.outcome()).equals(result.verdict()))
            .filter(finding -> finding.outcome().breaksARule())
            .map(Finding::name)
            .distinct()
            .toList();
    return names.isEmpty() ? "" : join(names) + (names.size() == 1 ? " is" : " are") + " violated";
  }

  private static String join(List<String> items) {
    return String.join(", ", items);
  }

  /** Adds a labelled line, unless it would be empty. */
  private void row(String label, String text) {
    if (!text.isEmpty()) {
      facts.add(new SummaryRow(label, text));
    }
  }
}
