package fathom.coordinator.search;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.checkpoint.ViolationSite;
import fathom.protocol.control.Witness;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The findings with the shortest traces so far, each with the least state that shows it. */
final class ShortestViolations {
  private final Map<Finding, ViolationSite> shortest = new HashMap<>();
  private int length = Integer.MAX_VALUE;

  ShortestViolations(List<ViolationSite> known) {
    for (ViolationSite ending : known) {
      add(ending);
    }
  }

  void add(List<Witness> witnesses, int depth) {
    for (Witness witness : witnesses) {
      add(new ViolationSite(witness.finding(), witness.state(), depth));
    }
  }

  private void add(ViolationSite ending) {
    if (ending.length() < length) {
      shortest.clear();
      length = ending.length();
    }
    if (ending.length() == length) {
      shortest.merge(ending.finding(), ending, (a, b) -> a.state() <= b.state() ? a : b);
    }
  }

  /** Moves the other's findings into this. */
  void takeFrom(ShortestViolations other) {
    for (ViolationSite ending : other.shortest.values()) {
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
  List<ViolationSite> ranked() {
    Comparator<Finding> order =
        Comparator.comparing(Finding::outcome)
            .thenComparing(Finding::name)
            .thenComparing(Finding::action)
            .thenComparing(Finding::stepped);
    return shortest.values().stream()
        .sorted(Comparator.comparing(ViolationSite::finding, order))
        .toList();
  }
}
