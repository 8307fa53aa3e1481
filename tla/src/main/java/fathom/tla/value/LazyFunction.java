package fathom.tla.value;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A function that computes a value when it is first asked for it. Only one thread may use it. */
public final class LazyFunction extends UnlistedFunction {
  /** Past this many values it forgets them, since a constant one lives as long as the run. */
  private static final int MAX_REMEMBERED = 1 << 18;

  /** It becomes a list when the function does, since it too may read the state. */
  SetValue domain;

  private final BiFunction<LazyFunction, Value, Value> rule;
  private @Nullable Value @Nullable [] byPosition;
  private @Nullable Map<Value, Value> byKey;
  private @Nullable FunctionValue listed;

  /**
   * Makes the function.
   *
   * @param rule takes the function itself, for recursion, and a key of the domain
   */
  public LazyFunction(SetValue domain, BiFunction<LazyFunction, Value, Value> rule) {
    this.domain = domain;
    this.rule = rule;
  }

  @Override
  SetValue domain() {
    return domain;
  }

  @Override
  @Nullable Value find(Value key) {
    if (listed != null) {
      int index = listed.indexOf(key);
      return index < 0 ? null : listed.values[index];
    }
    if (domain instanceof FiniteSet keys) {
      int position = keys.indexOf(key);
      return position < 0 ? null : atPosition(position, keys.elements[position]);
    }
    if (!domain.contains(key)) {
      return null;
    }
    if (domain instanceof Interval span && span.count() <= 64) {
      return atPosition(((IntValue) key).number - span.from, key);
    }
    if (byKey == null || byKey.size() > MAX_REMEMBERED) {
      byKey = new HashMap<>();
    }
    Value value = byKey.get(key);
    if (value == null) {
      // The value may hold the key, and a constant function outlives the state that gave that.
      value = rule.apply(this, key.settled());
      byKey.put(key, value);
    }
    return value;
  }

  private Value apply(Value key) {
    Value value = find(key);
    if (value == null) {
      throw EvalError.outsideDomain(key, this);
    }
    return value;
  }

  private Value atPosition(int position, Value key) {
    if (byPosition == null) {
      byPosition = new Value[domain.size()];
    }
    if (byPosition[position] == null) {
      byPosition[position] = rule.apply(this, key);
    }
    return byPosition[position];
  }

  @Override
  public FunctionValue explicit() {
    if (listed == null) {
      FiniteSet keys = domain.explicit();
      Value[] values = new Value[keys.size()];
      Arrays.setAll(values, i -> apply(keys.elements[i]));
      listed = FunctionValue.of(keys, values);
      domain = keys;
    }
    return listed;
  }

  @Override
  public boolean isPlainData() {
    return false;
  }
}
