package fathom.tla.reduce;

import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.StateVectors;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Canonizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a state, or its view, a fingerprint that no permutation changes. The state is a bag of
 * <em>facts</em> for a {@link Canonizer}: that a slot has a value, an element or an entry. A
 * collection gives the same facts whether it is flat or not. The facts of each id are prepared
 * once, so a step costs what it changes.
 *
 * @param <T> the prepared facts of an id
 */
final class SymmetryReduction<T> extends Reduction {
  private final Canonizer<T> canonizer;
  private final StateVectors state;
  private final Layout layout;
  private final boolean[] isKept;
  private final ViewComponents components;
  private final T nothing;

  /** By the ids of the cursor's table, and by those of the view's components. */
  private final List<@Nullable T> prepared = new ArrayList<>();

  private final List<@Nullable T> preparedComponents = new ArrayList<>();
  private long preparedBytes;

  /** For each slot, the id whose facts are in the canonizer's bag, or 0. */
  private int[] summed = new int[0];

  private long logged = -1;
  private final List<T> replacements = new ArrayList<>();

  SymmetryReduction(StateCursor cursor, ExplorationPlan plan, Canonizer<T> canonizer) {
    super(cursor);
    this.canonizer = canonizer;
    state = cursor.view.vectors;
    layout = plan.layout();
    isKept = plan.viewedSlots();
    components = new ViewComponents(plan, cursor);
    nothing = canonizer.prepare(List.of());
  }

  @Override
  public void ofState() {
    catchUp();
    replacements.clear();
    finish(components.ofState());
  }

  @Override
  public void ofStep(int[] steps, int at) {
    catchUp();
    replacements.clear();
    for (int i = at + StateCursor.CHANGES, end = StateCursor.end(steps, at); i < end; i++) {
      int old = state.id(cursor.table.slot(steps[i]));
      if (old != steps[i]) {
        replacements.add(factsOf(old));
        replacements.add(factsOf(steps[i]));
      }
    }
    finish(components.ofStep(steps, at));
  }

  private void finish(IntList componentIds) {
    for (int i = 0; i < componentIds.size; i++) {
      replacements.add(nothing);
      replacements.add(factsOfComponent(componentIds.items[i]));
    }
    canonizer.hash(replacements);
    high = canonizer.high;
    low = canonizer.low;
  }

  /** Makes the canonizer's bag that of the current state. */
  private void catchUp() {
    if (logged == state.log.end()) {
      return;
    }
    if (summed.length < state.slotCount()) {
      summed = Arrays.copyOf(summed, 2 * state.slotCount());
    }
    if (state.log.reaches(logged)) {
      for (long at = logged, end = state.log.end(); at < end; at++) {
        update(state.log.slotAt(at));
      }
    } else {
      for (int slot = 0; slot < state.slotCount(); slot++) {
        update(slot);
      }
    }
    logged = state.log.end();
  }

  private void update(int slot) {
    int id = state.id(slot);
    if (summed[slot] != id) {
      canonizer.replace(factsOf(summed[slot]), factsOf(id));
      summed[slot] = id;
    }
  }

  private T factsOf(int id) {
    T known = id < prepared.size() ? prepared.get(id) : null;
    return known != null ? known : prepare(prepared, id, listFacts(id));
  }

  private T factsOfComponent(int id) {
    T known = id < preparedComponents.size() ? preparedComponents.get(id) : null;
    if (known != null) {
      return known;
    }
    Value value = Objects.requireNonNull(components.table.value(id));
    Value fact = FunctionValue.tuple(IntValue.of(components.table.slot(id)), value);
    return prepare(preparedComponents, id, List.of(fact));
  }

  private T prepare(List<@Nullable T> byId, int id, List<Value> facts) {
    T result = facts.isEmpty() ? nothing : canonizer.prepare(facts);
    preparedBytes += facts.isEmpty() ? 0 : canonizer.bytes(result);
    while (byId.size() <= id) {
      byId.add(null);
    }
    byId.set(id, result);
    return result;
  }

  private List<Value> listFacts(int id) {
    Value value = cursor.table.value(id);
    int slot = cursor.table.slot(id);
    if (value == null || !isKept[state.owner(slot)]) {
      return List.of();
    }
    Value place = placeOf(state.owner(slot));
    if (slot >= state.fixedSlots) {
      return List.of(FunctionValue.tuple(place, state.key(slot).value, value));
    }
    List<Value> facts = new ArrayList<>();
    Value rest = value;
    if (value instanceof FiniteSet set) {
      rest = FiniteSet.EMPTY;
      for (Value element : set.elements) {
        facts.add(FunctionValue.tuple(place, element, BoolValue.TRUE));
      }
    } else if (value instanceof FunctionValue function) {
      rest = FunctionValue.EMPTY;
      for (int i = 0; i < function.values.length; i++) {
        facts.add(FunctionValue.tuple(place, function.key(i), function.values[i]));
      }
    }
    facts.add(FunctionValue.tuple(place, rest));
    return facts;
  }

  /** Names a slot by its variable and its key, which a permutation may move. */
  private Value placeOf(int slot) {
    int variable = layout.variableOf(slot);
    FunctionValue shape = layout.shape(variable);
    Value key = shape == null ? BoolValue.TRUE : shape.key(slot - layout.firstSlot(variable));
    return FunctionValue.tuple(IntValue.of(variable), key);
  }

  @Override
  public long tableBytes() {
    return super.tableBytes() + preparedBytes + components.table.bytes();
  }

  @Override
  public void clearTables() {
    super.clearTables();
    components.clear();
    canonizer.clear();
    prepared.clear();
    preparedComponents.clear();
    preparedBytes = 0;
    Arrays.fill(summed, 0);
  }
}
