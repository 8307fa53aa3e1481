package fathom.tla.value.symmetry;

import fathom.tla.value.Atom;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.ModelValue;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A renaming of model values: one member of a symmetry group. */
public final class Permutation {
  private static final int MAX_GROUP = 50_000;

  /** The image of each model value by its rank; null for those that stay. */
  private final @Nullable ModelValue[] images;

  /** Takes a function from model values to model values. */
  public Permutation(FunctionValue mapping) {
    int ranks = 0;
    for (int i = 0; i < mapping.values.length; i++) {
      ranks = Math.max(ranks, modelValue(mapping.key(i)).rank + 1);
    }
    images = new ModelValue[ranks];
    for (int i = 0; i < mapping.values.length; i++) {
      images[modelValue(mapping.key(i)).rank] = modelValue(mapping.values[i]);
    }
  }

  /** Returns the group that some permutations generate, or nothing if there are none. */
  public static List<Permutation> group(FiniteSet generators) {
    List<Permutation> steps = new ArrayList<>();
    SetValue moved = FiniteSet.EMPTY;
    for (Value generator : generators.elements) {
      FunctionValue mapping = Values.asFunction(generator);
      if (!FiniteSet.of(mapping.values.clone()).equals(mapping.domain())) {
        throw EvalError.expected("a permutation", mapping);
      }
      steps.add(new Permutation(mapping));
      moved = Sets.cup(moved, mapping.domain());
    }
    FunctionValue identity = FunctionValue.of(moved, moved.explicit().elements);
    Set<FunctionValue> members = new LinkedHashSet<>(List.of(identity));
    List<Permutation> needed = new ArrayList<>();
    for (Permutation step : steps) {
      if (!members.contains(step.after(identity))) {
        needed.add(step);
        close(members, needed);
      }
    }
    return members.size() == 1 ? List.of() : members.stream().map(Permutation::new).toList();
  }

  private static void close(Set<FunctionValue> members, List<Permutation> steps) {
    Deque<FunctionValue> open = new ArrayDeque<>(members);
    while (!open.isEmpty()) {
      FunctionValue member = open.remove();
      for (Permutation step : steps) {
        FunctionValue product = step.after(member);
        if (members.add(product)) {
          open.add(product);
        }
      }
      if (members.size() > MAX_GROUP) {
        throw EvalError.unsupported("a symmetry of more than " + MAX_GROUP + " permutations");
      }
    }
  }

  private FunctionValue after(FunctionValue mapping) {
    return mapping.withValues(applyAll(mapping.values));
  }

  /** Returns the renamed value, which is the same object if it is listed and nothing moves. */
  public Value apply(Value value) {
    if (value instanceof ModelValue model) {
      ModelValue image = model.rank < images.length ? images[model.rank] : null;
      return image == null ? model : image;
    }
    Value explicit = value.explicit();
    if (explicit instanceof FiniteSet set) {
      Value[] elements = applyAll(set.elements);
      return elements == set.elements ? set : FiniteSet.of(elements);
    }
    return explicit instanceof FunctionValue function ? apply(function) : explicit;
  }

  private FunctionValue apply(FunctionValue function) {
    Value[] values = applyAll(function.values);
    if (function.keys != null) {
      Value[] keys = applyAll(function.keys.elements);
      if (keys != function.keys.elements) {
        FiniteSet domain = FiniteSet.of(keys.clone());
        Value[] moved = new Value[keys.length];
        for (int i = 0; i < keys.length; i++) {
          moved[domain.indexOf(keys[i])] = values[i];
        }
        return FunctionValue.of(domain, moved);
      }
    }
    return values == function.values ? function : function.withValues(values);
  }

  private Value[] applyAll(Value[] values) {
    Value[] result = values;
    for (int i = 0; i < values.length; i++) {
      Value image = apply(values[i]);
      if (image != values[i]) {
        result = result == values ? values.clone() : result;
        result[i] = image;
      }
    }
    return result;
  }

  private static ModelValue modelValue(Value value) {
    if (value instanceof ModelValue model && model.rank != Atom.UNRANKED) {
      return model;
    }
    throw EvalError.expected("a symmetry over the config's model values", value);
  }
}
