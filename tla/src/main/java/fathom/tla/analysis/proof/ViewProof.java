package fathom.tla.analysis.proof;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.flow.FlowGraph;
import fathom.tla.analysis.flow.FlowGraph.Reader;
import fathom.tla.analysis.flow.FlowGraph.Reading;
import fathom.tla.analysis.proof.Demand.Cause;
import fathom.tla.analysis.proof.PartNames.Remark;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Control;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.value.IntValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Tries to prove a {@code VIEW}. It is proved if two states with one view agree on all that is
 * needed: the view holds each cell that is needed, or tells a counter's values apart up to its cap,
 * or holds a cell whenever a control that it holds says that the cell is live.
 */
final class ViewProof {
  private static final int MAX_OBSTACLES = 6;
  private static final int MAX_CAP = 64;

  private final FlowAnalysis flow;
  private final Node view;
  private final Cells cells;
  private final BitSet held;
  private final PartNames names;

  /** The cells that are needed, and that the view may lose. */
  private final BitSet lost = new BitSet();

  private final List<Remark> obstacles = new ArrayList<>();
  private boolean rulesReadLost;

  ViewProof(FlowAnalysis flow, Node view) {
    this.flow = flow;
    this.view = view;
    cells = flow.cells();
    names = new PartNames(flow.spec().variables());
    Shape shape = flow.shapeOf(view);
    held = cells.heldBy(shape);
    if (cells.all().stream()
        .allMatch(cell -> cell.variable < 0 || cell.isConstant() || held.get(cell.id))) {
      // It merges no two states.
      return;
    }
    FlowGraph graph = flow.flow();
    Demand demand = new Demand(graph, graph.readings, held);
    findLost(demand);
    BitSet unseen = (BitSet) lost.clone();
    shape.all().uses().forEach(use -> unseen.clear(use.cell()));
    // A finer proof needs a view that shows something of each such cell.
    if (!lost.isEmpty() && unseen.isEmpty()) {
      FlowGraph finer = Controls.refined(flow, demand).graph;
      demand = new Demand(finer, finer.readings, held);
      findLost(demand);
      excuseDeadValues(demand);
    }
    describe(demand);
  }

  private void findLost(Demand demand) {
    lost.clear();
    for (Cell cell : cells.all()) {
      if (demand.needs(cell.id) && !held.get(cell.id) && !cell.isConstant()) {
        lost.set(cell.id, !showsUpTo(cell, demand.cap(cell)));
      }
    }
  }

  /** Whether the view differs between any two values of a counter that are not both past a cap. */
  private boolean showsUpTo(Cell cell, int cap) {
    if (cap < 0
        || cap > MAX_CAP
        || !cell.isSingle
        || !cell.type.isOnly(Scalars.INTEGERS)
        || cell.type.scalars.least < 0) {
      return false;
    }
    List<Shape> views = new ArrayList<>();
    for (int value = 0; value <= cap; value++) {
      Shape counter =
          value < cap
              ? Shape.of(IntValue.of(value))
              : Shape.integers(cap, Dependencies.copyOf(cell.id, false));
      Shape shown = flow.shapeOf(view, cell, counter);
      if (!views.stream().allMatch(other -> Shapes.areDisjoint(other, shown))) {
        return false;
      }
      views.add(shown);
    }
    return true;
  }

  private void excuseDeadValues(Demand demand) {
    List<Cell> kept = held.stream().mapToObj(cells::get).toList();
    for (Control control : demand.graph.controls) {
      Cell tested = control.cells.get(0);
      if (lost.isEmpty() || control.cells.size() > 1 || !held.get(tested.id)) {
        continue;
      }
      var found = new DeadValues(demand, control);
      found.keep(kept);
      BitSet excused = (BitSet) lost.clone();
      for (int which = 0; which < control.cases && !excused.isEmpty(); which++) {
        Shape value = Shape.of(control.valueIn(which, tested));
        BitSet shown = cells.heldBy(flow.shapeOf(view, tested, value));
        for (int id = excused.nextSetBit(0); id >= 0; id = excused.nextSetBit(id + 1)) {
          excused.set(id, shown.get(id) || (found.deadIn(cells.get(id)) >>> which & 1) != 0);
        }
      }
      lost.andNot(excused);
    }
  }

  private void describe(Demand demand) {
    for (Reading reading : demand.graph.readings) {
      if (reading.reader() == Reader.RULE || reading.reader() == Reader.CONSTRAINT) {
        Dependencies all = reading.value().plus(reading.failure());
        rulesReadLost |= all.uses().stream().anyMatch(use -> lost.get(use.cell()));
      }
    }
    if (lost.get(Cells.OUTSIDE)) {
      String what = "merges states that may differ in a random or outside value";
      obstacles.add(new Remark(useOf(demand, Cells.OUTSIDE), what));
    }
    if (lost.get(Cells.LEVEL)) {
      String what = "merges states that differ in TLCGet(\"level\")";
      obstacles.add(new Remark(useOf(demand, Cells.LEVEL), what));
    }
    obstacles.addAll(
        names.describe(
            cells.variables(),
            (cell, written, remarks) -> {
              int first = lost.nextSetBit(cell.id);
              if (first < 0 || first >= cell.end()) {
                return false;
              }
              boolean isPartlyHeld = !held.get(cell.id, cell.end()).isEmpty();
              if (first == cell.id || !isPartlyHeld) {
                remarks.add(new Remark(useOf(demand, first), "drops " + written.of(cell)));
              }
              return first != cell.id && isPartlyHeld;
            }));
  }

  /** Returns how a cell is used, as the end of a sentence. */
  private String useOf(Demand demand, int cell) {
    Cause cause = demand.cause(cells.get(cell));
    if (cause == null) {
      return "the view depends on";
    }
    String at = " at " + PartNames.line(cause.place());
    return cause.target() != null
        ? "the next value of " + names.variables().get(cause.target().variable) + " depends on" + at
        : (cause.reader() == null ? "" : cause.reader().words) + " reads" + at;
  }

  /** Whether a rule on states may differ between two states that the view merges. */
  boolean rulesReadLost() {
    return rulesReadLost;
  }

  List<String> obstacles(String name) {
    List<String> sentences = new ArrayList<>();
    for (Remark obstacle : obstacles.subList(0, Math.min(obstacles.size(), MAX_OBSTACLES))) {
      sentences.add("VIEW %s %s, which %s.".formatted(name, obstacle.part(), obstacle.heading()));
    }
    if (obstacles.size() > MAX_OBSTACLES) {
      String others =
          obstacles.stream()
              .skip(MAX_OBSTACLES)
              .map(obstacle -> obstacle.part().substring("drops ".length()))
              .collect(Collectors.joining(", "));
      sentences.add("VIEW %s drops more that is read: %s.".formatted(name, others));
    }
    return sentences;
  }
}
