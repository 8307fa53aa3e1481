package fathom.tla.value;

/** Takes a value as the kind that an operator needs, or says that it is not. */
public final class Values {
  private Values() {}

  public static boolean asBoolean(Value value) {
    if (value == BoolValue.TRUE) {
      return true;
    }
    if (value == BoolValue.FALSE) {
      return false;
    }
    throw EvalError.expected("TRUE or FALSE", value);
  }

  public static int asInt(Value value) {
    if (value instanceof IntValue integer) {
      return integer.number;
    }
    throw EvalError.expected("an integer", value);
  }

  public static String asString(Value value) {
    if (value instanceof StringValue string) {
      return string.text;
    }
    throw EvalError.expected("a string", value);
  }

  public static SetValue asSet(Value value) {
    if (value instanceof SetValue set) {
      return set;
    }
    throw EvalError.expected("a set", value);
  }

  public static FiniteSet asFiniteSet(Value value) {
    return value instanceof FiniteSet set ? set : asSet(value).explicit();
  }

  public static FunctionValue asFunction(Value value) {
    if (value instanceof FunctionValue function) {
      return function;
    }
    if (value instanceof UnlistedFunction lazy) {
      return lazy.explicit();
    }
    throw EvalError.expected("a function, record or sequence", value);
  }

  /** Whether hashing a value neither runs a spec's code, nor reads the state, nor lists much. */
  public static boolean isListedThroughout(Value value) {
    if (value.isCheapToHash()) {
      return true;
    } else if (value instanceof FiniteSet set) {
      return areListedThroughout(set.elements);
    } else if (value instanceof FunctionValue function) {
      return (function.keys == null || isListedThroughout(function.keys))
          && areListedThroughout(function.values);
    } else if (value instanceof EntrySet || value instanceof EntryFunction) {
      return Entries.of(value) == null && isListedThroughout(value.explicit());
    }
    return value instanceof Interval interval && interval.count() <= 64;
  }

  private static boolean areListedThroughout(Value[] values) {
    for (Value value : values) {
      if (!isListedThroughout(value)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the items of a sequence. No one may change the array. */
  public static Value[] asSequence(Value value) {
    if (value instanceof FunctionValue function && function.isSequence()) {
      return function.values;
    }
    if (value instanceof UnlistedFunction lazy) {
      return asSequence(lazy.explicit());
    }
    throw EvalError.expected("a sequence", value);
  }
}
