package fathom.tla.normal;

import fathom.tla.value.Functions;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps each state to the one that stands for all that behave as it does. */
public final class NormalForm {
  /** By variable, with null for one that is left as it is. */
  final @Nullable PartRule[] rules;

  final List<Selector> selectors;

  /**
   * A part of the state that has one of a few values. No rule changes it.
   *
   * @param path the keys that lead to it from the variable
   */
  public record Location(int variable, List<Value> path, Value[] options) {}

  /**
   * Tells in which <em>case</em> a state is: the number whose digits, from the lowest, are the
   * positions of the locations' values among their options.
   */
  public record Selector(List<Location> locations) {}

  /** Reads the state whose normal form is wanted. */
  interface Source {
    /** Returns a variable's value at a key, or its whole value if there is no key. */
    Value read(int variable, @Nullable Value key);
  }

  public NormalForm(@Nullable PartRule[] rules, List<Selector> selectors) {
    this.rules = rules;
    this.selectors = selectors;
  }

  /** Returns the normal form of a state. */
  public Value[] of(Value[] state) {
    Source source =
        (variable, key) -> key == null ? state[variable] : Functions.apply(state[variable], key);
    Value[] normal = state.clone();
    for (int variable = 0; variable < normal.length; variable++) {
      PartRule rule = rules[variable];
      if (rule != null) {
        normal[variable] = rule.apply(state[variable], selector -> caseOf(selector, source));
      }
    }
    return normal;
  }

  /** Returns the case of a selector, or -1 if a value is none of the options. */
  int caseOf(int selector, Source source) {
    int which = 0;
    int weight = 1;
    for (Location location : selectors.get(selector).locations()) {
      List<Value> path = location.path();
      Value value = source.read(location.variable(), path.isEmpty() ? null : path.get(0));
      for (int i = 1; i < path.size(); i++) {
        value = Functions.apply(value, path.get(i));
      }
      int digit = location.options().length - 1;
      while (digit >= 0 && !location.options()[digit].equals(value)) {
        digit--;
      }
      if (digit < 0) {
        return -1;
      }
      which += weight * digit;
      weight *= location.options().length;
    }
    return which;
  }

  /** Writes out all that it does, in the same way in every process. */
  @Override
  public String toString() {
    var text = new StringBuilder(Arrays.toString(rules));
    for (Selector selector : selectors) {
      for (Location location : selector.locations()) {
        text.append(location.variable())
            .append(location.path())
            .append(Arrays.toString(location.options()));
      }
      text.append(';');
    }
    return text.toString();
  }
}
