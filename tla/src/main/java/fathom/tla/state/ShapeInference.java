package fathom.tla.state;

import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds, from the values that a search meets, the slots that are better held flat: those with many
 * values that are made of few entries, such as a set of messages or a server's record.
 */
public final class ShapeInference {
  private static final int LEAST_VALUES = 64;

  /**
   * So many values, with one for so many states, are worth a flat slot. Fewer suit the memo as they
   * are.
   */
  private record Threshold(int values, int statesPerValue) {}

  /**
   * At the start of a search every slot keeps getting new values, so that must be at a high rate.
   */
  private static final Threshold EARLY = new Threshold(LEAST_VALUES, 12);

  private static final Threshold LATE = new Threshold(1024, 100);

  /** A function on a fixed domain is often used whole, which a flat slot makes slower. */
  private static final Threshold FIXED_DOMAIN = new Threshold(4096, 8);

  /** A set of so few elements has few values for good, however quickly the first of them come. */
  private static final int FEW_ELEMENTS = 12;

  private static final int STATES_BETWEEN_REVIEWS = 64;

  /** A review looks at the latest values only. */
  private static final int MAX_SAMPLE = 4096;

  private final StateView view;
  private final boolean isEager;

  /** For each slot, how many values it must have to be reviewed. */
  private final long[] due;

  private long states;

  /**
   * Makes an inference.
   *
   * @param isEager whether to flatten whatever can be, at once, as tests do
   */
  public ShapeInference(StateView view, boolean isEager) {
    this.view = view;
    this.isEager = isEager;
    due = new long[view.layout().slots()];
    Arrays.fill(due, isEager ? 1 : LEAST_VALUES);
  }

  /** Counts a state, and now and then flattens slots. No run may be under way. */
  public void countState() {
    if (++states % STATES_BETWEEN_REVIEWS == 0 || isEager) {
      for (int slot = 0; slot < due.length; slot++) {
        int count = view.table().count(slot);
        if (count >= due[slot] && !view.flatSlots().isFlat(slot)) {
          due[slot] = 2L * count;
          if (isEager || reaches(slot, EARLY) || reaches(slot, LATE)) {
            review(slot);
          }
        }
      }
    }
  }

  private boolean reaches(int slot, Threshold threshold) {
    long values = view.table().count(slot);
    return values >= threshold.values && values * threshold.statesPerValue >= states;
  }

  private void review(int slot) {
    SlotTable table = view.table();
    List<Value> sample = new ArrayList<>();
    for (int id = table.size() - 1; id > 0 && sample.size() < MAX_SAMPLE; id--) {
      if (table.slot(id) == slot) {
        sample.add(table.value(id));
      }
    }
    Set<Value> entries = new HashSet<>();
    Set<Value> domains = new HashSet<>();
    boolean hasSequences = false;
    int sets = 0;
    int functions = 0;
    for (Value value : sample) {
      if (value instanceof FiniteSet set) {
        sets++;
        Collections.addAll(entries, set.elements);
      } else if (value instanceof FunctionValue function && !Layout.isWrapper(value)) {
        functions++;
        for (int i = 0; i < function.values.length; i++) {
          entries.add(FunctionValue.tuple(function.key(i), function.values[i]));
        }
        domains.add(function.domain());
        hasSequences |= function.isSequence() && function.values.length > 0;
      }
    }
    int collections = Math.max(sets, functions);
    boolean gains = 2 * collections > sample.size() && entries.size() < collections;
    if (sets < functions && domains.size() == 1) {
      gains &= reaches(slot, FIXED_DOMAIN);
    } else if (functions == 0 && entries.size() <= FEW_ELEMENTS) {
      gains &= reaches(slot, LATE);
    } else {
      // The operators on sequences move every entry.
      gains &= !hasSequences;
    }
    if (isEager ? collections > 0 : gains) {
      view.flatSlots().flatten(slot, sets > functions);
    }
  }
}
