package fathom.tla.analysis.proof;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Control;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses the controls by which values are found to be dead. The choice bears only on the gain. */
final class Controls {
  private static final int MAX_CANDIDATES = 200;

  private Controls() {}

  /** Returns the demand of a finer pass that has controls, or the given one if that is too much. */
  static Demand refined(FlowAnalysis flow, Demand coarse) {
    try {
      return new Demand(flow.flowByProcess(candidates(coarse), coarse::needsExactly));
    } catch (AnalysisLimit e) {
      return coarse;
    }
  }

  /**
   * Returns each cell that is read and has few values. One of a process is also paired with each
   * variable that can name that process, such as a leader or the holder of a lock.
   */
  private static List<Control> candidates(Demand demand) {
    Cells cells = demand.graph.cells;
    List<List<Cell>> found = new ArrayList<>();
    List<Cell> singles = new ArrayList<>();
    for (Cell cell : cells.all()) {
      if (cell.isSingle
          && cell.type.isListedScalar()
          && !cell.isConstant()
          && demand.needs(cell.id)) {
        singles.add(cell);
        found.add(List.of(cell));
      }
    }
    for (Cell owner : singles) {
      for (Cell cell : owner.parent == null ? singles : List.<Cell>of()) {
        if (cell.parent != null && canName(owner, cell.path().get(0), cells)) {
          found.add(List.of(cell, owner));
        }
      }
    }
    List<Control> controls = new ArrayList<>();
    for (List<Cell> each : found) {
      if (Control.casesOf(each) <= Long.SIZE && controls.size() < MAX_CANDIDATES) {
        controls.add(new Control(controls.size(), each));
      }
    }
    return controls;
  }

  private static boolean canName(Cell owner, Value process, Cells cells) {
    return owner.type.scalars.has(process)
        && Arrays.stream(owner.type.scalars.options)
                .filter(option -> cells.areKeys(new Value[] {option}))
                .count()
            > 1;
  }

  /**
   * Returns the controls that are worth using together. None of their cells is dead by any of them,
   * so a state has one normal form, in whichever order they are applied.
   */
  static List<DeadValues> chosen(Demand demand) {
    Map<DeadValues, Integer> gains = new HashMap<>();
    List<DeadValues> useful = new ArrayList<>();
    for (Control control : demand.graph.controls) {
      if (control.cells.stream().allMatch(cell -> demand.needs(cell.id))) {
        var found = new DeadValues(demand, control);
        gains.put(found, gain(found, List.of(), demand));
        useful.add(found);
      }
    }
    useful.removeIf(found -> gains.getOrDefault(found, 0) == 0);
    useful.sort(
        Comparator.<DeadValues>comparingInt(found -> found.control.cells.size())
            .thenComparingInt(found -> -gains.getOrDefault(found, 0)));
    List<DeadValues> chosen = new ArrayList<>();
    List<Cell> kept = new ArrayList<>();
    for (DeadValues found : useful) {
      found.keep(kept);
      int gain = gain(found, chosen, demand);
      boolean costsMore = false;
      for (DeadValues other : chosen) {
        costsMore |=
            found.control.cells.stream().anyMatch(cell -> other.deadIn(cell) != 0)
                && 2 * gain <= gains.getOrDefault(other, 0);
      }
      if (gain > 0 && !costsMore) {
        chosen.add(found);
        kept.addAll(found.control.cells);
      }
    }
    chosen.forEach(found -> found.keep(kept));
    return chosen;
  }

  /** Counts the cells at the bottom that a control finds dead where the simpler ones do not. */
  private static int gain(DeadValues found, List<DeadValues> simpler, Demand demand) {
    int gain = 0;
    long lasting = -1;
    for (Cell cell : demand.graph.cells.all()) {
      long dead = cell.isConstant() ? 0 : addedBy(found, simpler, cell);
      lasting = dead != 0 && lasting == -1 ? found.lastingCases() : lasting;
      gain += (dead & lasting) == 0 ? 0 : 1;
    }
    return gain;
  }

  /**
   * Returns the cases in which a cell is dead, and no control of one of the pair's cells says so.
   */
  static long addedBy(DeadValues found, List<DeadValues> others, Cell cell) {
    long dead = found.deadIn(cell);
    Control pair = found.control;
    for (int i = 0; dead != 0 && pair.cells.size() > 1 && i < others.size(); i++) {
      Control single = others.get(i).control;
      Cell part = single.cells.get(0);
      for (int which = 0;
          single.cells.size() == 1 && pair.cells.contains(part) && which < single.cases;
          which++) {
        if ((others.get(i).deadIn(cell) >>> which & 1) != 0) {
          dead &= ~pair.casesWith(part, single.valueIn(which, part));
        }
      }
    }
    return dead;
  }
}
