package fathom.coordinator;

import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.search.BreadthFirstSearch;
import fathom.model.Finding;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import java.util.List;

/** A job's verdict while its traces are being built. It outlives any fault in that work. */
final class KnownVerdict {
  /** Whether the job is a cluster's, whose result is recorded in its store. */
  private final boolean isRecorded;

  private List<Finding> findings = List.of();

  KnownVerdict(RunPolicy.Use use) {
    isRecorded = use == RunPolicy.Use.RECORD;
  }

  /** Keeps a search's decisive findings, once it has them. */
  void learnFrom(BreadthFirstSearch search) {
    if (findings.isEmpty()) {
      findings = search.decisiveFindings();
    }
  }

  /** Returns how the job stands, were it to stop now. */
  EpochExit.Decided soFar() {
    return insteadOf(EpochExit.Decided.as(Verdict.STOPPED));
  }

  /** Returns how a job ends. One that a cluster pauses comes to its traces when it is resumed. */
  EpochExit.Decided conclude(EpochExit.Decided ending) {
    return isRecorded && ending.verdict().equals(Verdict.STOPPED) ? ending : insteadOf(ending);
  }

  private EpochExit.Decided insteadOf(EpochExit.Decided ending) {
    if (findings.isEmpty()
        || !ending.violations().isEmpty()
        || ending.verdict().equals(Verdict.CANCELLED)) {
      return ending;
    }
    Problem problem = ending.problem();
    String reason = problem == null ? "the check was ended before it was built" : problem.message();
    List<Violation> violations =
        findings.stream().map(it -> new Violation(it, Trace.absent(reason, null))).toList();
    // A local check keeps its checkpoint, so that another run can build the trace.
    return new EpochExit.Decided(
        Verdict.of(findings.get(0).outcome()), null, violations, isRecorded);
  }
}
