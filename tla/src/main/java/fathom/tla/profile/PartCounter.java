package fathom.tla.profile;

import fathom.model.Profile;
import fathom.model.sketch.DistinctValues;
import fathom.tla.value.Hashes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one thread has seen of a variable, or of a part of one. */
final class PartCounter {
  /** How many parts stand around it. */
  final int level;

  /** Tells its values from those of other parts, in a cache that they share. */
  final long salt;

  private final String name;
  private final String parent;
  private final Map<String, PartCounter> parts = new HashMap<>();
  private final DistinctValues.Collector values = new DistinctValues.Collector();
  private final Deque<Profile.Peak> peaks = new ArrayDeque<>();
  private long largest = -1;
  private boolean hasNews;

  PartCounter(String variable) {
    this(variable, "", 0);
  }

  private PartCounter(String name, String parent, int level) {
    this.name = name;
    this.parent = parent;
    this.level = level;
    salt = name.chars().asLongStream().reduce(0, Hashes::highTerm);
  }

  /** Returns the part whose name goes on with a suffix, such as {@code .term}. */
  PartCounter part(String suffix) {
    PartCounter part = parts.get(suffix);
    if (part == null) {
      part = new PartCounter(name + suffix, name, level + 1);
      parts.put(suffix, part);
    }
    return part;
  }

  void count(long hash, int depth) {
    // The hash of a collection is a sum, and related sums are not spread evenly enough.
    hasNews |= values.add(Hashes.highTerm(1, hash), depth);
  }

  void measure(Profile.Measure measure, int amount, int depth) {
    if (Math.abs((long) amount) <= largest) {
      return;
    }
    if (!peaks.isEmpty() && peaks.getLast().depth() >= depth) {
      peaks.removeLast();
    } else if (peaks.size() == Profile.MAX_PEAKS) {
      peaks.removeFirst();
    }
    peaks.addLast(new Profile.Peak(depth, measure, amount));
    largest = Math.abs((long) amount);
    hasNews = true;
  }

  /** Adds what is new since the last call, here and in its parts. */
  void takeInto(List<Profile.Part> taken) {
    if (hasNews) {
      taken.add(new Profile.Part(name, parent, values.take(), List.copyOf(peaks)));
      peaks.clear();
      hasNews = false;
    }
    for (PartCounter part : parts.values()) {
      part.takeInto(taken);
    }
  }
}
