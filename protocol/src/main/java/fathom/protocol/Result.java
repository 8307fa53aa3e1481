package fathom.protocol;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.model.Trace;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param problem the error behind the verdict, if there is one
 * @param violations the violations with the shortest traces; the first decides the verdict. A
 *     search that keeps going has those of each broken rule.
 * @param levels the new states at each depth that is complete
 * @param reached a shortest trace to each goal that a search without a violation has met
 * @param description what was checked; null if the model was never compiled
 * @param sample the counts of a simulation, which has no levels; null for a search
 * @param approximations why the search may have missed a violation, a sentence each
 * @param secondSearch null unless a search without the unproved reductions followed the first
 * @param isExhaustive whether the search kept going, past its violations, through the whole space
 */
public record Result(
    Verdict verdict,
    @Nullable Problem problem,
    List<Violation> violations,
    List<Long> levels,
    long generated,
    Model.@Nullable Description description,
    List<Share> workers,
    List<Recovery> recoveries,
    Coverage coverage,
    List<Violation> reached,
    @Nullable Sample sample,
    List<String> approximations,
    @Nullable Unreduced secondSearch,
    boolean isExhaustive) {

  /** The result of a check that ended before its search began. */
  public static Result unsearched(Verdict verdict, @Nullable Problem problem) {
    return new Result(
        verdict,
        problem,
        List.of(),
        List.of(),
        0,
        null,
        List.of(),
        List.of(),
        Coverage.NONE,
        List.of(),
        null,
        List.of(),
        null,
        false);
  }

  /**
   * Adds reasons why the search may have missed a violation. They turn {@code ok} into {@code
   * approximate}, and are left out of a result that has ended at one.
   */
  public Result approximate(List<String> reasons) {
    if (reasons.isEmpty() || (!violations.isEmpty() && !isExhaustive)) {
      return this;
    }
    return new Result(
        verdict.equals(Verdict.OK) ? Verdict.APPROXIMATE : verdict,
        problem,
        violations,
        levels,
        generated,
        description,
        workers,
        recoveries,
        coverage,
        reached,
        sample,
        Stream.concat(approximations().stream(), reasons.stream()).distinct().toList(),
        secondSearch,
        isExhaustive);
  }

  /** Returns the same verdict and findings, with the reason why they come without their traces. */
  public Result withoutTraces(String reason) {
    return new Result(
        verdict,
        problem,
        withoutTraces(violations, reason),
        levels,
        generated,
        description,
        workers,
        recoveries,
        coverage,
        withoutTraces(reached(), reason),
        sample,
        approximations,
        secondSearch,
        isExhaustive);
  }

  private static List<Violation> withoutTraces(List<Violation> all, String reason) {
    return all.stream()
        .map(
            it ->
                new Violation(
                    it.finding(), Trace.absent(reason, it.trace().problem()), it.origin()))
        .toList();
  }

  public long distinct() {
    return levels.stream().mapToLong(Long::longValue).sum();
  }

  public int depth() {
    return sample == null ? levels.size() : sample.depth();
  }

  /** Returns the violations, or else the traces to the goals. */
  public List<Violation> traces() {
    return violations.isEmpty() ? reached() : violations;
  }

  /**
   * A finding, and a trace to it.
   *
   * @param origin the behaviour that the trace was shortened from; null if a search found it
   */
  public record Violation(Finding finding, Trace trace, @Nullable Origin origin) {
    /** Makes what a search has found. */
    public Violation(Finding finding, Trace trace) {
      this(finding, trace, null);
    }

    /** Returns the action that the trace ends in or after, or nothing. */
    public String lastAction() {
      List<Trace.Step> steps = trace.steps();
      return finding.stepped() && !steps.isEmpty()
          ? steps.get(steps.size() - 1).name()
          : finding.action();
    }
  }

  /**
   * How far a search without the unproved reductions got.
   *
   * @param isComplete whether it covered all that the declared search stands for
   */
  public record Unreduced(long distinct, int depth, boolean isComplete) {}

  /** A random behaviour, and how many states it had. */
  public record Origin(long behaviour, int length) {}

  /**
   * One worker's part in the search.
   *
   * @param generated the states that it has generated since the job last began or recovered
   */
  public record Share(long distinct, long generated, Usage usage) {}
}
