package fathom.tla.runtime;

import fathom.tla.value.BoolValue;
import fathom.tla.value.EntrySet;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.PowerSet;
import fathom.tla.value.ProductSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The language's own operators, and the steps of its loops, in the forms that compiled code calls.
 */
public final class Operations {
  private Operations() {}

  public static boolean sameInt(int a, int b) {
    return a == b;
  }

  public static boolean sameTruth(boolean a, boolean b) {
    return a == b;
  }

  public static boolean equalsInt(Value a, int b) {
    return a instanceof IntValue integer
        ? integer.number == b
        : ValueOrder.equal(a, IntValue.of(b));
  }

  public static boolean isAbsent(@Nullable Value value) {
    return value == null;
  }

  /** Returns the remembered value of an operator, or null: see {@link QueryCache#call}. */
  public static @Nullable Value recall(
      EvalContext context, Closure operator, int[] primedReads, int[] reads) {
    return context.queries instanceof QueryCache cache
        ? cache.call(operator, primedReads, reads)
        : null;
  }

  /** Asks the {@link QueryCache} to defer an assignment. */
  public static boolean defer(EvalContext context, int variable, Closure assignment) {
    return context.queries instanceof QueryCache cache && cache.defer(variable, assignment);
  }

  /** Does {@link Functions#patch}, with FALSE for no result. */
  public static Value patch(
      EvalContext context, Value function, SetValue domain, Value[] exceptions, Closure rule) {
    Value patched =
        Functions.patch(function, domain, exceptions, key -> rule.applyToTwo(context, key, key));
    return patched == null ? BoolValue.FALSE : patched;
  }

  public static boolean isOfState(SetValue set) {
    return set instanceof EntrySet;
  }

  public static int fold(EvalContext context, QueryCache.Fold fold, SetValue set, Closure body) {
    return context.queries instanceof QueryCache cache
        ? cache.fold(fold, set, body)
        : QueryCache.DECLINED;
  }

  public static @Nullable SetValue select(EvalContext context, SetValue set, Closure test) {
    return context.queries instanceof QueryCache cache ? cache.select(set, test) : null;
  }

  public static SetValue setOf(Value[] elements) {
    return FiniteSet.of(elements);
  }

  public static Object[] join(Object[] front, Object[] back) {
    Object[] both = Arrays.copyOf(front, front.length + back.length);
    System.arraycopy(back, 0, both, front.length, back.length);
    return both;
  }

  public static Value[] asValues(Object[] values) {
    return (Value[]) values;
  }

  /** Makes a record from values in the order of the text, given where each belongs. */
  public static FunctionValue record(FunctionValue shape, int[] positions, Value[] values) {
    Value[] sorted = new Value[values.length];
    for (int i = 0; i < values.length; i++) {
      sorted[positions[i]] = values[i];
    }
    return shape.withValues(sorted);
  }

  public static SetValue powerSet(SetValue base) {
    return new PowerSet(base);
  }

  public static SetValue product(FunctionValue ranges) {
    return new ProductSet(ranges);
  }

  public static SetValue functionSet(SetValue domain, SetValue range) {
    return new FunctionSet(domain, range);
  }

  /** Returns a value that a pattern such as {@code <<x, y>>} is about to take apart. */
  public static Value requireTuple(Value value, int size) {
    if (Values.asSequence(value).length != size) {
      throw EvalError.expected("a tuple of " + size, value);
    }
    return value;
  }

  public static Value requireKey(Value key, SetValue domain) {
    if (!domain.contains(key)) {
      throw new EvalError(
          ValuePrinter.brief(key) + " is not in the domain " + ValuePrinter.brief(domain));
    }
    return key;
  }

  public static ValueList newList(int expectedSize) {
    return new ValueList(expectedSize);
  }

  /** Adds to a list, and returns false so that the loop goes on. */
  public static boolean collect(ValueList list, Value value) {
    list.add(value);
    return false;
  }

  /** Does {@link #collect} for a set, which needs no duplicates. */
  public static boolean collectElement(ValueList list, Value value) {
    list.addElement(value);
    return false;
  }

  public static SetValue toSubset(ValueList list) {
    return FiniteSet.ofSorted(list.toArray());
  }

  public static FunctionValue toFunction(SetValue domain, ValueList list) {
    return FunctionValue.of(domain, list.toArray());
  }

  public static Value chosen(ValueList list, SetValue set) {
    Value[] found = list.toArray();
    if (found.length == 0) {
      throw new EvalError("CHOOSE finds no such element in " + ValuePrinter.brief(set));
    }
    return found[0];
  }

  /**
   * Returns the element for an instance of a universally quantified action. TLC takes the first
   * element first, and the others from the last backwards.
   */
  public static Value instanceAt(SetValue set, int index) {
    return set.get(index == 0 ? 0 : set.size() - index);
  }

  /** Does {@link #instanceAt} for several names, of which the first varies fastest. */
  public static Value tupleInstanceAt(SetValue product, int index) {
    return ((ProductSet) product).combination(index == 0 ? 0 : product.size() - index, true);
  }

  @SuppressWarnings("DoNotCallSuggester") // Compiled code calls it where it needs a value.
  public static Value fail(String message) {
    throw new EvalError(message);
  }

  @SuppressWarnings("DoNotCallSuggester")
  public static Value refuse(String what) {
    throw EvalError.unsupported(what);
  }
}
