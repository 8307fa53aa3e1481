package fathom.tla.runtime;

import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * An argument or {@code LET} value that is evaluated when it is first needed. Under a prime or
 * {@code ENABLED} the same text means something else, so there it is evaluated afresh.
 */
public final class Thunk {
  final Code code;
  final int method;
  final Object[] captured;
  private final Frame frame;
  private @Nullable Value value;

  public Thunk(Code code, int method, Object[] captured, EvalContext context) {
    this.code = code;
    this.method = method;
    this.captured = captured;
    frame = context.frame;
  }

  /** Returns a value as it is, and evaluates a thunk. */
  public static Value force(Object lazy, EvalContext context) {
    if (!(lazy instanceof Thunk thunk)) {
      return (Value) lazy;
    }
    Value known = thunk.value;
    return known != null && thunk.frame == context.frame ? known : thunk.evaluate(context);
  }

  private Value evaluate(EvalContext context) {
    Value result = code.run(method, context, captured, null, null);
    if (frame == context.frame) {
      value = result;
    }
    return result;
  }
}
