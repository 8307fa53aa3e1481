package fathom.tla.runtime;

import fathom.tla.value.Value;
import fathom.tla.value.Values;

/** An operator as a value. Each argument is a {@link Value} or a {@link Thunk}. */
public final class Closure {
  private final Code code;
  private final int method;
  private final Object[] captured;

  public Closure(Code code, int method, Object[] captured) {
    this.code = code;
    this.method = method;
    this.captured = captured;
  }

  public Value run(EvalContext context) {
    return code.run(method, context, captured, null, null);
  }

  /** Applies it to one argument, or to an array of more than two. */
  public Value apply(EvalContext context, Object argument) {
    return code.run(method, context, captured, argument, null);
  }

  public Value applyToTwo(EvalContext context, Object first, Object second) {
    return code.run(method, context, captured, first, second);
  }

  public boolean test(EvalContext context, Value argument) {
    return Values.asBoolean(apply(context, argument));
  }
}
