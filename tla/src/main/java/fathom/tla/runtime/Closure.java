package fathom.tla.runtime;

import fathom.tla.value.Value;
import fathom.tla.value.Values;
import org.jspecify.annotations.Nullable;

/** An operator as a value. Each argument is a {@link Value} or a {@link Thunk}. */
public final class Closure implements EvalContext.Evaluable {
  final Code code;

  /** The number of a generated method, or -1 for Java code. */
  final int method;

  final Object[] captured;

  public Closure(Code code, int method, Object[] captured) {
    this.code = code;
    this.method = method;
    this.captured = captured;
  }

  /** Wraps Java code as an operator without arguments. */
  public static Closure of(EvalContext.Evaluable body) {
    Code wrapper =
        new Code() {
          @Override
          public Value run(
              int method,
              EvalContext context,
              Object[] captured,
              @Nullable Object first,
              @Nullable Object second) {
            return body.run(context);
          }
        };
    return new Closure(wrapper, -1, new Object[0]);
  }

  @Override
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
