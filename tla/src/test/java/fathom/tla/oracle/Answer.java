package fathom.tla.oracle;

import fathom.model.Outcome;
import fathom.tla.PlainSearch;
import java.util.List;
import java.util.Set;

/**
 * What a checker says of a spec.
 *
 * @param ending the verdict that it gives
 * @param endings all that it found at that level; TLC stops at its first
 * @param counts distinct states, generated states and depth
 */
record Answer(Ending ending, List<Ending> endings, List<Long> counts, String message) {
  static final Ending OK = new Ending("ok", 0);

  /** A verdict, and how many states its trace has. */
  record Ending(String verdict, int length) {
    boolean isFailure() {
      return verdict.equals("error") || verdict.equals("assertion");
    }

    @Override
    public String toString() {
      return verdict + " at " + length;
    }
  }

  /** Makes an answer that has no counts. */
  static Answer of(String verdict, int length, String message) {
    Ending ending = new Ending(verdict, length);
    return new Answer(ending, List.of(ending), List.of(), message);
  }

  static Answer of(PlainSearch.Result result) {
    Outcome outcome = result.outcome();
    Ending ending = outcome == null ? OK : new Ending(outcome.verdict(), result.trace().size());
    List<Ending> others =
        result.endings().stream().map(e -> new Ending(e.outcome().verdict(), e.length())).toList();
    return new Answer(
        ending,
        others.isEmpty() ? List.of(ending) : others,
        List.of(result.distinct(), result.generated(), (long) result.depth()),
        String.valueOf(result.problem()));
  }

  /**
   * Whether this answer of Fathom's is TLC's. Fathom finishes a level, so TLC's ending must be
   * among those that it found there. Two lassos need not be of one length.
   */
  boolean agreesWith(Answer tlc) {
    Ending theirs = tlc.ending;
    if (theirs.equals(OK)) {
      return ending.equals(OK) && (tlc.counts.isEmpty() || counts.equals(tlc.counts));
    }
    if (theirs.verdict.equals("liveness")) {
      return ending.verdict.equals("liveness");
    }
    return ending.length <= Math.max(1, theirs.length)
        && endings.stream().anyMatch(ours -> ours.equals(theirs) || hides(ours, theirs));
  }

  /**
   * Whether two searches of Fathom's found the same. A level with a fault may be cut short, and
   * which lasso is found follows from the order of the edges.
   */
  boolean isSameAs(Answer other) {
    if (ending.verdict.equals("liveness")) {
      return other.ending.verdict.equals("liveness") && counts.equals(other.counts);
    }
    return Set.copyOf(endings).equals(Set.copyOf(other.endings))
        && (!ending.equals(OK) || counts.equals(other.counts));
  }

  /**
   * An action that fails takes back its steps, at one of which TLC may have stopped. And TLC gives
   * no trace for a failure in an initial state.
   */
  private static boolean hides(Ending ours, Ending theirs) {
    return ours.isFailure()
        && (ours.length == theirs.length - 1
            || (theirs.length == 0 && ours.verdict.equals(theirs.verdict)));
  }

  @Override
  public String toString() {
    return ending.equals(OK) ? "ok " + counts : endings + " " + message;
  }
}
