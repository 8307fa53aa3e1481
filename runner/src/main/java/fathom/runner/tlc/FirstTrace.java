package fathom.runner.tlc;

import fathom.model.Finding;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Result.Violation;
import fathom.report.CheckReport;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.replay.FirstFinding;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Picks, among a check's shortest traces, the one that single-threaded TLC finds first. */
final class FirstTrace {
  private FirstTrace() {}

  /**
   * Takes a check that has a violation. If the pick cannot be made, the check's own trace stands
   * in, as does a simulation's.
   *
   * @param notes is told if the pick cannot be made
   */
  static FirstFinding of(CheckReport report, Consumer<String> notes) {
    Result result = report.result();
    Violation own = result.violations().get(0);
    // No order of search decides a sampled trace, nor TLC's lasso, which depends on the clock.
    // A serial search has followed TLC's order already.
    if (result.sample() != null
        || report.isSerial()
        || own.trace().loop() != null
        || result.violations().stream().anyMatch(it -> it.trace().missing() != null)) {
      return new FirstFinding(own.finding(), own.trace(), result.generated(), result.distinct(), 0);
    }
    Job job = Objects.requireNonNull(report.job());
    if (job.sources().requests().reduces()) {
      // Normal forms come in an order of their own, which is neither TLC's nor a replay's.
      return own(result);
    }
    Set<Finding> findings =
        result.violations().stream().map(Violation::finding).collect(Collectors.toSet());
    int depth = result.violations().stream().mapToInt(FirstTrace::depthOf).min().orElseThrow();
    FirstFinding first;
    try {
      first =
          TlaModels.first(
              FrontEnd.parse(job.sources(), /* allowsJava= */ true),
              new TlaModels.Settings(job.seed(), job.memoizes(), line -> {}),
              result.secondSearch() != null,
              findings,
              depth,
              Runtime.getRuntime().maxMemory() / 4 * 3);
    } catch (OutOfMemoryError e) {
      // The verdict is known, and must not be lost over the choice of its trace.
      first = null;
    }
    if (first != null) {
      return first;
    }
    notes.accept(
        "Note: this is a shortest trace, but TLC may find another first. Its order of search needs"
            + " more --memory, or meets other states under this SYMMETRY or VIEW.");
    return own(result);
  }

  /** Returns the check's own first violation, with the counts of whole levels. */
  static FirstFinding own(Result result) {
    Violation own = result.violations().get(0);
    long queued = result.levels().isEmpty() ? 0 : result.levels().get(result.depth() - 1);
    return new FirstFinding(
        own.finding(), own.trace(), result.generated(), result.distinct(), queued);
  }

  /** Returns the depth of the state in whose expansion a finding is met. */
  private static int depthOf(Violation violation) {
    return violation.trace().steps().size() - (violation.finding().stepped() ? 1 : 0);
  }
}
