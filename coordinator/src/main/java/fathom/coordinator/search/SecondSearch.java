package fathom.coordinator.search;

import fathom.model.Coverage;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.StateGraph;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.DeclaredSearch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Makes one result of a search under unproved reductions and the search without them that follows.
 *
 * <pre>
 * the second search        the declared one passed           it met a cycle, which may be false
 * finds a violation        that violation                    that violation
 * finishes                 the declared result               the second result
 * cannot finish            the declared result, approximate  the declared result
 * </pre>
 *
 * <p>If the declared search kept going past its violations, a second one that finishes replaces it.
 * One that cannot adds what it has found.
 */
public record SecondSearch(DeclaredSearch declared, int maxDepth) {
  private static final Verdict UNREACHED = Verdict.of(Outcome.REACH);
  private static final Verdict UNSUPPORTED = Verdict.of(Outcome.UNSUPPORTED);

  /** Whether an unsound reduction can be the cause of this verdict. */
  public static boolean mayChange(Verdict verdict) {
    return breaksNoRule(verdict) || verdict.equals(Verdict.of(Outcome.LIVENESS));
  }

  private static boolean breaksNoRule(Verdict verdict) {
    return verdict.passesWholeSearch()
        || verdict.equals(Verdict.BOUNDED)
        || verdict.equals(UNREACHED);
  }

  /** Whether the declared search broke no rule, and so has checked the postconditions. */
  boolean followsPass() {
    return breaksNoRule(declared.result().verdict());
  }

  /** Whether it may take checkpoints. They would displace one from which a user can go deeper. */
  public boolean takesCheckpoints() {
    return declared.isFinal() && !isBounded(declared.result());
  }

  /**
   * Whether the checkpoints can go, given the second search's verdict and whether that is final.
   */
  public boolean isFinal(Verdict verdict, boolean isVerdictFinal) {
    return isInterrupted(verdict) ? isVerdictFinal : declared.isFinal() || isViolation(verdict);
  }

  /**
   * Returns the job's result.
   *
   * @param isCutShort whether the second search was given up, at its budget or for its problem
   */
  public Result conclude(Result second, boolean isCutShort) {
    Result first = declared.result();
    Verdict verdict = second.verdict();
    boolean confirms =
        !isCutShort && breaksNoRule(verdict) && (isBounded(first) || !isBounded(second));
    var size = new Result.Unreduced(second.distinct(), second.depth(), confirms);
    if (isInterrupted(verdict)) {
      return build(first, verdict, second.problem(), List.of(), second, size);
    } else if (!first.violations().isEmpty() && first.isExhaustive() && !confirms) {
      return second.isExhaustive()
          ? build(second, verdict, second.problem(), second.violations(), second, complete(second))
          : merge(first, second, size);
    } else if (isViolation(verdict) || (confirms && !followsPass())) {
      return build(second, verdict, second.problem(), second.violations(), second, size);
    } else if (!followsPass()) {
      return build(first, first.verdict(), first.problem(), first.violations(), second, size);
    }
    return build(first, passVerdict(second), null, List.of(), second, size)
        .approximate(confirms ? second.approximations() : reasons(second));
  }

  private static Result.Unreduced complete(Result second) {
    return new Result.Unreduced(second.distinct(), second.depth(), true);
  }

  /**
   * Takes the second search's traces where it has any, since no reduction can have hidden a shorter
   * one.
   */
  private Result merge(Result first, Result second, Result.Unreduced size) {
    List<Result.Violation> all = new ArrayList<>(second.violations());
    List<String> known = all.stream().map(it -> String.valueOf(it.finding().rule())).toList();
    first.violations().stream()
        .filter(it -> !known.contains(it.finding().rule()))
        .forEach(all::add);
    all.sort(
        Comparator.comparing((Result.Violation it) -> it.finding().outcome() == Outcome.LIVENESS)
            .thenComparingInt(it -> it.trace().steps().size()));
    Result.Violation decisive = all.get(0);
    Verdict verdict = Verdict.of(decisive.finding().outcome());
    return build(first, verdict, decisive.trace().problem(), all, second, size)
        .approximate(reasons(second));
  }

  /** A goal that only the second search has reached is reached all the same. */
  private Verdict passVerdict(Result second) {
    Result first = declared.result();
    if (!first.verdict().equals(UNREACHED) || !reachesGoals(second)) {
      return first.verdict();
    } else if (isBounded(first)) {
      return Verdict.BOUNDED;
    }
    return first.approximations().isEmpty() ? Verdict.OK : Verdict.APPROXIMATE;
  }

  private boolean reachesGoals(Result second) {
    Result first = declared.result();
    return first.description() != null
        && second
            .coverage()
            .missing(first.coverage().missing(first.description().goals()))
            .isEmpty();
  }

  private List<String> reasons(Result second) {
    Problem problem = second.problem();
    String end =
        problem != null
            ? "could not go on: " + problem.message()
            : String.format(
                Locale.ROOT,
                "%sstopped at depth %,d with %,d states",
                second.violations().isEmpty() ? "found no violation, but " : "",
                second.depth(),
                second.distinct());
    List<String> reasons = new ArrayList<>(declared.obstacles());
    reasons.add("A second search, without what is not proved, " + end + ".");
    return reasons;
  }

  /** Takes the counts of one search, the goals that either has reached, and all recoveries. */
  private static Result build(
      Result counted,
      Verdict verdict,
      @Nullable Problem problem,
      List<Result.Violation> violations,
      Result second,
      Result.Unreduced size) {
    List<Result.Violation> reached = new ArrayList<>(counted.reached());
    for (Result.Violation goal : second.reached()) {
      if (reached.stream().noneMatch(known -> known.finding().equals(goal.finding()))) {
        reached.add(goal);
      }
    }
    var sightings =
        new Coverage(
            List.of(), List.of(), second.coverage().sightings(), StateGraph.NONE, List.of());
    return new Result(
        verdict,
        problem,
        violations,
        counted.levels(),
        counted.generated(),
        counted.description(),
        counted.workers(),
        second.recoveries(),
        counted.coverage().plus(sightings),
        reached,
        null,
        counted.approximations(),
        size,
        counted.isExhaustive());
  }

  private boolean isBounded(Result result) {
    return result.depth() == maxDepth;
  }

  private static boolean isInterrupted(Verdict verdict) {
    return List.of(Verdict.STOPPED, Verdict.CANCELLED, Verdict.FAILED).contains(verdict);
  }

  private static boolean isViolation(Verdict verdict) {
    return !breaksNoRule(verdict) && !isInterrupted(verdict) && !verdict.equals(UNSUPPORTED);
  }
}
