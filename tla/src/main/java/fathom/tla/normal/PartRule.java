package fathom.tla.normal;

import fathom.tla.value.Entries;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a {@link NormalForm} does to one part of a state, and to the parts inside it. */
public final class PartRule {
  private static final Below NOTHING_BELOW = new Below(Map.of(), null, null, false);

  private final @Nullable Value reset;
  private final boolean isDropped;

  /** The selectors by which it may be reset, and for each the bits of the cases in which it is. */
  private final int[] selectors;

  private final long[] cases;
  private final int cap;
  private final Below below;

  /** The keys that have a rule, and their rules. */
  final Value[] keys;

  final PartRule[] rules;

  /** The selectors that it or a rule inside it asks. */
  final BitSet allSelectors = new BitSet();

  /**
   * The rules of the parts inside a part.
   *
   * @param byKey with null for a key whose value is left as it is
   * @param hasOneDomain whether the part is always a function with the same domain
   */
  public record Below(
      Map<Value, @Nullable PartRule> byKey,
      @Nullable PartRule otherKeys,
      @Nullable PartRule elements,
      boolean hasOneDomain) {}

  /**
   * Makes the rule of a part that is needed in some states.
   *
   * @param resetIn by selector, the bits of the cases in which it is reset
   * @param cap the greatest integer or length that is kept, or -1
   */
  public PartRule(@Nullable Value reset, long[] resetIn, int cap, Below below) {
    this(reset, false, resetIn, cap, below);
  }

  private PartRule(@Nullable Value reset, boolean isDropped, long[] resetIn, int cap, Below below) {
    this.reset = reset;
    this.isDropped = isDropped;
    this.cap = cap;
    this.below = below;
    selectors = IntStream.range(0, resetIn.length).filter(i -> resetIn[i] != 0).toArray();
    cases = Arrays.stream(resetIn).filter(bits -> bits != 0).toArray();
    keys =
        below.byKey.keySet().stream()
            .filter(key -> below.byKey.get(key) != null)
            .toArray(Value[]::new);
    rules = Arrays.stream(keys).map(below.byKey::get).toArray(PartRule[]::new);
    Arrays.stream(selectors).forEach(allSelectors::set);
    Arrays.stream(rules).forEach(rule -> allSelectors.or(rule.allSelectors));
    for (PartRule rule : new @Nullable PartRule[] {below.otherKeys, below.elements}) {
      if (rule != null) {
        allSelectors.or(rule.allSelectors);
      }
    }
  }

  /** Returns the rule of a part that is never needed. */
  public static PartRule dropping(Value reset) {
    return new PartRule(reset, true, new long[0], -1, NOTHING_BELOW);
  }

  /** Whether all that it does, unless it resets the whole, is to apply the rules of some keys. */
  boolean isByKey() {
    return below.hasOneDomain && below.otherKeys == null;
  }

  /**
   * Returns the value that the whole part is reset to, or null if it is needed.
   *
   * @param caseOf gives the case of each selector in the state
   */
  @Nullable Value resetValue(IntUnaryOperator caseOf) {
    boolean isReset = isDropped;
    for (int i = 0; i < selectors.length && !isReset; i++) {
      int which = caseOf.applyAsInt(selectors[i]);
      isReset = which >= 0 && (cases[i] >>> which & 1) != 0;
    }
    return isReset ? reset : null;
  }

  /**
   * Whether a part that was normal under other cases may no longer be. It need not be read if not.
   */
  boolean mayReset(IntUnaryOperator caseOf) {
    boolean mayReset = !isDropped && resetValue(caseOf) != null;
    for (int i = 0; i < rules.length && !mayReset; i++) {
      mayReset = rules[i].mayReset(caseOf);
    }
    return mayReset
        || (below.otherKeys != null && below.otherKeys.mayReset(caseOf))
        || (below.elements != null && below.elements.mayReset(caseOf));
  }

  /** Returns the normal form of a value, which is the same object if that is known to be normal. */
  Value apply(Value value, IntUnaryOperator caseOf) {
    Value replacement = resetValue(caseOf);
    if (replacement != null) {
      // Hashing fails for a value that cannot be stored, and that error must not be lost.
      return replacement.equals(value) ? value : replacement;
    } else if (value instanceof IntValue integer) {
      return cap >= 0 && integer.number > cap ? IntValue.of(cap) : value;
    } else if (cap < 0 && keys.length == 0 && below.otherKeys == null && below.elements == null) {
      return value;
    }
    Value listed = value.explicit();
    Value normal = listed;
    if (listed instanceof FunctionValue function) {
      normal = applyToValues(function, caseOf);
    } else if (listed instanceof FiniteSet set && below.elements != null) {
      Value[] elements = set.elements;
      for (int i = 0; i < elements.length; i++) {
        elements = with(elements, set.elements, i, below.elements.apply(elements[i], caseOf));
      }
      normal = elements == set.elements ? set : FiniteSet.of(elements);
    }
    return normal == listed ? value : normal;
  }

  private @Nullable PartRule ruleAt(Value key) {
    return below.byKey.getOrDefault(key, below.otherKeys);
  }

  /**
   * Does {@link #apply} to a set or function that is normal but for some keys, and reads no others.
   * Returns null if that takes the whole value.
   */
  @Nullable Value applyToKeys(Entries entries, List<Value> changed, IntUnaryOperator caseOf) {
    Entries normal = cap < 0 ? entries : null;
    for (int i = 0; normal != null && i < changed.size(); i++) {
      Value key = changed.get(i);
      Value value = entries.find(key);
      PartRule rule = entries.isSet() ? below.elements : ruleAt(key);
      if (value != null && rule != null && !entries.isSet()) {
        normal = normal.with(key, rule.apply(value, caseOf));
      } else if (value != null && rule != null) {
        Value element = rule.apply(key, caseOf);
        normal = element == key ? normal : normal.with(key, null);
        normal = element == key || normal == null ? normal : normal.with(element, value);
      }
    }
    return normal == null ? null : normal.asValue();
  }

  private FunctionValue applyToValues(FunctionValue function, IntUnaryOperator caseOf) {
    Value[] values = function.values;
    for (int i = 0; i < values.length; i++) {
      PartRule rule = below.byKey.isEmpty() ? below.otherKeys : ruleAt(function.key(i));
      if (rule != null) {
        values = with(values, function.values, i, rule.apply(values[i], caseOf));
      }
    }
    if (cap >= 0 && function.isSequence() && values.length > cap) {
      return FunctionValue.tuple(Arrays.copyOf(values, cap));
    }
    return values == function.values ? function : function.withValues(values);
  }

  /** Replaces an item, in a copy if the array is still the original. */
  private static Value[] with(Value[] items, Value[] original, int index, Value item) {
    if (items[index] == item) {
      return items;
    }
    Value[] changed = items == original ? items.clone() : items;
    changed[index] = item;
    return changed;
  }

  @Override
  public String toString() {
    @Nullable Object[] parts = {
      reset, selectors, cases, cap, keys, rules, below.otherKeys, below.elements
    };
    return Arrays.deepToString(parts);
  }
}
