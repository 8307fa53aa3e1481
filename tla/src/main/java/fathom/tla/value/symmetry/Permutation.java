package fathom.tla.value.symmetry;

import fathom.tla.value.Atom;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.ModelValue;
import fathom.tla.value.Value;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A renaming of model values or strings: one member of a symmetry group. */
public final class Permutation {
  /** The image of each atom by its {@link Atom#index}; null for those that stay. */
  private final @Nullable Atom[] images;

  private final boolean keepsTypes;

  /** Takes a function from atoms to atoms, all of which occur in the spec or its config. */
  public Permutation(FunctionValue mapping) {
    int size = 0;
    for (int i = 0; i < mapping.values.length; i++) {
      size = Math.max(size, ((Atom) mapping.key(i)).index() + 1);
    }
    images = new Atom[size];
    keepsTypes =
        IntStream.range(0, mapping.values.length)
            .allMatch(i -> typeOf(mapping.key(i)) == typeOf(mapping.values[i]));
    for (int i = 0; i < mapping.values.length; i++) {
      images[((Atom) mapping.key(i)).index()] = (Atom) mapping.values[i];
    }
  }

  private static char typeOf(Value atom) {
    return atom instanceof ModelValue model ? model.type : 0;
  }

  /** Whether each model value has the type of its image, and so compares with the same values. */
  public boolean keepsTypes() {
    return keepsTypes;
  }

  /** Returns the permutation that exchanges two atoms. */
  static Permutation swap(Value a, Value b) {
    return new Permutation(FunctionValue.of(Map.of(a, b, b, a)));
  }

  /** Returns the renamed value, which is the same object if it is listed and nothing moves. */
  public Value apply(Value value) {
    if (value instanceof Atom atom) {
      Atom image = atom.index() < images.length ? images[atom.index()] : null;
      return image == null ? atom : image;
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

  Value[] applyAll(Value[] values) {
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
}
