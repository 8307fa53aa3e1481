package fathom.tla.value;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A job's strings and model values, ranked in TLC's order. It is the same in every process. */
public final class Names {
  private final Map<String, Integer> ranks;
  private StringValue[] strings;
  private ModelValue[] modelValues;
  private int size;
  private boolean ranksNewText;

  public Names(List<String> ordered) {
    ranks = new HashMap<>();
    strings = new StringValue[ordered.size()];
    modelValues = new ModelValue[ordered.size()];
    ordered.forEach(this::add);
  }

  /** Makes names that start with the very objects of others, and can grow apart from them. */
  public Names(Names start) {
    ranks = new HashMap<>(start.ranks);
    strings = start.strings.clone();
    modelValues = start.modelValues.clone();
    size = start.size;
  }

  /**
   * Gives the next rank to each new text while some code runs. No other thread may have these names
   * yet, and no value without a rank may have been made from them.
   */
  public void rankWhile(Runnable code) {
    ranksNewText = true;
    try {
      code.run();
    } finally {
      ranksNewText = false;
    }
  }

  private int add(String text) {
    if (size == strings.length) {
      strings = Arrays.copyOf(strings, 2 * size + 1);
      modelValues = Arrays.copyOf(modelValues, strings.length);
    }
    ranks.putIfAbsent(text, size);
    strings[size] = new StringValue(text, size);
    modelValues[size] = new ModelValue(text, size);
    return size++;
  }

  private int rankOf(String text) {
    Integer rank = ranks.get(text);
    return rank != null ? rank : ranksNewText ? add(text) : Atom.UNRANKED;
  }

  public StringValue string(String text) {
    int rank = rankOf(text);
    return rank == Atom.UNRANKED ? new StringValue(text, rank) : strings[rank];
  }

  public StringValue string(int rank) {
    return strings[Objects.checkIndex(rank, size)];
  }

  public ModelValue modelValue(String text) {
    int rank = rankOf(text);
    return rank == Atom.UNRANKED ? new ModelValue(text, rank) : modelValues[rank];
  }

  public ModelValue modelValue(int rank) {
    return modelValues[Objects.checkIndex(rank, size)];
  }

  public FunctionValue record(Map<String, ? extends Value> fields) {
    Map<Value, Value> pairs = new HashMap<>();
    new TreeMap<>(fields).forEach((name, value) -> pairs.put(string(name), value));
    return FunctionValue.of(pairs);
  }
}
