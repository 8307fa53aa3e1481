package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.SequenceSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;

/** {@code Sequences}. As in TLC, some of its operators also take strings. */
public final class SequencesModule {
  private SequencesModule() {}

  public static SetValue seq(SetValue base) {
    return new SequenceSet(base);
  }

  public static int len(Value sequence) {
    return sequence instanceof StringValue string
        ? string.text.length()
        : Values.asSequence(sequence).length;
  }

  public static Value head(Value[] items) {
    if (items.length == 0) {
      throw new EvalError("Head of the empty sequence");
    }
    return items[0];
  }

  public static Value tail(EvalContext context, Value sequence) {
    int length = len(sequence);
    if (length == 0) {
      throw new EvalError("Tail of the empty sequence");
    }
    return subSeq(context, sequence, 2, length);
  }

  public static FunctionValue append(Value[] items, Value item) {
    Value[] longer = new Value[items.length + 1];
    System.arraycopy(items, 0, longer, 0, items.length);
    longer[items.length] = item;
    return FunctionValue.tuple(longer);
  }

  public static Value concatenate(EvalContext context, Value front, Value back) {
    if (front instanceof StringValue string) {
      return context.names().string(string.text + Values.asString(back));
    }
    Value[] first = Values.asSequence(front);
    Value[] second = Values.asSequence(back);
    if (first.length == 0 || second.length == 0) {
      return first.length == 0 ? back : front;
    }
    Value[] both = new Value[first.length + second.length];
    System.arraycopy(first, 0, both, 0, first.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return FunctionValue.tuple(both);
  }

  public static Value subSeq(EvalContext context, Value sequence, int from, int to) {
    requireSpan(sequence, from, to);
    if (sequence instanceof StringValue string) {
      return context.names().string(from > to ? "" : string.text.substring(from - 1, to));
    }
    if (from > to) {
      return FunctionValue.EMPTY;
    }
    Value[] items = new Value[to - from + 1];
    System.arraycopy(Values.asSequence(sequence), from - 1, items, 0, items.length);
    return FunctionValue.tuple(items);
  }

  public static FunctionValue selectSeq(EvalContext context, Value[] items, Closure test) {
    ValueList kept = new ValueList(items.length);
    for (Value item : items) {
      if (test.test(context, item)) {
        kept.add(item);
      }
    }
    return FunctionValue.tuple(kept.toArray());
  }

  static void requireSpan(Value sequence, int from, int to) {
    int length = len(sequence);
    if (from <= to && (from < 1 || to > length)) {
      throw new EvalError(
          "the span from %s to %s leaves the domain of %s"
              .formatted(from, to, ValuePrinter.brief(sequence)));
    }
  }
}
