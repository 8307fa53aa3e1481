package fathom.tla.value;

import java.util.Arrays;

/** Writes values in TLA+ syntax, as TLC does once it has listed and sorted them. */
public final class ValuePrinter {
  private static final int BRIEF_CHARS = 300;

  private final StringBuilder out = new StringBuilder();
  private final int limit;

  /** Whether the text so far is that of every equal value, and of no other. */
  private boolean isCanonical = true;

  private ValuePrinter(Value value, int limit) {
    this.limit = limit;
    write(value);
  }

  /** Returns the whole text. */
  public static String text(Value value) {
    return new ValuePrinter(value, Integer.MAX_VALUE).out.toString();
  }

  /**
   * Returns a text that a spec may compute with: equal values have the same, and others do not.
   *
   * @throws EvalError if the value holds a set or function that has no such text
   */
  public static String canonical(Value value) {
    ValuePrinter printer = new ValuePrinter(value, Integer.MAX_VALUE);
    if (!printer.isCanonical) {
      throw EvalError.unsupported("the text of " + brief(value) + ", which cannot be listed,");
    }
    return printer.out.toString();
  }

  /** Returns the start of the text, for a message. It evaluates and lists nothing. */
  public static String brief(Value value) {
    return brief(value, BRIEF_CHARS);
  }

  /** Does that with another limit. */
  public static String brief(Value value, int chars) {
    StringBuilder out = new ValuePrinter(value, chars).out;
    return out.length() <= chars ? out.toString() : out.substring(0, chars) + "...";
  }

  private void write(Value value) {
    if (out.length() > limit) {
      return;
    }
    if (value instanceof BoolValue) {
      out.append(value == BoolValue.TRUE ? "TRUE" : "FALSE");
    } else if (value instanceof IntValue integer) {
      out.append(integer.number);
    } else if (value instanceof StringValue string) {
      quote(string.text);
    } else if (value instanceof ModelValue model) {
      out.append(model.text);
    } else if (value instanceof FiniteSet set) {
      list("{", set.elements, ", ", "}");
    } else if (value instanceof FunctionValue function) {
      function(function);
    } else if (value instanceof EntrySet || value instanceof EntryFunction) {
      write(value.explicit());
    } else if (value instanceof LazyFunction lazy) {
      if (limit == Integer.MAX_VALUE && lazy.domain.isEnumerable()) {
        write(lazy.explicit());
      } else {
        isCanonical = false;
        list("[x \\in ", new Value[] {lazy.domain}, "", " |-> ...]");
      }
    } else {
      symbolic((SymbolicSet) value);
    }
  }

  private void symbolic(SymbolicSet set) {
    if (limit == Integer.MAX_VALUE && set.isEnumerable() && !set.hasMoreThan(SetValue.MAX_LISTED)) {
      write(set.explicit());
      return;
    }
    isCanonical &= hasOneForm(set);
    if (set instanceof Interval interval) {
      out.append(interval.count() == 0 ? "{}" : interval.from + ".." + interval.to);
    } else if (set instanceof KSubsetSet subsets) {
      list("kSubset(" + subsets.subsetSize + ", ", new Value[] {subsets.base}, "", ")");
    } else if (set instanceof PermutationSet permutations) {
      list("Permutations(", new Value[] {permutations.base}, "", ")");
    } else if (set instanceof InfiniteSet infinite) {
      out.append(infinite.name);
    } else if (set instanceof PowerSet power) {
      list("SUBSET (", new Value[] {power.base}, "", ")");
    } else if (set instanceof SequenceSet sequences) {
      list("Seq(", new Value[] {sequences.base}, "", ")");
    } else if (set instanceof FunctionSet functions) {
      list("[", new Value[] {functions.domain, functions.range}, " -> ", "]");
    } else if (set instanceof UnionSet union) {
      list("(", union.parts.toArray(new Value[0]), " \\cup ", ")");
    } else if (set instanceof FilteredSet filtered) {
      list("{x \\in ", new Value[] {filtered.base}, "", " : ...}");
    } else if (set instanceof ProductSet product && product.ranges.isSequence()) {
      list("(", product.ranges.values, " \\X ", ")");
    } else {
      pairs(((ProductSet) set).ranges, "[", ": ", ", ", "]");
    }
  }

  /** Whether it is infinite, and no other set that passes this test can be equal to it. */
  private static boolean hasOneForm(SymbolicSet set) {
    return set instanceof InfiniteSet
        || set instanceof SequenceSet
        || (set instanceof PowerSet && !set.isEnumerable());
  }

  private void function(FunctionValue function) {
    if (function.keys == null) {
      list("<<", function.values, ", ", ">>");
    } else if (Arrays.stream(function.keys.elements).allMatch(ValuePrinter::isFieldName)) {
      pairs(function, "[", " |-> ", ", ", "]");
    } else {
      pairs(function, "(", " :> ", " @@ ", ")");
    }
  }

  private static boolean isFieldName(Value key) {
    return key instanceof StringValue name
        && name.text.chars().anyMatch(Character::isLetter)
        && name.text.chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)));
  }

  private void pairs(FunctionValue function, String open, String arrow, String comma, String end) {
    out.append(open);
    for (int i = 0; i < function.values.length && out.length() <= limit; i++) {
      out.append(i == 0 ? "" : comma);
      if (open.equals("[") && function.key(i) instanceof StringValue field) {
        out.append(field.text);
      } else {
        write(function.key(i));
      }
      out.append(arrow);
      write(function.values[i]);
    }
    out.append(end);
  }

  private void list(String open, Value[] values, String comma, String end) {
    out.append(open);
    for (int i = 0; i < values.length && out.length() <= limit; i++) {
      out.append(i == 0 ? "" : comma);
      write(values[i]);
    }
    out.append(end);
  }

  private void quote(String text) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      int escape = "\"\\\t\n\f\r".indexOf(text.charAt(i));
      if (escape >= 0) {
        out.append('\\').append("\"\\tnfr".charAt(escape));
      } else {
        out.append(text.charAt(i));
      }
    }
    out.append('"');
  }
}
