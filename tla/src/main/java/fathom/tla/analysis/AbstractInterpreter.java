package fathom.tla.analysis;

import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Evaluates expressions over abstract values. It takes care of names, calls, operator arguments and
 * recursion, and leaves the rest to a subclass. A subroutine is evaluated once for each list of
 * abstract arguments, so the work does not grow with the number of call chains.
 *
 * @param <V> the abstract values, compared by content
 */
abstract class AbstractInterpreter<V> {
  private static final int MAX_STEPS = 3_000_000;

  final FreeNames freeNames;

  private final Map<Invocation<V>, Progress<V>> invocations = new HashMap<>();
  private int round;
  private boolean isStale;
  private int steps;

  /** The values of the local names, and the operators that operator parameters stand for. */
  record Locals<V>(Map<Symbol.Declared, V> values, Map<Symbol.Declared, Invocation<V>> operators) {
    static <V> Locals<V> none() {
      return new Locals<>(Map.of(), Map.of());
    }

    Locals<V> with(Symbol.Declared name, V value) {
      Map<Symbol.Declared, V> more = new HashMap<>(values);
      more.put(name, value);
      return new Locals<>(more, operators);
    }
  }

  /** A subroutine with the local names that it uses. Before its parameters are bound, a closure. */
  record Invocation<V>(Subroutine target, Locals<V> locals) {}

  /** All that is known of an invocation, behind one look-up, since hashing it is costly. */
  private static final class Progress<V> {
    V result;
    int finishedRound = -1;
    boolean isRunning;
    boolean isRecursive;

    Progress(V guess) {
      result = guess;
    }
  }

  AbstractInterpreter(FreeNames freeNames) {
    this.freeNames = freeNames;
  }

  /** Evaluates any node but a local name or a call. */
  abstract V transfer(Node node, Locals<V> locals);

  /** Returns the first guess at the result of a recursive call. */
  abstract V bottom();

  abstract V join(V a, V b);

  /** Returns what a subroutine sees of an argument. The less, the more calls share a result. */
  V passed(V argument) {
    return argument;
  }

  /** Returns what a caller sees of a result. */
  V returned(Subroutine target, V result, List<V> arguments) {
    return result;
  }

  /** Repeats some evaluations until the guesses that they rest on hold. */
  final <R> R fixpoint(Supplier<R> evaluations) {
    R result = evaluations.get();
    while (isStale) {
      isStale = false;
      round++;
      result = evaluations.get();
    }
    return result;
  }

  /** Says that a guess has been revised, so that {@link #fixpoint} needs another round. */
  final void revised() {
    isStale = true;
  }

  V evaluate(Node node, Locals<V> locals) {
    if (++steps > MAX_STEPS) {
      throw new AnalysisLimit();
    }
    if (node instanceof Node.Call call) {
      return call(closure(call.target(), locals), call.arguments(), locals);
    }
    if (!(node instanceof Node.Local local)) {
      return transfer(node, locals);
    }
    return local.arguments().isEmpty()
        ? bound(locals.values(), local.symbol())
        : call(bound(locals.operators(), local.symbol()), local.arguments(), locals);
  }

  static boolean isOperator(Node argument) {
    return argument instanceof Node.Reference
        || (argument instanceof Node.Local local
            && local.symbol().arity() > local.arguments().size());
  }

  /** Applies an operator that is the argument of a native, with one value for each parameter. */
  final V applyToAll(Node operator, Locals<V> locals, V argument) {
    Invocation<V> closure = closure(operator, locals);
    Locals<V> inner = closure.locals();
    for (Symbol.Declared parameter : closure.target().parameters()) {
      inner = inner.with(parameter, passed(argument));
    }
    V result = run(new Invocation<>(closure.target(), inner));
    return returned(closure.target(), result, List.of(argument));
  }

  private Invocation<V> closure(Node operator, Locals<V> locals) {
    if (operator instanceof Node.Reference reference) {
      return closure(reference.target(), locals);
    } else if (operator instanceof Node.Local local) {
      return bound(locals.operators(), local.symbol());
    }
    throw new AnalysisLimit();
  }

  private Invocation<V> closure(Subroutine target, Locals<V> locals) {
    Locals<V> used =
        new Locals<>(usedBy(target, locals.values()), usedBy(target, locals.operators()));
    return new Invocation<>(target, used);
  }

  private <T> Map<Symbol.Declared, T> usedBy(Subroutine target, Map<Symbol.Declared, T> all) {
    Map<Symbol.Declared, T> used = new HashMap<>(all);
    used.keySet().removeIf(name -> !freeNames.uses(target, name));
    return used;
  }

  private V call(Invocation<V> closure, List<Node> arguments, Locals<V> locals) {
    Subroutine target = closure.target();
    Map<Symbol.Declared, V> values = new HashMap<>(closure.locals().values());
    Map<Symbol.Declared, Invocation<V>> operators = new HashMap<>(closure.locals().operators());
    List<V> given = new ArrayList<>();
    for (int i = 0; i < target.parameters().size(); i++) {
      Symbol.Declared parameter = target.parameters().get(i);
      if (parameter.arity() > 0) {
        operators.put(parameter, closure(arguments.get(i), locals));
      } else {
        V argument = evaluate(arguments.get(i), locals);
        given.add(argument);
        values.put(parameter, passed(argument));
      }
    }
    return returned(target, run(new Invocation<>(target, new Locals<>(values, operators))), given);
  }

  private V run(Invocation<V> invocation) {
    Progress<V> progress = invocations.computeIfAbsent(invocation, any -> new Progress<>(bottom()));
    V guess = progress.result;
    if (progress.finishedRound == round) {
      return guess;
    }
    if (progress.isRunning) {
      progress.isRecursive = true;
      return guess;
    }
    progress.isRunning = true;
    V result = evaluate(invocation.target().body(), invocation.locals());
    if (progress.isRecursive) {
      result = join(guess, result);
      isStale |= !result.equals(guess);
    }
    progress.isRunning = false;
    progress.finishedRound = round;
    progress.result = result;
    return result;
  }

  private static <T> T bound(Map<Symbol.Declared, T> names, Symbol.Declared name) {
    T meaning = names.get(name);
    if (meaning == null) {
      throw new AnalysisLimit();
    }
    return meaning;
  }
}
