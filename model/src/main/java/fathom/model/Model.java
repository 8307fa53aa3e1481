package fathom.model;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A state space and the rules that it must satisfy.
 *
 * <p>Every process that loads the same job gets a model with the same fingerprints and the same
 * encoding. A model is shared between threads; each thread works through its own {@link Explorer}.
 */
public interface Model {
  /** Says what is checked, for the result. */
  Description description();

  /** Says what a simulation checks, and warns of what it does not. */
  default Description simulationDescription() {
    return description();
  }

  /**
   * Whether different states can share a fingerprint on purpose, as under a symmetry or a view. The
   * search then keeps, of a level's candidates with one fingerprint, the one of least rank.
   */
  boolean isReduced();

  /**
   * Tries to prove that the reductions change no verdict, once the assumptions are known to hold.
   *
   * @return the obstacles to the proof, a sentence each; empty if they are proved
   */
  default List<String> proveReductions() {
    return List.of();
  }

  /** Returns the same model with only those reductions that {@link #proveReductions} proves. */
  default Model withProvedReductions() {
    return this;
  }

  /**
   * Checks what must hold before the search starts.
   *
   * @throws SpecException if an assumption is false or cannot be evaluated
   */
  void checkAssumptions();

  /**
   * Checks what must hold once the whole space has been explored, or a simulation has ended.
   *
   * @param distinct for a simulation, its behaviours
   * @throws SpecException if a postcondition is false or cannot be evaluated
   */
  void checkPostconditions(long distinct, long generated, int depth);

  /** Makes an explorer for one thread, whose tables stay within about the given size. */
  Explorer newExplorer(long budgetBytes);

  /**
   * Makes an explorer that need not check some rules, since they are known to be broken. Its
   * states, steps and fingerprints are the same.
   *
   * @param rules each by its {@link Finding#rule}
   */
  default Explorer newExplorer(long budgetBytes, Set<String> rules) {
    return newExplorer(budgetBytes);
  }

  /**
   * Starts the whole search of a model that has a {@link Description#serialOrder}. The assumptions
   * must have been checked.
   *
   * @param maxDepth the depth whose states are checked but not expanded
   * @param endsSearch says at which broken rules it ends
   */
  default SerialSearch serialSearch(int maxDepth, Predicate<Finding> endsSearch, long budgetBytes) {
    throw new IllegalStateException("the model has no serial search");
  }

  /** Returns the model's random behaviours, each of at most so many states. */
  default Simulator simulator(int maxDepth) {
    throw new SpecException(Outcome.UNSUPPORTED, "this model cannot be simulated", null);
  }

  /**
   * Rebuilds a trace by running the model from its initial states, and confirms that it ends in the
   * finding.
   *
   * @param path the {@link Fingerprint#high} of each state, from an initial state to the one at
   *     which the finding was made; empty for a finding of {@link Explorer#initialStates}
   * @throws IllegalStateException if the model does not take that path to that finding
   */
  Trace replay(long[] path, Finding finding);

  /** Says which infinite behaviours break a property. It is empty for a safety check. */
  default Liveness liveness() {
    return Liveness.NONE;
  }

  /**
   * Rebuilds a lasso by running the model from its initial states, and confirms that it is fair and
   * breaks the pattern's property. The trace has its {@link Trace#loop}, and may be shorter than
   * the path.
   *
   * @param path the {@link Fingerprint#high} of each state, from an initial one. An edge leads from
   *     each to the next, and states may repeat.
   * @param loop the index in the path to which an edge leads from its last state
   * @param pattern the index in {@link Liveness#patterns}
   * @throws IllegalStateException if the model has no such lasso, or it breaks nothing
   */
  default Trace replayLasso(long[] path, int loop, int pattern) {
    throw new IllegalStateException("the model has no liveness property");
  }

  /**
   * What a model checks.
   *
   * @param constants each constant as {@code name = value}
   * @param constraints the state and action constraints, which cut the space short
   * @param reductions the symmetry and the view, such as {@code SYMMETRY Perms}
   * @param warnings what the user should know beside the verdict
   * @param actions the initial predicate, and then each action that a search should take
   * @param goals the expressions that some state must satisfy
   * @param liveness those of the properties that speak of infinite behaviours
   * @param assumesFairness whether those are checked under some fairness
   * @param mayDraw the actions and rules that may draw a random value
   * @param digest the same in every process that compiles the same model; empty if there is none
   * @param merging null unless every reduction that can be proved is asked for
   * @param serialOrder the order in which one thread must search, and why; null if any will do
   * @param doubts why even a whole search may say nothing of what the user wrote, a sentence each
   */
  record Description(
      List<String> constants,
      List<String> invariants,
      List<String> properties,
      List<String> constraints,
      List<String> reductions,
      boolean checksDeadlock,
      List<String> warnings,
      List<Action> actions,
      List<String> goals,
      List<String> liveness,
      boolean assumesFairness,
      List<String> mayDraw,
      String digest,
      @Nullable Merging merging,
      @Nullable String serialOrder,
      List<String> doubts) {

    /**
     * Says which findings end a search that is to keep going until a rule or a verdict, or else to
     * its end. If that can never come, any finding does.
     */
    public Predicate<Finding> awaited(@Nullable String until) {
      if (until == null) {
        return finding -> false;
      } else if (invariants.contains(until) || properties.contains(until)) {
        return finding -> until.equals(finding.rule());
      } else if (until.equalsIgnoreCase(Outcome.DEADLOCK.verdict()) && checksDeadlock) {
        return finding -> finding.outcome() == Outcome.DEADLOCK;
      }
      return finding -> !until.equalsIgnoreCase(Outcome.ASSERTION.verdict());
    }
  }

  /**
   * What the analyses of a spec have found, a sentence each.
   *
   * @param merged in what the states that are merged differ, and why that is safe
   * @param kept what is not merged, and what stands in the way
   */
  record Merging(List<String> merged, List<String> kept) {}

  /** An action, by its name in a {@link Coverage}. */
  record Action(String name, Place place) {}
}
