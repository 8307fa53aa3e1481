package fathom.tla.stdlib.external;

import fathom.model.Outcome;
import fathom.tla.external.ReachedState;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalEnvironment;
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

  /** Only a simulation ever evaluates the argument: later, and if it takes the step. */
  public static boolean defer(EvalContext context, Closure argument) {
    EvalEnvironment environment = context.environment();
    List<EvalContext.Evaluable> deferred = context.deferred;
    if (deferred != null) {
      deferred.add(argument);
    } else if (environment.externals().isSimulation()
        && environment.depth() > 0
        && !environment.isMuted()) {
      throw EvalError.unsupported("TLCExt!TLCDefer in an action of a simulation");
    }
    return true;
  }

  /** Fathom has its own words for most errors, and cannot tell whether TLC's would be the given. */
  public static boolean assertError(EvalContext context, String message, Closure expression) {
    if (context.environment().depth() > 0) {
      throw EvalError.unsupported("TLCExt!AssertError in a state");
    }
    try {
      expression.run(context);
      return false;
    } catch (EvalError e) {
      if (message.equals(e.getMessage())) {
        return true;
      }
      throw e.outcome() == Outcome.UNSUPPORTED
          ? e
          : EvalError.unsupported("TLCExt!AssertError of an error that TLC may word differently");
    }
  }
}
