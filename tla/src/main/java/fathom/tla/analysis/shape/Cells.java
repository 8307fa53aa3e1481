package fathom.tla.analysis.shape;

import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cells of all variables, numbered with each cell before those below it. */
public final class Cells {
  /** The depth of the state in the search. */
  public static final int LEVEL = 0;

  /** Whatever a random draw, a file or a register depends on. */
  public static final int OUTSIDE = 1;

  private final List<Cell> all = new ArrayList<>();
  private final List<Cell> variables = new ArrayList<>();
  private final Set<Value> keys = new HashSet<>();

  public Cells(Shape[] types) {
    for (int id = LEVEL; id <= OUTSIDE; id++) {
      add(-1, null, Cell.Step.VARIABLE, null, Shape.any(Scalars.NONE, Dependencies.NONE, 0));
    }
    for (int variable = 0; variable < types.length; variable++) {
      variables.add(add(variable, null, Cell.Step.VARIABLE, null, types[variable]));
    }
  }

  private Cell add(
      int variable, @Nullable Cell parent, Cell.Step step, @Nullable Value key, Shape type) {
    var cell = new Cell(all.size(), variable, parent, step, key, type);
    all.add(cell);
    Mapping mapping = type.mapping;
    for (int i = 0; mapping != null && i < mapping.keys.length; i++) {
      cell.children.add(add(variable, cell, Cell.Step.KEY, mapping.keys[i], mapping.values[i]));
      if (parent == null) {
        keys.add(mapping.keys[i]);
      }
    }
    if (mapping != null && mapping.hasOthers()) {
      cell.children.add(add(variable, cell, Cell.Step.OTHER_KEYS, null, mapping.otherValues));
    }
    if (type.element != null) {
      cell.children.add(add(variable, cell, Cell.Step.ELEMENTS, null, type.element));
    }
    cell.end = all.size();
    return cell;
  }

  public List<Cell> all() {
    return all;
  }

  public Cell get(int id) {
    return all.get(id);
  }

  public List<Cell> variables() {
    return variables;
  }

  /** Whether all the values are keys of some variable, as the names of processes are. */
  public boolean areKeys(Value[] values) {
    for (Value value : values) {
      if (!keys.contains(value)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the shape of a cell's value in the current or the next state. */
  public static Shape valueOf(Cell cell, boolean isPrimed, List<Control> controls) {
    Shape type = cell.type;
    if (type.isListedScalar() && type.scalars.options.length == 1) {
      return Shape.of(type.scalars.options[0]);
    }
    int index = 0;
    Mapping mapping = type.mapping;
    if (mapping != null) {
      Shape[] values = new Shape[mapping.keys.length];
      for (; index < values.length; index++) {
        values[index] = valueOf(cell.children.get(index), isPrimed, controls);
      }
      Shape others =
          mapping.hasOthers()
              ? valueOf(cell.children.get(index++), isPrimed, controls)
              : Shape.NONE;
      mapping = mapping.describedBy(values, others);
    }
    return new Shape(
        cell.isConstant() ? Dependencies.NONE : Dependencies.copyOf(cell.id, isPrimed),
        isPrimed ? type.scalars : scalarsOf(cell, controls),
        type.element == null ? null : valueOf(cell.children.get(index), isPrimed, controls),
        mapping,
        type.flags,
        null,
        cell.isSingle && !isPrimed ? cell.id : -1);
  }

  private static Scalars scalarsOf(Cell cell, List<Control> controls) {
    Scalars scalars = cell.type.scalars;
    for (Control control : controls) {
      if (control.cells.contains(cell)) {
        Condition[] when = scalars.conditions.clone();
        for (int i = 0; i < when.length; i++) {
          long others = control.all() & ~control.casesWith(cell, scalars.options[i]);
          when[i] = when[i].and(Condition.excluding(control.number, others));
        }
        scalars = scalars.withConditions(when);
      }
    }
    return scalars;
  }

  /** Returns the cells on which two states agree if an expression has one value in both. */
  public BitSet heldBy(Shape value) {
    BitSet held = new BitSet();
    addHeld(value, held);
    return held;
  }

  private void addHeld(Shape value, BitSet held) {
    if (value.copyOf >= 0) {
      held.set(value.copyOf, get(value.copyOf).end);
    } else if (value.mapping != null && value.isFunction()) {
      for (int i = 0; i < value.mapping.keys.length; i++) {
        if (!value.mapping.isOptional[i]) {
          addHeld(value.mapping.values[i], held);
        }
      }
    }
  }
}
