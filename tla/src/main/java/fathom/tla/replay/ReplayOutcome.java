package fathom.tla.replay;

import fathom.model.Finding;
import fathom.model.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a saved trace under a spec that may have changed.
 *
 * @param trace as far as it could be followed
 * @param finding what that breaks, if anything
 * @param agreed how many of the saved states were met, from the first on
 * @param obstacle why the next one was not
 * @param differing for {@link Obstacle#LEADS_ELSEWHERE}, the variables that come out otherwise
 */
public record ReplayOutcome(
    Trace trace, @Nullable Finding finding, int agreed, Obstacle obstacle, List<String> differing) {
  /** Why a saved state is not met. */
  public enum Obstacle {
    NONE,
    /** No step leads there, and the saved action is not enabled or not known. */
    NOT_ENABLED,
    LEADS_ELSEWHERE,
    /** The step exists, but a constraint excludes it. */
    CONSTRAINED,
    /** Every state of a lasso is met, but no step leads from the last back into the cycle. */
    OPEN_CYCLE,
    /** A lasso is still possible, but the specification's fairness rules it out. */
    UNFAIR
  }

  /** A state of a saved trace. */
  public interface Saved {
    /** Returns the action that led to it, as {@link Trace.Step#call} gave it, or nothing. */
    String call();

    /** Whether a variable has this value there, given as ITF, or is not there at all. */
    boolean allows(String variable, String itf);
  }
}
