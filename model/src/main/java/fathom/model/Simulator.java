package fathom.model;

import org.jspecify.annotations.Nullable;

/**
 * A model's random behaviours. Each depends on the seed and its number alone, so it is the same in
 * every thread and process. A simulator is shared between threads, and each has its own walker.
 */
public interface Simulator {

  /**
   * Makes a walker whose tables stay within about the given size. The model's assumptions must
   * hold, and the thread needs a stack of {@link Explorer#STACK_BYTES}.
   */
  Walker newWalker(long budgetBytes);

  /**
   * Runs a behaviour again, shortens it, and confirms the result against the model.
   *
   * @param goal the goal that it reaches; null if it fails
   * @throws IllegalStateException if it does not
   */
  Retraced retrace(long behaviour, @Nullable String goal);

  /**
   * Whether a behaviour can depend on those before it, after all. One walker must then run them in
   * order, and only its latest failure can be retraced.
   */
  default boolean isSerial() {
    return false;
  }

  /** Whether the spec has asked to end the simulation. */
  default boolean hasExited() {
    return false;
  }

  /**
   * A behaviour that was shortened.
   *
   * @param length how many states it had before
   */
  record Retraced(Finding finding, Trace trace, int length) {}

  /** Runs one behaviour after another. */
  interface Walker {
    /**
     * Begins a behaviour. If the model has no initial state, it ends at once and is not counted.
     */
    void start(long behaviour);

    /** Takes at most so many steps, and returns whether the behaviour has ended. */
    boolean advance(int steps);

    /** Whether it has ended in a broken rule or an error, or holds a lasso that breaks a rule. */
    boolean hasFailed();

    /** Returns what was counted since the last call. */
    Sample take();
  }
}
