package fathom.tla.override;

import fathom.model.Outcome;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What stands in for a definition that the user's Java code overrides. */
public sealed interface JavaOverride {
  /**
   * An override that cannot be run.
   *
   * @param advice the cause or the remedy, as a clause
   */
  record Refused(String advice) implements JavaOverride {}

  /** A static method that maps values to a value. Any thread may call it. */
  final class Call implements JavaOverride {
    private static final int REMEMBERED_CALLS = 4096;

    /** The first calls are made twice, since a constant is computed only once by each worker. */
    private static final int REPEATED_CALLS = 16;

    private final String subject;
    private final Method method;
    private final TlcBridge bridge;

    /** The hashes of the first calls' results, by those of their arguments. */
    private final Map<Long, Long> results = new ConcurrentHashMap<>();

    private final AtomicInteger repeatedWithOperator = new AtomicInteger();

    Call(String operator, Method method, TlcBridge bridge) {
      this.subject = "the Java override of " + operator;
      this.method = method;
      this.bridge = bridge;
    }

    /** Compiled code calls this, with a value or a closure for each parameter. */
    public Value run(EvalContext context, Object[] arguments) {
      Value result = call(context, arguments);
      if (Arrays.stream(arguments).allMatch(Value.class::isInstance)) {
        long key =
            FunctionValue.tuple(Arrays.copyOf(arguments, arguments.length, Value[].class)).high();
        if (results.size() < REPEATED_CALLS && !results.containsKey(key)) {
          requireSameAsBefore(key, call(context, arguments));
        }
        requireSameAsBefore(key, result);
      } else if (repeatedWithOperator.get() < REPEATED_CALLS) {
        // An operator has no hash, so only two calls in a row can be compared.
        repeatedWithOperator.incrementAndGet();
        requireSame(call(context, arguments).high(), result);
      }
      return result;
    }

    private Value call(EvalContext context, Object[] arguments) {
      try {
        return bridge.call(context, method, arguments);
      } catch (InvocationTargetException e) {
        throw explain(e.getCause() == null ? e : e.getCause());
      } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
        throw explain(e);
      }
    }

    /**
     * A search visits a state once, so it would miss the other results of code that draws, counts
     * or reads a clock, and still say that it has covered everything.
     */
    private void requireSameAsBefore(long key, Value result) {
      Long before =
          results.size() < REMEMBERED_CALLS
              ? results.putIfAbsent(key, result.high())
              : results.get(key);
      if (before != null) {
        requireSame(before, result);
      }
    }

    private void requireSame(long before, Value result) {
      if (before != result.high()) {
        throw new EvalError(
            Outcome.UNSUPPORTED,
            subject + " gave two results for the same arguments, so no search can cover it");
      }
    }

    private EvalError explain(Throwable fault) {
      if (fault instanceof VirtualMachineError exhausted) {
        throw exhausted;
      } else if (fault instanceof EvalError inArgument) {
        return inArgument;
      } else if (fault instanceof ExceptionInInitializerError && fault.getCause() != null) {
        return explain(fault.getCause());
      } else if (fault instanceof LinkageError) {
        return new EvalError(
            Outcome.UNSUPPORTED,
            subject + " needs code that neither its job nor Fathom's copy of TLC has: " + fault);
      }
      return new EvalError(subject + " failed with " + fault);
    }
  }
}
