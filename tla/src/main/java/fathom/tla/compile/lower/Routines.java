package fathom.tla.compile.lower;

import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiles each definition once for each way in which it is used, recursive ones included. */
final class Routines {
  private final Map<Object, Routine> done = new HashMap<>();
  private final List<Object> keys = new ArrayList<>();
  private final Map<Object, Routine.Signature> guesses = new HashMap<>();
  private final Set<Routine> called = new HashSet<>();

  /** Makes a routine of one counter that tests something, and that its body may call. */
  Routine loop(Var counter, Function<Routine, Ir> body) {
    List<Var> parameters = List.of(counter);
    return get(
        counter,
        parameters,
        boolean.class,
        () -> body.apply(get(counter, parameters, boolean.class, () -> IrBuilder.FALSE)));
  }

  /**
   * Returns the routine for a key, making it if it is new. The body may ask for the same key.
   *
   * <p>A call needs its target's signature, which a recursive routine does not have yet. So its
   * body is built on a guess, and built again on a safer one until the guess holds.
   */
  Routine get(Object key, List<Var> parameters, Class<?> type, Supplier<Ir> body) {
    Routine known = done.get(key);
    if (known != null) {
      called.add(known);
      return known;
    }
    while (true) {
      Routine.Signature guess =
          guesses.getOrDefault(key, Routine.Signature.optimistic(parameters.size()));
      Routine routine = new Routine(parameters, type, guess);
      int mark = keys.size();
      keys.add(key);
      done.put(key, routine);
      Ir code = body.get();
      if (!called.contains(routine)) {
        Routine plain = new Routine(parameters, type, Routine.Signature.of(parameters, code));
        plain.define(code);
        done.put(key, plain);
        return plain;
      }
      Routine.Signature safer = guess.covering(Routine.Signature.of(parameters, code));
      if (safer == guess) {
        routine.define(code);
        return routine;
      }
      guesses.put(key, safer);
      while (keys.size() > mark) {
        done.remove(keys.remove(keys.size() - 1));
      }
    }
  }
}
