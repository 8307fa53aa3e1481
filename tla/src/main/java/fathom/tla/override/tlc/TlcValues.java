package fathom.tla.override.tlc;

import fathom.tla.value.Atom;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import fathom.tla.value.ModelValue;
import fathom.tla.value.Names;
import fathom.tla.value.SetValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntervalValue;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.TupleValue;
import util.UniqueString;

/**
 * Copies values to TLC's classes and back. Where both have a class of one name, TLC's is spelt out.
 */
final class TlcValues {
  private TlcValues() {}

  /** Converts an argument, to the class that its parameter asks for if that has the value. */
  static tlc2.value.impl.Value toTlc(Value value, Class<?> wanted) {
    tlc2.value.impl.Value usual = toTlc(value);
    tlc2.value.impl.Value fitted = usual;
    if (wanted == SetEnumValue.class) {
      fitted = usual.toSetEnum();
    } else if (wanted == FcnRcdValue.class) {
      fitted = usual.toFcnRcd();
    } else if (wanted == RecordValue.class) {
      fitted = usual.toRcd();
    } else if (wanted == IntervalValue.class && value instanceof SetValue set) {
      fitted = asInterval(set.explicit());
    }
    if (fitted == null || !wanted.isInstance(fitted)) {
      throw EvalError.expected("a value for a Java parameter of type " + wanted.getName(), value);
    }
    return fitted;
  }

  static tlc2.value.impl.Value toTlc(Value value) {
    if (value instanceof IntValue integer) {
      return tlc2.value.impl.IntValue.gen(integer.number);
    } else if (value instanceof BoolValue) {
      return Values.asBoolean(value)
          ? tlc2.value.impl.BoolValue.ValTrue
          : tlc2.value.impl.BoolValue.ValFalse;
    } else if (value instanceof StringValue string) {
      return new tlc2.value.impl.StringValue(string.text);
    } else if (value instanceof ModelValue model) {
      return modelValue(model.text);
    } else if (value instanceof Interval interval) {
      return new IntervalValue(interval.from, interval.to);
    } else if (value instanceof SetValue set) {
      if (!set.isEnumerable()) {
        throw EvalError.unsupported("passing " + ValuePrinter.brief(set) + " to Java code");
      }
      // TLC sorts it anew, since it orders strings that the spec does not contain in its own way.
      return new SetEnumValue(toTlc(set.explicit().elements), false).normalize();
    }
    FunctionValue function = Values.asFunction(value);
    tlc2.value.impl.Value[] values = toTlc(function.values);
    if (function.isSequence()) {
      return new TupleValue(values);
    }
    Value[] keys = function.domain().explicit().elements;
    if (function.isRecord()) {
      UniqueString[] fields = new UniqueString[keys.length];
      Arrays.setAll(fields, i -> UniqueString.uniqueStringOf(((Atom) keys[i]).text));
      return new RecordValue(fields, values, false).normalize();
    }
    return new FcnRcdValue(toTlc(keys), values, false).normalize();
  }

  /** It sorts nothing in place, since the user's code may share a value among threads. */
  static Value fromTlc(@Nullable Object value, Names names) {
    if (value instanceof tlc2.value.impl.IntValue integer) {
      return IntValue.of(integer.val);
    } else if (value instanceof tlc2.value.impl.BoolValue truth) {
      return BoolValue.of(truth.val);
    } else if (value instanceof tlc2.value.impl.StringValue string) {
      return names.string(string.val.toString());
    } else if (value instanceof tlc2.value.impl.ModelValue model) {
      return names.modelValue(model.val.toString());
    } else if (value instanceof IntervalValue interval) {
      return new Interval(interval.low, interval.high);
    } else if (value instanceof Enumerable && value instanceof tlc2.value.impl.Value set) {
      return FiniteSet.of(fromTlc(((SetEnumValue) set.toSetEnum()).elems.toArray(), names));
    } else if (value instanceof TupleValue tuple) {
      return FunctionValue.tuple(fromTlc(tuple.elems, names));
    } else if (value instanceof RecordValue record) {
      Value[] fields = new Value[record.names.length];
      Arrays.setAll(fields, i -> names.string(record.names[i].toString()));
      return function(fields, fromTlc(record.values, names));
    } else if (value instanceof FcnRcdValue function) {
      return function(
          fromTlc(function.getDomainAsValues(), names), fromTlc(function.values, names));
    } else if (value == null) {
      throw new EvalError("Java code gave null for a value");
    }
    throw EvalError.unsupported("a " + value.getClass().getName() + " from Java code");
  }

  private static tlc2.value.impl.Value[] toTlc(Value[] values) {
    return Arrays.stream(values).map(TlcValues::toTlc).toArray(tlc2.value.impl.Value[]::new);
  }

  private static Value[] fromTlc(tlc2.value.impl.Value[] values, Names names) {
    return Arrays.stream(values).map(value -> fromTlc(value, names)).toArray(Value[]::new);
  }

  /** TLC makes its model values before it starts any thread, and so does not lock their table. */
  private static synchronized tlc2.value.impl.Value modelValue(String name) {
    return tlc2.value.impl.ModelValue.make(name);
  }

  private static @Nullable IntervalValue asInterval(FiniteSet set) {
    int from = set.size() > 0 && set.get(0) instanceof IntValue first ? first.number : 1;
    int to = from + set.size() - 1;
    return set.equals(new Interval(from, to)) ? new IntervalValue(from, to) : null;
  }

  private static FunctionValue function(Value[] keys, Value[] values) {
    Map<Value, Value> pairs = new HashMap<>();
    for (int i = 0; i < keys.length; i++) {
      if (pairs.put(keys[i], values[i]) != null) {
        throw new EvalError(
            "Java code gave a function with the key " + ValuePrinter.brief(keys[i]) + " twice");
      }
    }
    return FunctionValue.of(pairs);
  }
}
