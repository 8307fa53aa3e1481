package fathom.tla.external;

import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable, or one item of a function in a variable.
 *
 * @param key null for the whole variable
 */
public record StatePart(int variable, @Nullable Value key) {
  /** Lists the parts that a state has. */
  public static List<StatePart> all(Value[] state) {
    List<StatePart> parts = new ArrayList<>();
    for (int variable = 0; variable < state.length; variable++) {
      parts.add(new StatePart(variable, null));
      if (state[variable] instanceof FunctionValue function) {
        for (int i = 0; i < function.values.length; i++) {
          parts.add(new StatePart(variable, function.key(i)));
        }
      }
    }
    return parts;
  }

  /** Returns its value in a state, or null if that has no such part. */
  public @Nullable Value in(Value[] state) {
    if (key == null) {
      return state[variable];
    }
    if (state[variable] instanceof FunctionValue function) {
      if (function.isSequence() && key instanceof IntValue at) {
        return at.number < 1 || at.number > function.values.length
            ? null
            : function.values[at.number - 1];
      }
      for (int i = 0; i < function.values.length; i++) {
        if (key.equals(function.key(i))) {
          return function.values[i];
        }
      }
    }
    return null;
  }
}
