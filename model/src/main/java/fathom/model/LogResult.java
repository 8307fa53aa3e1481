package fathom.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trace spec makes of one log.
 *
 * @param finding the rule that is broken or the error that was met, if any
 * @param problem the message of that error, or why there is no answer
 * @param line the line at which the log fails, if that is known
 * @param mismatch why no behaviour matches that line; null if it fails in another way
 * @param reasons why a broken rule is false
 * @param states how many distinct states were found
 */
public record LogResult(
    Status status,
    @Nullable Finding finding,
    @Nullable Problem problem,
    @Nullable Line line,
    @Nullable Mismatch mismatch,
    List<Trace.Reason> reasons,
    long states) {

  /** The answer. */
  public enum Status {
    ACCEPTED,
    REJECTED,
    /** There is no answer, as for a log that cannot be read. */
    FAILED
  }

  /** Returns the result of a log that could not be checked. */
  public static LogResult failed(Outcome outcome, Problem problem) {
    var finding = new Finding(outcome, outcome.verdict(), "", false);
    return new LogResult(Status.FAILED, finding, problem, null, null, List.of(), 0);
  }

  /** A line of a file, counted from 1. */
  public record Line(String file, int number, String text) {}

  /**
   * The last state that matches the log, and why no action leads on from it. Both are empty if the
   * spec has no initial state.
   *
   * @param candidates the one that got furthest comes first
   */
  public record Mismatch(List<Trace.Variable> state, List<Candidate> candidates) {}

  /**
   * An action that was tried on a line.
   *
   * @param definitions those that lead from the next-state relation to the conjunct
   * @param conjunct the text of the one that was false, or that could not be evaluated
   * @param error why it could not be evaluated
   */
  public record Candidate(
      List<String> definitions,
      String conjunct,
      Place place,
      List<Trace.Reason> reasons,
      @Nullable String error) {}
}
