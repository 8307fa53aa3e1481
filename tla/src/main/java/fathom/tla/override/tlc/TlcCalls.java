package fathom.tla.override.tlc;

import fathom.tla.override.TlcBridge;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Value;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tlc2.overrides.Evaluation;
import tlc2.overrides.TLAPlusCallable;
import tlc2.overrides.TLAPlusOperator;
import tlc2.util.FP64;
import util.UniqueString;

/** The entry to this package, made by reflection in each new class loader. */
public final class TlcCalls implements TlcBridge {
  /**
   * Sets TLC's classes up, with the spec's strings and model values in the order that they have.
   */
  public TlcCalls(List<String> names) {
    FP64.Init();
    names.forEach(UniqueString::uniqueStringOf);
  }

  @Override
  public @Nullable Annotated annotation(Method method) {
    Evaluation evaluation = method.getAnnotation(Evaluation.class);
    if (evaluation != null) {
      return new Annotated(evaluation.module(), evaluation.definition(), false);
    }
    TLAPlusCallable callable = method.getAnnotation(TLAPlusCallable.class);
    if (callable != null) {
      return new Annotated(callable.module(), callable.definition(), false);
    }
    TLAPlusOperator plain = method.getAnnotation(TLAPlusOperator.class);
    return plain == null ? null : new Annotated(plain.module(), plain.identifier(), true);
  }

  @Override
  public Value call(EvalContext context, Method method, Object[] arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = method.getParameterTypes();
    Object[] converted = new Object[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      converted[i] =
          arguments[i] instanceof Closure operator
              ? ClosureValue.of(values -> TlcValues.toTlc(apply(context, operator, values)))
              : TlcValues.toTlc((Value) arguments[i], types[i]);
    }
    return TlcValues.fromTlc(method.invoke(null, converted), context.names());
  }

  private static Value apply(EvalContext context, Closure operator, Object[] arguments) {
    Object[] values =
        Arrays.stream(arguments).map(it -> TlcValues.fromTlc(it, context.names())).toArray();
    return values.length == 2
        ? operator.applyToTwo(context, values[0], values[1])
        : operator.apply(context, values.length == 1 ? values[0] : values);
  }
}
