package fathom.coordinator;

import fathom.coordinator.recovery.JobContext;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.RunPolicy;
import fathom.coordinator.round.SearchCounts;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job's result from the counts of its latest epoch. It also keeps a verdict whose traces
 * are still being built, so that no fault in that work can lose it.
 */
final class ResultBuilder {
  private final Journal journal;

  /** Whether the job is a cluster's, whose result is recorded in its store. */
  private final boolean isRecorded;

  /** The violations that have their traces, and the findings that are waiting for theirs. */
  private List<Violation> traced = List.of();

  private List<Finding> findings = List.of();

  ResultBuilder(JobContext context) {
    journal = context.journal();
    isRecorded = context.policy().use() == RunPolicy.Use.RECORD;
  }

  /** The counts of the latest epoch or, before the first, of the latest checkpoint. */
  SearchCounts counts(@Nullable Epoch last) {
    Checkpoint latest = journal.latest();
    return last != null
        ? last.counts()
        : new SearchCounts(0, latest == null ? CheckpointCounts.NONE : latest.counts());
  }

  Result build(EpochExit.Decided decided, SearchMode mode, @Nullable Epoch last) {
    SearchCounts counts = counts(last);
    journal.compareLevels(counts.levels());
    // The traces of a search all lead to violations, or all to its goals.
    boolean areGoals =
        decided.violations().stream().allMatch(it -> it.finding().outcome() == Outcome.REACH);
    return new Result(
            decided.verdict(),
            decided.problem(),
            areGoals ? List.of() : decided.violations(),
            counts.levels(),
            counts.generated(),
            last == null ? null : last.description(),
            counts.shares(),
            journal.recoveries(),
            counts.coverage(),
            areGoals ? decided.violations() : List.of(),
            mode.sample(counts),
            List.of(),
            null,
            last != null && last.exploration().isExhaustive())
        .approximate(last == null ? List.of() : last.exploration().approximations());
  }

  /** Keeps a search's violations and its decisive findings, once it has them. */
  void learnFrom(Exploration search) {
    if (search.violations().size() > traced.size()) {
      traced = search.violations();
    }
    if (findings.isEmpty()) {
      findings = search.decisiveFindings();
    }
  }

  /** Returns how a search has ended, and forgets it, since a second one may refute its lassos. */
  EpochExit.Decided handOver(EpochExit.Decided decided) {
    EpochExit.Decided known = withKnownVerdict(decided);
    traced = List.of();
    return known;
  }

  /** Returns how the job would end if it stopped now. */
  EpochExit.Decided soFar() {
    return withKnownVerdict(EpochExit.Decided.as(Verdict.STOPPED));
  }

  /**
   * Returns how a job ends. One that a cluster pauses builds its traces when it is resumed, and one
   * that was taken over leaves them to its new coordinator.
   */
  EpochExit.Decided conclude(EpochExit.Decided decided) {
    boolean isPaused = isRecorded && decided.verdict().equals(Verdict.STOPPED);
    if (isPaused) {
      return new EpochExit.Decided(Verdict.STOPPED, decided.problem(), traced, decided.isFinal());
    }
    return journal.isTakenOver() ? decided : withKnownVerdict(decided);
  }

  private EpochExit.Decided withKnownVerdict(EpochExit.Decided decided) {
    if ((findings.isEmpty() && traced.isEmpty())
        || !decided.violations().isEmpty()
        || decided.verdict().equals(Verdict.CANCELLED)) {
      return decided;
    }
    Problem problem = decided.problem();
    String reason = problem == null ? "the check was ended before it was built" : problem.message();
    List<Violation> violations = new ArrayList<>(traced);
    findings.stream()
        .filter(finding -> traced.stream().noneMatch(it -> it.finding().equals(finding)))
        .forEach(finding -> violations.add(new Violation(finding, Trace.absent(reason, null))));
    // A local check keeps its checkpoint, so that another run can build the trace or go on.
    return new EpochExit.Decided(
        Verdict.of(violations.get(0).finding().outcome()),
        findings.isEmpty() ? problem : null,
        violations,
        isRecorded);
  }
}
