package fathom.tla.stdlib.natives;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Interval;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The operators of {@code SequencesExt} whose definitions are too slow, or fail on strings. */
public final class SequencesExtModule {
  private SequencesExtModule() {}

  public static FunctionValue setToSeq(FiniteSet set) {
    return FunctionValue.tuple(set.elements);
  }

  public static FiniteSet setToSeqs(FiniteSet set) {
    return FiniteSet.ofSorted(orderings(set));
  }

  public static Value foldSeq(EvalContext context, Closure op, Value base, FunctionValue sequence) {
    return FoldsModule.fold(context, op, base, sequence.values);
  }

  public static Value foldLeft(EvalContext context, Closure op, Value base, Value[] items) {
    Value result = base;
    for (Value item : items) {
      result = op.applyToTwo(context, result, item);
    }
    return result;
  }

  public static Value foldRight(EvalContext context, Closure op, Value[] items, Value base) {
    Value result = base;
    for (int i = items.length - 1; i >= 0; i--) {
      result = op.applyToTwo(context, items[i], result);
    }
    return result;
  }

  public static Value foldLeftDomain(EvalContext context, Closure op, Value base, Value[] items) {
    return foldLeft(context, op, base, new Interval(1, items.length).explicit().elements);
  }

  public static Value foldRightDomain(EvalContext context, Closure op, Value[] items, Value base) {
    return foldRight(context, op, new Interval(1, items.length).explicit().elements, base);
  }

  /** As in TLC, the empty string counts as a sequence with nothing to flatten. */
  public static Value flattenSeq(EvalContext context, Value sequences) {
    return sequences instanceof StringValue string && string.text.isEmpty()
        ? sequences
        : join(context, Values.asSequence(sequences));
  }

  private static Value join(EvalContext context, Value[] sequences) {
    if (sequences.length == 1) {
      return sequences[0];
    }
    if (sequences.length > 0 && sequences[0] instanceof StringValue) {
      String text = Arrays.stream(sequences).map(Values::asString).collect(Collectors.joining());
      return context.names().string(text);
    }
    ValueList all = new ValueList(sequences.length);
    for (Value sequence : sequences) {
      for (Value item : Values.asSequence(sequence)) {
        all.add(item);
      }
    }
    return FunctionValue.tuple(all.toArray());
  }

  public static boolean contains(Value[] items, Value wanted) {
    for (Value item : items) {
      if (ValueOrder.equal(item, wanted)) {
        return true;
      }
    }
    return false;
  }

  public static int selectInSeq(EvalContext context, Value[] items, Closure test) {
    return selectInSubSeq(context, items, 1, items.length, test);
  }

  public static int selectLastInSeq(EvalContext context, Value[] items, Closure test) {
    return selectLastInSubSeq(context, items, 1, items.length, test);
  }

  /** As in TLC, and unlike the definition, it counts from the start of the whole sequence. */
  public static int selectInSubSeq(
      EvalContext context, Value[] items, int from, int to, Closure test) {
    SequencesModule.requireSpan(FunctionValue.tuple(items), from, to);
    for (int at = from; at <= to; at++) {
      if (test.test(context, items[at - 1])) {
        return at;
      }
    }
    return 0;
  }

  public static int selectLastInSubSeq(
      EvalContext context, Value[] items, int from, int to, Closure test) {
    SequencesModule.requireSpan(FunctionValue.tuple(items), from, to);
    for (int at = to; at >= from; at--) {
      if (test.test(context, items[at - 1])) {
        return at;
      }
    }
    return 0;
  }

  public static boolean isPrefix(EvalContext context, Value prefix, Value sequence) {
    int length = SequencesModule.len(prefix);
    return length <= SequencesModule.len(sequence)
        && ValueOrder.equal(prefix, SequencesModule.subSeq(context, sequence, 1, length));
  }

  public static Value longestCommonPrefix(EvalContext context, FiniteSet sequences) {
    Value first = SequencesModule.head(sequences.elements);
    Value prefix = first;
    for (Value other : sequences.elements) {
      while (!isPrefix(context, prefix, other)) {
        prefix = SequencesModule.subSeq(context, first, 1, SequencesModule.len(prefix) - 1);
      }
    }
    return prefix;
  }

  public static Value replaceAllSubSeqs(
      EvalContext context, Value with, Value part, Value sequence) {
    return replace(context, with, part, sequence, Integer.MAX_VALUE);
  }

  public static Value replaceFirstSubSeq(
      EvalContext context, Value with, Value part, Value sequence) {
    return replace(context, with, part, sequence, 1);
  }

  private static Value replace(
      EvalContext context, Value with, Value part, Value sequence, int most) {
    int length = SequencesModule.len(sequence);
    int width = SequencesModule.len(part);
    List<Value> pieces = new ArrayList<>();
    int from = 1;
    // An empty part matches before each item, and once in an empty sequence.
    int last = width == 0 ? Math.max(1, length) : length - width + 1;
    for (int at = 1; at <= last && pieces.size() / 2 < most; at++) {
      if (at >= from
          && ValueOrder.equal(
              part, SequencesModule.subSeq(context, sequence, at, at + width - 1))) {
        pieces.add(SequencesModule.subSeq(context, sequence, from, at - 1));
        pieces.add(with);
        from = at + width;
      }
    }
    pieces.add(SequencesModule.subSeq(context, sequence, from, length));
    return join(context, pieces.toArray(new Value[0]));
  }

  /** Returns every sequence that has each element of the set once, in TLC's order. */
  static Value[] orderings(FiniteSet set) {
    ValueList all = new ValueList(set.size());
    order(set.elements, new Value[set.size()], new boolean[set.size()], 0, all);
    return all.toArray();
  }

  private static void order(
      Value[] from, Value[] chosen, boolean[] used, int count, ValueList out) {
    if (count == from.length) {
      out.add(FunctionValue.tuple(chosen.clone()));
    }
    for (int i = 0; i < from.length; i++) {
      if (!used[i]) {
        used[i] = true;
        chosen[count] = from[i];
        order(from, chosen, used, count + 1, out);
        used[i] = false;
      }
    }
  }
}
