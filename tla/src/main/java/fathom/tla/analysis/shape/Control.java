package fathom.tla.analysis.shape;

import fathom.tla.value.Value;
import java.util.List;

/**
 * One or two cells with few values, such as {@code pc[p]}, that may tell when others are dead. Each
 * combination of their options is a <em>case</em>, with a bit in a {@code long}.
 */
public final class Control {
  public final int number;
  public final List<Cell> cells;
  public final int cases;

  public Control(int number, List<Cell> cells) {
    this.number = number;
    this.cells = cells;
    cases = casesOf(cells);
  }

  public static int casesOf(List<Cell> cells) {
    int cases = 1;
    for (Cell cell : cells) {
      cases *= cell.type.scalars.options.length;
    }
    return cases;
  }

  /** Returns the bits of all its cases. */
  public long all() {
    return -1L >>> (Long.SIZE - cases);
  }

  /** Returns the value of one of its cells in a case. The first cell varies fastest. */
  public Value valueIn(int which, Cell cell) {
    Value[] options = cell.type.scalars.options;
    int index = cell == cells.get(0) ? which : which / cells.get(0).type.scalars.options.length;
    return options[index % options.length];
  }

  /** Returns the cases in which one of its cells has a value. */
  public long casesWith(Cell cell, Value value) {
    int index = Scalars.indexOf(cell.type.scalars.options, value);
    int width = cells.get(0).type.scalars.options.length;
    if (cell != cells.get(0)) {
      return (-1L >>> (Long.SIZE - width)) << (index * width);
    }
    long found = 0;
    for (int which = index; which < cases; which += width) {
      found |= 1L << which;
    }
    return found;
  }
}
