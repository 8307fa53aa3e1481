package fathom.tla.runtime;

import fathom.tla.value.EntrySet;
import fathom.tla.value.EvalError;
import fathom.tla.value.FilteredSet;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Interval;
import fathom.tla.value.LazyFunction;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;

/**
 * Makes the functions and sets that run a spec's code only when they are used.
 *
 * <p>TLC leaves a function unevaluated while it works out something that is about to be applied, so
 * such a function may fail at other keys. A table is faster, so compiled code tries that first, and
 * only after an error evaluates the same expression again {@link #withLazyFunctions with lazy
 * functions}.
 */
public final class Laziness {
  private Laziness() {}

  /** Whether a function on this domain is computed at once. As in TLC, others wait until used. */
  public static boolean isTabulated(SetValue domain) {
    return domain instanceof FiniteSet
        || domain instanceof EntrySet
        || (domain instanceof Interval span && (long) span.to - span.from < SetValue.MAX_LISTED);
  }

  public static boolean keepsFunctionsLazy(EvalContext context) {
    return context.keepsFunctionsLazy;
  }

  public static Value withLazyFunctions(EvalContext context, Closure expression) {
    boolean outer = context.keepsFunctionsLazy;
    context.keepsFunctionsLazy = true;
    try {
      return expression.run(context);
    } finally {
      context.keepsFunctionsLazy = outer;
    }
  }

  public static LazyFunction lazyFunction(EvalContext context, SetValue domain, Closure rule) {
    Frame frame = context.frame;
    boolean isLazyInside = context.keepsFunctionsLazy;
    return new LazyFunction(
        domain, (self, key) -> runIn(context, frame, isLazyInside, rule, self, key));
  }

  public static SetValue lazyFilter(EvalContext context, SetValue base, Closure test) {
    Frame frame = context.frame;
    return new FilteredSet(
        base, value -> Values.asBoolean(runIn(context, frame, false, test, value, value)), false);
  }

  /** A lazy value may be used outside the prime under which it was made. */
  private static Value runIn(
      EvalContext context, Frame frame, boolean isLazyInside, Closure code, Value a, Value b) {
    Frame outer = context.frame;
    boolean wasLazy = context.keepsFunctionsLazy;
    int mark = context.mark();
    context.frame = frame;
    context.keepsFunctionsLazy = wasLazy || isLazyInside;
    try {
      Value result = code.applyToTwo(context, a, b);
      context.frame = outer;
      return result;
    } catch (EvalError e) {
      context.recover(outer, mark);
      throw e;
    } finally {
      context.keepsFunctionsLazy = wasLazy;
    }
  }

  // Compiled code calls the rest around an expression whose error it catches.

  public static Frame frame(EvalContext context) {
    return context.frame;
  }

  public static int mark(EvalContext context) {
    return context.mark();
  }

  public static boolean recover(EvalContext context, Frame frame, int mark) {
    context.recover(frame, mark);
    return true;
  }
}
