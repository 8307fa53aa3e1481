package fathom.tla.runtime;

import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Answers for parts of a run from what it remembers. Each method may decline, and the compiled code
 * then does the work itself. So errors, effects and the order of evaluation stay with that code.
 */
public interface QueryCache {
  int DECLINED = -1;

  /** How the results for the elements of a set are combined. A truth counts as 0 or 1. */
  enum Fold {
    ANY,
    SUM,
    PRODUCT
  }

  /** Has a context's compiled code ask this cache. */
  default void serve(EvalContext context) {
    context.queries = this;
  }

  /**
   * Returns the value of an operator with its arguments, or null.
   *
   * @param primedReads the variables that it may read primed, in order
   * @param reads those that it may read at all
   */
  @Nullable Value call(Closure operator, int[] primedReads, int[] reads);

  /** Leaves an assignment to be evaluated later, or returns false. */
  boolean defer(int variable, Closure assignment);

  /** Combines what a body gives for each element of a set, or returns {@link #DECLINED}. */
  int fold(Fold fold, SetValue set, Closure body);

  /** Returns the elements of a set that pass a test, or null. */
  @Nullable SetValue select(SetValue set, Closure test);
}
