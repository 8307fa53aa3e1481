package fathom.tla.stdlib.external;

import fathom.tla.external.ReachedState;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The operators of {@code TLCExt} that TLA+ cannot define. */
public final class TlcExtModule {
  private TlcExtModule() {}

  public static Value modelValue(EvalContext context, String name) {
    return context.names().modelValue(name);
  }

  /** The numbers are Fathom's own, and differ from TLC's. */
  public static int fingerprint(Value value) {
    return (int) value.high();
  }

  public static Value getOrDefault(EvalContext context, Value key, Value otherwise) {
    Value value = RegisterOperators.isRegister(key) ? context.environment().register(key) : null;
    return Objects.requireNonNullElse(value, otherwise);
  }

  public static Value getAndSet(
      EvalContext context, Value key, Closure operator, Value operand, Value otherwise) {
    Value old = getOrDefault(context, key, otherwise);
    RegisterOperators.set(context, key, operator.applyToTwo(context, old, operand));
    return old;
  }

  /** Evaluates an expression once for each key. The value is kept where no spec can name it. */
  public static Value cached(EvalContext context, String place, Value key, Closure expression) {
    Value register = FunctionValue.tuple(context.names().string(place), key.explicit());
    Value value = context.environment().register(register);
    if (value == null) {
      value = RegisterOperators.listed(expression.run(context));
      context.environment().setRegister(register, value);
    }
    return value;
  }

  public static Value trace(EvalContext context) {
    List<String> variables = context.environment().variables();
    return FunctionValue.tuple(
        RegisterOperators.path(context, "TLCExt!Trace").states().stream()
            .map((ReachedState path) -> path.stateRecord(context.names(), variables))
            .toArray(Value[]::new));
  }

  public static Value counterexample(EvalContext context) {
    Value found = context.environment().externals().counterexample;
    return found != null
        ? found
        : context.names().record(Map.of("action", FiniteSet.EMPTY, "state", FiniteSet.EMPTY));
  }

  /**
   * The states of a counterexample are pairs that start with their numbers, and so are in order.
   */
  public static Value toTrace(EvalContext context, FunctionValue counterexample) {
    Value states = Functions.apply(counterexample, context.names().string("state"));
    return FunctionValue.tuple(
        Arrays.stream(Values.asFiniteSet(states).elements)
            .map(pair -> Functions.item(pair, 2))
            .toArray(Value[]::new));
  }

  /** Only TLC's simulator ever evaluates the argument, so the compiler passes TRUE in its place. */
  public static boolean defer(EvalContext context, boolean argument) {
    if (context.environment().externals().isSimulation()) {
      throw EvalError.unsupported("TLCExt!TLCDefer in a simulation");
    }
    return argument;
  }
}
