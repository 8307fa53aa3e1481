package fathom.tla.analysis;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * What an action or a rule may do with the state. A use of {@code x'} counts as one of {@code x}.
 *
 * @param reads what decides whether it holds, and whether it fails
 * @param writes each part that it assigns, with what the new value is computed from
 * @param copies the parts that it leaves unchanged
 */
record Footprint(Uses reads, SortedMap<StatePath, Write> writes, Uses copies) {
  static final Footprint NONE = reading(Uses.NONE);

  /** An assignment: the use of its target, and the parts that flow into that. */
  record Write(Uses target, Uses sources) {
    Write plus(Write other) {
      return new Write(target.plus(other.target), sources.plus(other.sources));
    }
  }

  static Footprint reading(Uses reads) {
    return new Footprint(reads, new TreeMap<>(), Uses.NONE);
  }

  static Footprint copying(Uses copies) {
    return new Footprint(Uses.NONE, new TreeMap<>(), copies);
  }

  static Footprint writing(Uses target, Uses sources, Uses reads) {
    Map<StatePath, Write> write = Map.of(target.places().firstKey(), new Write(target, sources));
    return new Footprint(reads, new TreeMap<>(write), Uses.NONE);
  }

  Footprint or(Footprint other) {
    SortedMap<StatePath, Write> all = new TreeMap<>(writes);
    other.writes.forEach((path, write) -> all.merge(path, write, Write::plus));
    return new Footprint(reads.plus(other.reads), all, copies.plus(other.copies));
  }

  /** The second assignment of a variable in one step is a test, so it reads both values. */
  Footprint and(Footprint other) {
    Footprint both = or(other);
    Uses tested = both.reads;
    for (Map.Entry<StatePath, Write> write : both.writes.entrySet()) {
      if (assigns(write.getKey()) && other.assigns(write.getKey())) {
        tested = tested.plus(write.getValue().target()).plus(write.getValue().sources());
      }
    }
    return new Footprint(tested, both.writes, both.copies);
  }

  private boolean assigns(StatePath path) {
    return writes.containsKey(path) || copies.has(path);
  }

  /** Returns what decides whether it is enabled: its reads, and all that flows into them. */
  Uses enabling() {
    Uses all = reads;
    for (int known = -1; known < all.places().size(); ) {
      known = all.places().size();
      for (Map.Entry<StatePath, Write> write : writes.entrySet()) {
        all = all.has(write.getKey()) ? all.plus(write.getValue().sources()) : all;
      }
    }
    return all;
  }

  Footprint map(UnaryOperator<Uses> change) {
    SortedMap<StatePath, Write> all = new TreeMap<>(writes);
    all.replaceAll((path, old) -> new Write(change.apply(old.target), change.apply(old.sources)));
    return new Footprint(change.apply(reads), all, change.apply(copies));
  }
}
