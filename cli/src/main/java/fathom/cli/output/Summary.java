package fathom.cli.output;

import fathom.model.Model;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The end of a check's output: traces or an error, what was checked, and last of all the verdict.
 */
public final class Summary {
  private static final int LABEL_WIDTH = 13;

  private final StringBuilder out = new StringBuilder();
  private final Account account;
  private final Result result;

  private Summary(Account account) {
    this.account = account;
    result = account.result();
  }

  public static String render(Account account) {
    return new Summary(account).write();
  }

  private String write() {
    for (Result.Violation violation : result.violations()) {
      out.append(TraceView.render(violation)).append('\n');
    }
    if (result.violations().isEmpty() && result.problem() != null) {
      out.append(ProblemView.render(result.problem())).append('\n');
    }
    Job job = account.job();
    if (job != null && result.description() != null) {
      row("Spec", job.sources().root() + ", with " + job.sources().configName());
      model(result.description());
      search();
    }
    account.warnings().forEach(warning -> row("Warning", warning));
    row("Verdict", result.verdict().name() + ": " + meaning());
    return out.toString();
  }

  private void model(Model.Description model) {
    row("Constants", String.join(", ", model.constants()));
    row("Constraints", String.join(", ", model.constraints()));
    row("Reductions", String.join(", ", model.reductions()));
    List<String> rules = new ArrayList<>(model.invariants());
    rules.addAll(model.properties());
    if (model.checksDeadlock()) {
      rules.add("deadlock");
    }
    row("Checked", rules.isEmpty() ? "no invariant, no property, and not deadlock" : join(rules));
  }

  private void search() {
    row(
        "States",
        Text.count(result.distinct())
            + " distinct, "
            + Text.count(result.generated())
            + " generated, depth "
            + Text.count(result.depth()));
    row("Coverage", coverage());
    if (result.distinct() > 1) {
      row(
          "Collision",
          String.format(
              Locale.ROOT,
              "a chance of %.1e that two states share a fingerprint",
              account.collisionChance()));
    }
    List<String> costs = new ArrayList<>();
    costs.add(Text.time(account.time()) + " on " + Text.count(result.workers().size(), "worker"));
    if (account.peakDiskBytes() > 0) {
      costs.add(Text.bytes(account.peakDiskBytes()) + " of disk");
    }
    if (account.wireBytes() > 0) {
      costs.add(Text.bytes(account.wireBytes()) + " sent");
    }
    row("Cost", join(costs));
    if (!result.recoveries().isEmpty()) {
      Recovery last = result.recoveries().get(result.recoveries().size() - 1);
      String earlier =
          result.recoveries().size() == 1 ? "" : result.recoveries().size() + " times, last ";
      row("Recovered", earlier + Text.recovery(last));
    }
  }

  private String coverage() {
    if (result.verdict().equals(Verdict.BOUNDED)) {
      long left = result.levels().get(result.depth() - 1);
      return "part of the space: " + Text.count(left, "state") + " at --max-depth not expanded";
    }
    if (!result.verdict().equals(Verdict.OK) && !result.verdict().name().equals("postcondition")) {
      return "part of the space: the search ended early";
    }
    boolean isConstrained =
        result.description() != null && !result.description().constraints().isEmpty();
    return isConstrained ? "the whole space within the constraints" : "the whole space";
  }

  private String meaning() {
    return switch (result.verdict().name()) {
      case "ok" -> "no violation";
      case "bounded" -> "no violation up to depth " + Text.count(result.depth());
      case "invariant", "property" -> violated() + " violated";
      case "deadlock" -> "a state has no successor";
      case "assertion" -> "an assertion fails";
      case "assumption" -> "an assumption is false";
      case "postcondition" -> "a postcondition is false";
      case "unsupported" -> "Fathom cannot check this spec";
      case "stopped" -> "cut short, with no answer yet";
      case "cancelled" -> "given up, with no answer";
      case "failed" -> "a fault of the machine or of Fathom, with no answer";
      default -> "the spec or its config has an error";
    };
  }

  private String violated() {
    List<String> names =
        result.violations().stream()
            .map(Result.Violation::finding)
            .filter(finding -> Verdict.of(finding.outcome()).equals(result.verdict()))
            .map(finding -> finding.name())
            .distinct()
            .toList();
    return join(names) + (names.size() == 1 ? " is" : " are");
  }

  private static String join(List<String> items) {
    return String.join(", ", items);
  }

  /** Adds a labelled line, unless it would be empty. */
  private void row(String label, String text) {
    if (!text.isEmpty()) {
      out.append(label).append(" ".repeat(LABEL_WIDTH - label.length()));
      out.append(text.replace("\n", "\n" + " ".repeat(LABEL_WIDTH))).append('\n');
    }
  }
}
