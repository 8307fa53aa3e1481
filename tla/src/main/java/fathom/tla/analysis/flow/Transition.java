package fathom.tla.analysis.flow;

import fathom.model.Place;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Dependencies.Use;
import fathom.tla.analysis.shape.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way through an action.
 *
 * @param writes by variable, with null for one that it does not assign
 */
public record Transition(Condition guard, @Nullable Write[] writes) {
  /**
   * A variable's next value, which may depend on the next values of others.
   *
   * @param closed the expression that gives it, if that uses no local name
   */
  record Write(Shape value, Place place, @Nullable Node closed) {
    /** Whether a second assignment surely agrees with this one. */
    boolean agreesWith(Write again) {
      return value.isSameValueAs(again.value) || (closed != null && closed == again.closed);
    }
  }

  /** Returns a cell's next value, or null if it stays as it is or is not assigned. */
  public @Nullable Shape valueOf(Cell cell) {
    Write write = writes[cell.variable];
    return write == null ? null : cell.changeIn(write.value());
  }

  /** Returns the cells of either state that decide a cell's next value, if it changes. */
  @Nullable Dependencies directSourcesOf(Cell cell) {
    Write write = writes[cell.variable];
    Shape value = valueOf(cell);
    if (write == null || value == null) {
      return null;
    }
    return (cell.type.has(Shape.ANY) ? value.all() : value.own).firstAt(write.place());
  }

  /** Replaces each use of a next value that is assigned here by what that depends on. */
  Dependencies resolved(Dependencies dependencies, Cells cells) {
    Dependencies result = dependencies;
    // A next value can rest only on those assigned before it. Anything else is an error.
    for (int round = 0; round <= writes.length && result.hasPrimed(); round++) {
      List<Use> uses = new ArrayList<>();
      boolean isChanged = false;
      for (Use use : result.uses()) {
        Cell cell = cells.get(use.cell());
        if (!use.isPrimed() || writes[cell.variable] == null) {
          uses.add(use);
          continue;
        }
        Dependencies sources = directSourcesOf(cell);
        sources = sources != null ? sources : Dependencies.copyOf(cell.id, false).at(use.place);
        sources = use.isCopy() ? sources.increased(-use.bound) : sources.upTo(use.bound);
        uses.addAll(sources.onlyIf(use.when).uses());
        isChanged = true;
      }
      if (!isChanged) {
        break;
      }
      result = Dependencies.of(uses);
    }
    return result;
  }

  boolean assigns() {
    return Arrays.stream(writes).anyMatch(Objects::nonNull);
  }

  boolean assignsAs(Transition other) {
    for (int variable = 0; variable < writes.length; variable++) {
      if ((writes[variable] == null) != (other.writes[variable] == null)) {
        return false;
      }
    }
    return true;
  }
}
