package fathom.tla.analysis.proof;

import fathom.tla.analysis.flow.FlowGraph;
import fathom.tla.analysis.flow.FlowGraph.Inflow;
import fathom.tla.analysis.flow.FlowGraph.Reading;
import fathom.tla.analysis.flow.Transition;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Control;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Dependencies.Use;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Types;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * In which cases of one control each cell is <em>live</em>: it may be read before it is next
 * written. Two states that are in one case, and agree on its live cells as {@link Demand} asks,
 * have the same verdicts and errors, and successors that agree again.
 */
final class DeadValues {
  final Control control;
  private final Demand demand;
  private final FlowGraph graph;
  private final long[] live;

  /** The cells that are still to be followed, and those of them that are live in every case. */
  private final BitSet raised = new BitSet();

  private final BitSet alwaysLive = new BitSet();

  /** By transition: the cases in which it can be taken. */
  private final long[] enabled;

  /** By transition and case: the cases that can follow. Null if it leaves the control as it is. */
  private final long[][] successors;

  private final int[] moves;

  /**
   * Works it out.
   *
   * @param demand of a graph that has the control
   */
  DeadValues(Demand demand, Control control) {
    this.demand = demand;
    this.control = control;
    graph = demand.graph;
    live = new long[graph.cells.all().size()];
    enabled = new long[graph.transitions.size()];
    successors = new long[enabled.length][];
    for (int i = 0; i < enabled.length; i++) {
      Transition transition = graph.transitions.get(i);
      enabled[i] = transition.guard().allowed(control.number) & control.all();
    }
    BitSet moving = new BitSet();
    for (Cell cell : control.cells) {
      graph.into(cell).forEach(inflow -> moving.set(inflow.transition()));
    }
    moves = moving.stream().toArray();
    for (int move : moves) {
      successors[move] = successorsBy(graph.transitions.get(move));
    }
    for (Reading reading : graph.readings) {
      for (Dependencies read : List.of(reading.value(), reading.failure())) {
        for (Use use : read.uses()) {
          // A condition speaks of the current state, and says nothing of the next.
          raise(use.cell(), use.isPrimed() ? -1 : use.when.allowed(control.number));
        }
      }
    }
    keep(control.cells);
  }

  private long[] successorsBy(Transition transition) {
    long[] next = new long[control.cases];
    Arrays.fill(next, control.all());
    for (Cell cell : control.cells) {
      Shape value = transition.valueOf(cell);
      for (Value option : cell.type.scalars.options) {
        long with = control.casesWith(cell, option);
        long from = value == null ? with : value.conditionOf(option).allowed(control.number);
        for (int which = 0; which < next.length; which++) {
          next[which] &= (from >>> which & 1) == 0 ? ~with : -1;
        }
      }
    }
    return next;
  }

  /** Makes some cells live in every case. */
  void keep(List<Cell> cells) {
    cells.forEach(cell -> raise(cell.id, -1));
    // A cell that is live in every case is quick to follow, and spares others from being followed
    // twice.
    while (!raised.isEmpty()) {
      int id = alwaysLive.isEmpty() ? raised.length() - 1 : alwaysLive.length() - 1;
      raised.clear(id);
      alwaysLive.clear(id);
      propagate(graph.cells.get(id));
    }
  }

  private void raise(int id, long cases) {
    if ((cases & control.all() & ~live[id]) != 0) {
      live[id] |= cases & control.all();
      raised.set(id);
      alwaysLive.set(id, live[id] == control.all());
    }
  }

  private void propagate(Cell cell) {
    long cases = live[cell.id];
    if (cell.parent != null) {
      raise(cell.parent.id, cases);
    }
    Cell elements = Demand.fixedElementsOf(cell);
    for (int id = elements == null ? 0 : elements.id;
        elements != null && id < elements.end();
        id++) {
      raise(id, cases);
    }
    if (cases == control.all()) {
      for (Use use : graph.sourcesOf(cell).uses()) {
        raise(use.cell(), use.when.allowed(control.number));
      }
      return;
    }
    List<Inflow> inflows = graph.into(cell);
    for (Inflow inflow : inflows) {
      long before = before(inflow.transition(), cases);
      for (Use use : before == 0 ? List.<Use>of() : inflow.sources().uses()) {
        if (live[use.cell()] != control.all()) {
          raise(use.cell(), before & use.when.allowed(control.number));
        }
      }
    }
    int next = 0;
    for (int move : moves) {
      while (next < inflows.size() && inflows.get(next).transition() < move) {
        next++;
      }
      if (next == inflows.size() || inflows.get(next).transition() != move) {
        raise(cell.id, before(move, cases));
      }
    }
  }

  /** Returns the cases from which a transition can lead into some cases. */
  private long before(int transition, long cases) {
    long[] next = successors[transition];
    if (next == null) {
      return cases & enabled[transition];
    }
    long found = 0;
    for (int which = 0; which < next.length; which++) {
      found |= (next[which] & cases) == 0 ? 0 : 1L << which;
    }
    return found & enabled[transition];
  }

  /** Returns the cases in which a cell is dead, if it is needed in any state at all. */
  long deadIn(Cell cell) {
    boolean matters = cell.variable >= 0 && demand.needs(cell.id) && live[cell.id] != control.all();
    return matters && Types.varies(cell.type) ? control.all() & ~live[cell.id] : 0;
  }

  /**
   * Returns the cases in which the search goes on. Little is gained in the others: an invariant is
   * broken, or the control never changes again and stops most of the actions.
   */
  long lastingCases() {
    long lasting = 0;
    for (int which = 0; which < control.cases; which++) {
      long bit = 1L << which;
      int taken = 0;
      boolean isLeft = false;
      for (int i = 0; i < enabled.length; i++) {
        boolean isEnabled = (enabled[i] & bit) != 0;
        taken += isEnabled ? 1 : 0;
        isLeft |= isEnabled && successors[i] != null && (successors[i][which] & ~bit) != 0;
      }
      lasting |= isLeft || 4 * taken >= enabled.length || enabled.length < 16 ? bit : 0;
    }
    return lasting & graph.isLegal.allowed(control.number);
  }
}
