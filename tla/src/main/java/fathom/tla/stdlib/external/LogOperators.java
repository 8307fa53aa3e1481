package fathom.tla.stdlib.external;

import fathom.tla.external.LogCursor;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import fathom.tla.value.Value;
import java.util.Objects;

/** What code that validates a log calls, so that the {@link LogCursor} sees what it reads. */
public final class LogOperators {
  private LogOperators() {}

  /** Applies a constant function. */
  public static Value select(
      EvalContext context, Value function, Value key, LogCursor.Selection how, Value itemKey) {
    Value item = Functions.apply(function, key);
    if (key instanceof IntValue index
        && Functions.domain(function) instanceof Interval domain
        && domain.from == 1) {
      cursor(context).select(function, index.number, domain.to, item, how, itemKey);
    }
    return item;
  }

  /** Passes on a sequence whose head is about to be taken. */
  public static Value beforeHead(EvalContext context, Value sequence) {
    if (sequence instanceof FunctionValue items && items.isSequence() && items.values.length > 0) {
      cursor(context).selectHead(items.values);
    }
    return sequence;
  }

  /** Passes on a function that is about to be applied. */
  public static Value open(EvalContext context, Value function) {
    cursor(context).open(function);
    return function;
  }

  private static LogCursor cursor(EvalContext context) {
    return Objects.requireNonNull(context.environment().externals().log);
  }
}
