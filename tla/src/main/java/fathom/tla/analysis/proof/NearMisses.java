package fathom.tla.analysis.proof;

import static fathom.tla.analysis.proof.PartNames.line;

import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.flow.FlowGraph;
import fathom.tla.analysis.flow.FlowGraph.Reader;
import fathom.tla.analysis.flow.FlowGraph.Reading;
import fathom.tla.analysis.proof.Demand.Cause;
import fathom.tla.analysis.proof.PartNames.Remark;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Types;
import fathom.tla.value.StringValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the parts that look like bookkeeping and are kept, and the place that keeps each. */
final class NearMisses {
  private static final int MAX_SENTENCES = 6;

  private final FlowAnalysis flow;
  private final Demand demand;
  private final Demand withoutFailures;
  private final Demand withoutTemporal;

  private NearMisses(FlowAnalysis flow, Demand demand) {
    this.flow = flow;
    this.demand = demand;
    FlowGraph graph = demand.graph;
    List<Reading> values = new ArrayList<>();
    for (Reading reading : graph.readings) {
      values.add(new Reading(reading.reader(), reading.value(), Dependencies.NONE));
    }
    withoutFailures = new Demand(graph, values, new BitSet());
    List<Reading> safety = new ArrayList<>(graph.readings);
    boolean hasTemporal = safety.removeIf(reading -> reading.reader() == Reader.TEMPORAL);
    withoutTemporal = hasTemporal ? new Demand(graph, safety, new BitSet()) : demand;
  }

  static List<String> of(FlowAnalysis flow, Demand demand) {
    var found = new NearMisses(flow, demand);
    return new PartNames(flow.spec().variables())
            .describe(
                demand.graph.cells.variables(),
                (cell, names, remarks) -> {
                  String reason = found.reasonFor(cell);
                  if (reason != null) {
                    remarks.add(new Remark(reason, names.of(cell)));
                  }
                  return reason == null && demand.needs(cell.id);
                })
            .stream()
            .map(remark -> remark.part() + remark.heading())
            .sorted(
                (a, b) ->
                    Boolean.compare(a.contains(" is not capped"), b.contains(" is not capped")))
            .limit(MAX_SENTENCES)
            .toList();
  }

  /** Returns the rest of a sentence that starts with the cell's name. */
  private @Nullable String reasonFor(Cell cell) {
    Cause cause = demand.cause(cell);
    if (cause == null || !Types.varies(cell.type)) {
      return null;
    }
    String at = line(cause.place());
    if (!withoutTemporal.needs(cell.id) || withoutTemporal.cap(cell) > demand.cap(cell)) {
      return " is kept: fairness or another temporal conjunct depends on it at " + at + ".";
    } else if (!withoutFailures.needs(cell.id)) {
      return " is kept: an error or a printed value at " + at + " may depend on it.";
    } else if (isUnnamedField(cell)) {
      return " is kept: nothing selects it by name, but %s reads it, by a computed key or in a whole value."
          .formatted(at);
    } else if (cell.canBeCapped()
        && demand.needsExactly(cell.id)
        && cell.type.isScalar()
        && countsUp(cell)) {
      return " is not capped: %s does more with it than compare it with a constant.".formatted(at);
    }
    return null;
  }

  /** Whether it is a field with endless values, which no expression selects by its name. */
  private boolean isUnnamedField(Cell cell) {
    Cell record = cell.parent;
    if (record == null
        || !(cell.key instanceof StringValue)
        || flow.observations().isSelected(cell.key)) {
      return false;
    }
    boolean isOpen = cell.type.scalars.open != 0;
    return isOpen
        && flow.observations().choices().stream()
            .noneMatch(set -> List.of(set.elements).contains(cell.key));
  }

  private boolean countsUp(Cell cell) {
    return cell.type.scalars.least >= 0
        && demand.graph.into(cell).stream()
            .flatMap(inflow -> inflow.sources().uses().stream())
            .anyMatch(use -> use.cell() == cell.id && use.isCopy() && use.bound < 0);
  }
}
