package fathom.tla.normal;

import fathom.tla.normal.NormalForm.Location;
import fathom.tla.state.ExceptUpdate;
import fathom.tla.state.IntList;
import fathom.tla.state.StateView;
import fathom.tla.value.Entries;
import fathom.tla.value.Functions;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes one thread's steps so that they end in a normal form. The current state is one, so only a
 * part that the step changes, or whose selector it changes, is looked at. All is read through the
 * view, so a memoized step is keyed on it.
 */
public final class StepNormalizer {
  private static final int NOT_READ = -2;

  private final NormalForm form;
  private final StateView state;

  /** By variable: a value, an {@link ExceptUpdate}, or anything else if it is unchanged. */
  private final @Nullable Object[] next;

  private final IntPredicate isDeferred;
  private final BitSet selecting = new BitSet();
  private boolean readsSecond;
  private final BitSet changedSelectors = new BitSet();
  private final int[] cases;
  private final NormalForm.Source source = this::read;
  private final IntUnaryOperator caseOf = this::caseOf;

  /**
   * Makes one for the array in which an action builds its next state.
   *
   * @param isDeferred says of a variable whether {@link #writeDeferred} will write it
   */
  public StepNormalizer(
      NormalForm form, StateView state, @Nullable Object[] next, IntPredicate isDeferred) {
    this.form = form;
    this.state = state;
    this.next = next;
    this.isDeferred = isDeferred;
    cases = new int[form.selectors.size()];
    form.selectors.forEach(it -> it.locations().forEach(at -> selecting.set(at.variable())));
  }

  /**
   * Returns one for {@link #writeDeferred}, which finds the other variables in the second state.
   */
  public StepNormalizer forDeferred() {
    var other = new StepNormalizer(form, state, new Object[next.length], variable -> false);
    other.readsSecond = true;
    return other;
  }

  /** Whether a selector reads a variable. */
  public boolean selectsBy(int variable) {
    return selecting.get(variable);
  }

  /** Returns those of a variable's selectors that the step which was last written may change. */
  public BitSet changedSelectorsOf(int variable) {
    BitSet changed = new BitSet(0);
    PartRule rule = form.rules[variable];
    if (rule != null) {
      changed.or(rule.allSelectors);
      changed.and(changedSelectors);
    }
    return changed;
  }

  public NormalForm form() {
    return form;
  }

  /** Whether {@link #write} writes a variable, so that nobody else may. */
  public boolean writes(int variable) {
    return form.rules[variable] != null;
  }

  /** Appends the ids of the slots of those variables in which the successor may differ. */
  public void write(IntList changes) {
    Arrays.fill(cases, NOT_READ);
    for (int selector = 0; selector < cases.length; selector++) {
      boolean mayChange = false;
      for (Location location : form.selectors.get(selector).locations()) {
        mayChange |=
            mayChange(
                location.variable(), location.path().isEmpty() ? null : location.path().get(0));
      }
      changedSelectors.set(selector, mayChange);
    }
    for (int variable = 0; variable < form.rules.length; variable++) {
      if (writes(variable) && !isDeferred.test(variable)) {
        write(variable, changes);
      }
    }
  }

  /** Does the same for the result of one deferred assignment. */
  public void writeDeferred(int variable, Object assigned, BitSet changed, IntList changes) {
    Arrays.fill(cases, NOT_READ);
    changedSelectors.clear();
    changedSelectors.or(changed);
    next[variable] = assigned;
    write(variable, changes);
  }

  private void write(int variable, IntList changes) {
    PartRule rule = Objects.requireNonNull(form.rules[variable]);
    if (mayChange(variable, null)
        || (rule.allSelectors.intersects(changedSelectors)
            && (rule.isByKey() || rule.mayReset(caseOf)))) {
      write(variable, rule, changes);
    }
  }

  private void write(int variable, PartRule rule, IntList changes) {
    Value reset = rule.resetValue(caseOf);
    if (reset != null && !mayChange(variable, null)) {
      state.write(variable, reset, changes);
    } else if (reset != null || !rule.isByKey() || next[variable] instanceof Value) {
      Value value = read(variable, null);
      Value normal = reset == null ? byChangedKeys(variable, rule, value) : null;
      state.write(variable, normal != null ? normal : rule.apply(value, caseOf), changes);
    } else {
      ExceptUpdate update =
          next[variable] instanceof ExceptUpdate given
              ? given.copy()
              : new ExceptUpdate(state, variable, null);
      for (int i = 0; i < rule.keys.length; i++) {
        PartRule ofKey = rule.rules[i];
        boolean isChanged = mayChange(variable, rule.keys[i]);
        if (isChanged
            || (ofKey.allSelectors.intersects(changedSelectors) && ofKey.mayReset(caseOf))) {
          normalize(update, rule.keys[i], ofKey, isChanged);
        }
      }
      update.write(changes);
    }
  }

  /** A key that is reset, and that the step leaves alone, need not be read. */
  private void normalize(ExceptUpdate update, Value key, PartRule rule, boolean isChanged) {
    Value reset = isChanged ? null : rule.resetValue(caseOf);
    Value old = reset == null ? update.find(key) : null;
    Value normal = old == null ? reset : rule.apply(old, caseOf);
    if (normal != null && normal != old && update.has(key)) {
      update.with(key, normal);
    }
  }

  /** Returns the normal form of a value that is a few changes from the current one, or null. */
  private @Nullable Value byChangedKeys(int variable, PartRule rule, Value value) {
    Entries entries = Entries.of(value);
    // The domain of a function has the function's entries behind it.
    if (entries == null
        || entries.isSet() != (value instanceof SetValue)
        || (rule.allSelectors.intersects(changedSelectors) && rule.mayReset(caseOf))) {
      return null;
    }
    Entries current = Entries.of(state.variable(variable, false));
    List<Value> keys = current == null ? null : entries.keysChangedFrom(current);
    return keys == null ? null : rule.applyToKeys(entries, keys, caseOf);
  }

  private boolean mayChange(int variable, @Nullable Value key) {
    return next[variable] instanceof ExceptUpdate update
        ? key == null || update.mayChange(key)
        : next[variable] instanceof Value;
  }

  private Value read(int variable, @Nullable Value key) {
    if (next[variable] instanceof ExceptUpdate update) {
      return key == null ? update.value() : update.part(key);
    } else if (next[variable] instanceof Value whole) {
      return key == null ? whole : Functions.apply(whole, key);
    }
    boolean second = readsSecond && selectsBy(variable);
    return key == null ? state.variable(variable, second) : state.part(variable, key, second);
  }

  private int caseOf(int selector) {
    if (cases[selector] == NOT_READ) {
      cases[selector] = form.caseOf(selector, source);
    }
    return cases[selector];
  }
}
