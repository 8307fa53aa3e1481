package fathom.runner.check;

import fathom.model.Finding;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.report.export.SavedTrace;
import fathom.report.progress.Terminal;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.runner.ModelOptions;
import fathom.tla.TlaModels;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** {@code fathom replay}: runs a saved trace against a spec that may have changed. */
public final class SavedTraceCheck {
  private SavedTraceCheck() {}

  /** Prints what has become of the trace, and returns the exit code. */
  public static int run(SavedTrace saved, ModelOptions model, boolean showsStates)
      throws IOException {
    Spec spec = model.read().spec();
    Set<String> gone = new TreeSet<>(saved.variables());
    spec.variables().stream().map(Symbol::name).forEach(gone::remove);
    if (gone.size() == saved.variables().size()) {
      throw new IOException("the trace has none of the spec's variables");
    }
    var settings = new TlaModels.Settings(model.seed(), false, line -> {});
    ReplayOutcome rerun = TlaModels.rerun(spec, settings, saved.states(), saved.loop());
    List<String> lines = new ArrayList<>();
    if (!gone.isEmpty()) {
      lines.add("The spec no longer has " + String.join(", ", gone) + ".");
    }
    Finding finding = rerun.finding();
    if (finding != null) {
      lines.add(stillFails(rerun, finding));
    } else if (rerun.obstacle() == ReplayOutcome.Obstacle.NONE) {
      lines.add("The whole trace is still possible, and it breaks no rule.");
    } else if (rerun.obstacle() == ReplayOutcome.Obstacle.UNFAIR) {
      lines.add(
          "The whole trace is still possible, but the specification's fairness rules it out.");
    } else if (rerun.obstacle() == ReplayOutcome.Obstacle.OPEN_CYCLE) {
      lines.add(
          "Every state is still reached, but no step leads from the last back into the cycle.");
    } else {
      lines.add(impossible(rerun, saved.states().get(rerun.agreed()).call()));
    }
    int columns = Terminal.width(LaunchSettings.current().onTerminal());
    System.out.println(TraceView.render(rerun.trace(), showsStates, columns));
    lines.forEach(line -> System.out.println(TextFormat.fit(TextFormat.line(line), 2, columns)));
    return finding == null ? 0 : finding.outcome().exitCode();
  }

  private static String stillFails(ReplayOutcome rerun, Finding finding) {
    String how =
        rerun.obstacle() == ReplayOutcome.Obstacle.NONE
            ? ""
            : ", with the same actions but other values from step " + (rerun.agreed() + 1);
    Trace trace = rerun.trace();
    return "The trace still fails%s%s. %s"
        .formatted(
            trace.loop() != null ? "" : " at step " + Math.max(1, trace.steps().size()),
            how,
            TraceView.headline(new Result.Violation(finding, trace)));
  }

  private static String impossible(ReplayOutcome rerun, String call) {
    String why =
        switch (rerun.obstacle()) {
          case LEADS_ELSEWHERE ->
              call + " now gives other values to " + String.join(", ", rerun.differing());
          case CONSTRAINED -> "a constraint excludes " + call;
          default -> call.isEmpty() ? "no action leads to its state" : call + " is not enabled";
        };
    return "Step %s is no longer possible: %s."
        .formatted(rerun.agreed() + 1, rerun.agreed() == 0 ? "it is not an initial state" : why);
  }
}
