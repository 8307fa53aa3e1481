package fathom.tla.analysis.proof;

import static fathom.tla.analysis.shape.Dependencies.EXACT;

import fathom.model.Place;
import fathom.tla.analysis.flow.FlowGraph;
import fathom.tla.analysis.flow.FlowGraph.Reader;
import fathom.tla.analysis.flow.FlowGraph.Reading;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Dependencies.Use;
import fathom.tla.analysis.shape.Shapes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far each cell is needed, in any state. Two states that agree so far on every cell have the
 * same verdicts and errors, and successors that agree again.
 */
final class Demand {
  private static final int NOT_NEEDED = -1;

  final FlowGraph graph;

  /** By cell: a bound as in {@link Dependencies}. */
  private final int[] bounds;

  private final @Nullable Cause[] causes;
  private final Deque<Cell> raised = new ArrayDeque<>();

  /**
   * Why a cell is needed as far as it is.
   *
   * @param reader null if it flows into another cell
   */
  record Cause(@Nullable Reader reader, @Nullable Cell target, Place place) {}

  Demand(FlowGraph graph) {
    this(graph, graph.readings, new BitSet());
  }

  /**
   * Works out what some of the graph's formulas need.
   *
   * @param kept cells that are needed in any case
   */
  Demand(FlowGraph graph, List<Reading> readings, BitSet kept) {
    this.graph = graph;
    bounds = new int[graph.cells.all().size()];
    causes = new Cause[bounds.length];
    Arrays.fill(bounds, NOT_NEEDED);
    for (Reading reading : readings) {
      for (Dependencies read : List.of(reading.value(), reading.failure())) {
        for (Use use : read.uses()) {
          raise(use.cell(), use.neededFor(EXACT), new Cause(reading.reader(), null, use.place));
        }
      }
    }
    for (int id = kept.nextSetBit(0); id >= 0; id = kept.nextSetBit(id + 1)) {
      raise(id, EXACT, null);
    }
    while (!raised.isEmpty()) {
      Cell cell = raised.remove();
      for (Use use : graph.sourcesOf(cell).uses()) {
        int bound = use.neededFor(bounds[cell.id]);
        if (bound > bounds[use.cell()]) {
          raise(use.cell(), bound, new Cause(null, cell, use.place));
        }
      }
    }
  }

  private void raise(int id, int bound, @Nullable Cause cause) {
    if (bound <= bounds[id]) {
      return;
    }
    Cell cell = graph.cells.get(id);
    bounds[id] = cell.canBeCapped() ? bound : EXACT;
    causes[id] = cause;
    raised.add(cell);
    if (cell.parent != null) {
      raise(cell.parent.id, EXACT, cause);
    }
    Cell elements = fixedElementsOf(cell);
    for (int below = elements == null ? 0 : elements.id;
        elements != null && below < elements.end();
        below++) {
      raise(below, EXACT, cause);
    }
  }

  /** Returns the elements of a set that might not be sortable if parts of them were replaced. */
  static @Nullable Cell fixedElementsOf(Cell cell) {
    return cell.type.element == null || Shapes.areComparable(cell.type.element, cell.type.element)
        ? null
        : cell.children.get(cell.children.size() - 1);
  }

  boolean needs(int cell) {
    return bounds[cell] != NOT_NEEDED;
  }

  boolean needsExactly(int cell) {
    return bounds[cell] == EXACT;
  }

  /** Returns the value or length from which on a cell's are all alike, or -1 if there is none. */
  int cap(Cell cell) {
    return needsExactly(cell.id) ? -1 : bounds[cell.id];
  }

  @Nullable Cause cause(Cell cell) {
    return causes[cell.id];
  }
}
