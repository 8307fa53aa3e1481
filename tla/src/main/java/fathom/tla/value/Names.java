package fathom.tla.value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A job's strings and model values, ranked in TLC's order. It is the same in every process. */
public final class Names {
  private final Map<String, Integer> ranks = new HashMap<>();
  private final StringValue[] strings;
  private final ModelValue[] modelValues;

  public Names(List<String> ordered) {
    strings = new StringValue[ordered.size()];
    modelValues = new ModelValue[ordered.size()];
    for (int rank = 0; rank < strings.length; rank++) {
      String text = ordered.get(rank);
      ranks.putIfAbsent(text, rank);
      strings[rank] = new StringValue(text, rank);
      modelValues[rank] = new ModelValue(text, rank);
    }
  }

  public StringValue string(String text) {
    Integer rank = ranks.get(text);
    return rank == null ? new StringValue(text, Atom.UNRANKED) : strings[rank];
  }

  public StringValue string(int rank) {
    return strings[rank];
  }

  public ModelValue modelValue(String text) {
    Integer rank = ranks.get(text);
    return rank == null ? new ModelValue(text, Atom.UNRANKED) : modelValues[rank];
  }

  public ModelValue modelValue(int rank) {
    return modelValues[rank];
  }
}
