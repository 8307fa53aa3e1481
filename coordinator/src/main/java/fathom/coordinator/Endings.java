package fathom.coordinator;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.Witness;
import fathom.protocol.checkpoint.Ending;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The findings with the shortest traces so far, each with the least state that shows it. */
final class Endings {
  private final Map<Finding, Ending> shortest = new HashMap<>();
  private int length = Integer.MAX_VALUE;

  Endings(List<Ending> known) {
    for (Ending ending : known) {
      add(ending);
    }
  }

  void add(List<Witness> witnesses, int depth) {
    for (Witness witness : witnesses) {
      add(new Ending(witness.finding(), witness.state(), depth));
    }
  }

  private void add(Ending ending) {
    if (ending.length() < length) {
      shortest.clear();
      length = ending.length();
    }
    if (ending.length() == length) {
      shortest.merge(ending.finding(), ending, (a, b) -> a.state() <= b.state() ? a : b);
    }
  }

  /** Moves the other's findings into this. */
  void takeFrom(Endings other) {
    for (Ending ending : other.shortest.values()) {
      add(ending);
    }
    other.shortest.clear();
    other.length = Integer.MAX_VALUE;
  }

  boolean isEmpty() {
    return shortest.isEmpty();
  }

  int length() {
    return length;
  }

  /**
   * Whether the verdict stands whatever the expansion of these traces' last states may find. An
   * assertion is the best that it can find at this length, and an error gives way to that.
   */
  boolean areDecisive() {
    return shortest.keySet().stream().anyMatch(f -> f.outcome().compareTo(Outcome.ASSERTION) <= 0);
  }

  /** The endings in the order they are shown. The first decides the verdict. */
  List<Ending> ranked() {
    Comparator<Finding> order =
        Comparator.comparing(Finding::outcome)
            .thenComparing(Finding::name)
            .thenComparing(Finding::action)
            .thenComparing(Finding::stepped);
    return shortest.values().stream().sorted(Comparator.comparing(Ending::finding, order)).toList();
  }
}
