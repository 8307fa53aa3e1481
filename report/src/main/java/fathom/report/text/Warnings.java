package fathom.report.text;

import fathom.model.Coverage;
import fathom.model.Model;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says when a pass means little, the most serious reason first. */
public final class Warnings {
  private Warnings() {}

  /** Returns why a result is approximate, and then its warnings. */
  public static List<String> withApproximations(Result result) {
    return Stream.concat(result.approximations().stream(), of(result).stream()).toList();
  }

  public static List<String> of(Result result) {
    Model.Description model = result.description();
    if (model == null) {
      return List.of();
    }
    List<String> warnings = new ArrayList<>();
    for (Coverage.Clash clash : result.coverage().clashes()) {
      warnings.add(
          "%s sets %s and also lists it as UNCHANGED, at %s. That blocks each step that would change it."
              .formatted(clash.action(), clash.variable(), clash.place()));
    }
    // A search that ended early says nothing about what it did not meet.
    if (!model.actions().isEmpty() && isComplete(result)) {
      idle(result, warnings);
      if (model.invariants().isEmpty() && model.properties().isEmpty()) {
        warnings.add(
            "The config checks no rule: it has no invariant and no property"
                + (model.checksDeadlock() ? ", so only deadlock is checked." : "."));
      }
    }
    liveness(result, model, warnings);
    warnings.addAll(model.warnings());
    return warnings;
  }

  private static void liveness(Result result, Model.Description model, List<String> warnings) {
    if (!model.assumesFairness()
        && result.violations().stream().anyMatch(violation -> violation.trace().stutters())) {
      warnings.add(
          "The specification has no fairness, so a behaviour may stop in any state."
              + " To rule that out, name a SPECIFICATION with a conjunct such as WF_vars(Next).");
    }
    if (result.verdict().equals(Verdict.BOUNDED) && !model.liveness().isEmpty()) {
      warnings.add(
          "Only the whole space can show that a liveness property holds. Undecided: "
              + String.join(", ", model.liveness())
              + ".");
    }
    if (result.verdict().equals(Verdict.OK)
        && model.assumesFairness()
        && !model.constraints().isEmpty()) {
      warnings.add("Liveness holds only of the fair behaviours that stay within the constraints.");
    }
  }

  private static boolean isComplete(Result result) {
    return List.of("ok", "approximate", "bounded", "sampled", "unreached", "postcondition")
        .contains(result.verdict().name());
  }

  private static void idle(Result result, List<String> warnings) {
    List<String> idle =
        ActionTable.rows(result).stream()
            .filter(row -> row.steps() == 0)
            .map(ActionTable.Row::name)
            .toList();
    if (result.depth() == 0) {
      warnings.add("There is no initial state, so nothing was checked.");
    } else if (!idle.isEmpty()) {
      warnings.add(
          TextFormat.count(idle.size(), "action")
              + (idle.size() == 1 ? " was" : " were")
              + " never taken"
              + (result.sample() != null ? " in these behaviours" : "")
              + (result.verdict().equals(Verdict.BOUNDED) ? " up to this depth: " : ": ")
              + String.join(", ", idle)
              + ".");
    }
  }
}
