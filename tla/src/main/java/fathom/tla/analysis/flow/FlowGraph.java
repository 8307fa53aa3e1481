package fathom.tla.analysis.flow;

import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Control;
import fathom.tla.analysis.shape.Dependencies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a spec's steps and rules read, and which cells flow into which. */
public final class FlowGraph {
  public final Cells cells;

  /** Those that its conditions speak of. */
  public final List<Control> controls;

  public final List<Reading> readings;
  public final List<Transition> transitions;

  /** Where the invariants can hold. */
  public final Condition isLegal;

  private final Map<Cell, List<Inflow>> inflows = new HashMap<>();
  private final Map<Cell, Dependencies> sources = new HashMap<>();

  /** A kind of formula that decides a verdict. */
  public enum Reader {
    ACTION("an action"),
    RULE("an invariant or property"),
    CONSTRAINT("a constraint"),
    ACTION_CONSTRAINT("an action constraint"),
    TEMPORAL("a temporal conjunct of the specification");

    public final String words;

    Reader(String words) {
      this.words = words;
    }
  }

  /** What decides a formula's value, and what decides whether it fails. */
  public record Reading(Reader reader, Dependencies value, Dependencies failure) {}

  /** What a transition computes a cell's next value from. */
  public record Inflow(int transition, Dependencies sources) {}

  FlowGraph(
      Cells cells,
      List<Control> controls,
      List<Reading> readings,
      List<Transition> transitions,
      Condition isLegal) {
    this.cells = cells;
    this.controls = controls;
    this.readings = readings;
    this.transitions = transitions;
    this.isLegal = isLegal;
  }

  /** Returns all that flows into a cell, each under the conditions of its transitions. */
  public Dependencies sourcesOf(Cell cell) {
    Dependencies all = sources.get(cell);
    if (all == null) {
      var union = new Dependencies.Union(cells.all().size());
      for (Inflow inflow : into(cell)) {
        union.add(inflow.sources(), transitions.get(inflow.transition()).guard());
      }
      all = union.result();
      sources.put(cell, all);
    }
    return all;
  }

  /** Returns the transitions that may change a cell, in their order. */
  public List<Inflow> into(Cell cell) {
    List<Inflow> all = inflows.get(cell);
    if (all == null) {
      all = new ArrayList<>();
      // Many transitions share a value, as all those do that one conjunct is joined to.
      var byWrite = new IdentityHashMap<Transition.Write, Optional<Dependencies>>();
      List<Inflow> above = cell.parent == null ? null : into(cell.parent);
      int count = above != null ? above.size() : cell.variable < 0 ? 0 : transitions.size();
      for (int i = 0; i < count; i++) {
        int index = above == null ? i : above.get(i).transition();
        Transition transition = transitions.get(index);
        Transition.Write write = transition.writes()[cell.variable];
        Optional<Dependencies> direct = byWrite.get(write);
        if (direct == null) {
          direct = Optional.ofNullable(transition.directSourcesOf(cell));
          byWrite.put(write, direct);
        }
        if (direct.isPresent()) {
          all.add(new Inflow(index, transition.resolved(direct.get(), cells).ofState(false)));
        }
      }
      inflows.put(cell, all);
    }
    return all;
  }
}
