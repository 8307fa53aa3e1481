package fathom.tla.analysis.shape;

import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position in a variable's type. It stands for the top of the values there, and the cells below
 * it for their parts.
 */
public final class Cell {
  /** How a cell is reached from the one above it. */
  public enum Step {
    VARIABLE,
    KEY,
    /** The values at all keys that are not listed. */
    OTHER_KEYS,
    ELEMENTS
  }

  public final int id;
  public final int variable;
  public final @Nullable Cell parent;
  public final Step step;
  public final @Nullable Value key;
  public final Shape type;
  public final List<Cell> children = new ArrayList<>();

  /** Whether every state has exactly one value here. */
  public final boolean isSingle;

  /** The cells below it have the ids after its own, up to this. */
  int end;

  Cell(int id, int variable, @Nullable Cell parent, Step step, @Nullable Value key, Shape type) {
    this.id = id;
    this.variable = variable;
    this.parent = parent;
    this.step = step;
    this.key = key;
    this.type = type;
    isSingle =
        parent == null
            || (key != null
                && parent.isSingle
                && parent.type.isFunction()
                && parent.type.mapping != null
                && parent.type.mapping.alwaysHas(key));
    end = id + 1;
  }

  public int end() {
    return end;
  }

  /** Whether its top is the same in all states. */
  public boolean isConstant() {
    return type.isFixed() || (type.isListedScalar() && type.scalars.options.length <= 1);
  }

  /** Whether any value can be cut down to a bound without leaving the type. */
  public boolean canBeCapped() {
    boolean hasIntegers = (type.scalars.open & Scalars.INTEGERS) != 0;
    return !type.has(Shape.ANY)
        && (hasIntegers || (type.scalars.kinds & Scalars.INTEGERS) == 0)
        && (type.mapping == null ? hasIntegers : type.mapping.isOpenSequence());
  }

  /** Returns the keys that lead to a single cell. */
  public List<Value> path() {
    List<Value> path = parent == null ? new ArrayList<>() : parent.path();
    if (key != null) {
      path.add(key);
    }
    return path;
  }

  /** Returns the part of a variable's value that stands here, or null if it is left unchanged. */
  public @Nullable Shape changeIn(Shape whole) {
    Shape above = parent == null ? whole : parent.changeIn(whole);
    Shape part = above == null || parent == null ? above : partOf(above, parent.type);
    return part == null || part.copyOf == id ? null : part;
  }

  private Shape partOf(Shape above, Shape aboveType) {
    if (key != null) {
      return above.at(key);
    } else if (step == Step.ELEMENTS) {
      return above.elements();
    } else if (above.mapping == null || aboveType.mapping == null) {
      return above.inside(Shape.NONE);
    }
    Shape others = above.mapping.otherValues;
    for (int i = 0; i < above.mapping.keys.length; i++) {
      if (aboveType.mapping.indexOf(above.mapping.keys[i]) < 0) {
        others = Shapes.join(others, above.mapping.values[i]);
      }
    }
    return above.inside(others);
  }

  /** Returns a shape of the whole variable in which the part here is replaced. */
  public Shape replacedIn(Shape whole, Shape part) {
    if (parent == null) {
      return part;
    }
    Shape above = parent.storedIn(whole);
    if (above.mapping == null || step == Step.ELEMENTS) {
      return parent.replacedIn(whole, Shape.setOf(part, above.own, 0));
    }
    Shape[] values = above.mapping.values.clone();
    if (key != null) {
      values[above.mapping.indexOf(key)] = part;
    }
    Shape others = key == null ? part : above.mapping.otherValues;
    return parent.replacedIn(
        whole, above.withMapping(above.mapping.with(values, others, each -> each.equals(key))));
  }

  /** Returns the part here of a shape that is laid out like the variable's type. */
  private Shape storedIn(Shape whole) {
    if (parent == null) {
      return whole;
    }
    Shape above = parent.storedIn(whole);
    if (above.mapping == null || step == Step.ELEMENTS) {
      return above.elements();
    }
    return key == null ? above.mapping.otherValues : above.mapping.at(key);
  }
}
