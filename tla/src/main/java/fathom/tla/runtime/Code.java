package fathom.tla.runtime;

import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/** A generated class, through which its methods can be called by number. */
public abstract class Code {
  /**
   * Runs a method.
   *
   * @param captured the values of the names that it takes from around its definition
   * @param first its first argument, or an array of all if it has more than two
   */
  public abstract Value run(
      int method,
      EvalContext context,
      Object[] captured,
      @Nullable Object first,
      @Nullable Object second);
}
