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
    known.forEach(this::add);
  }

  void add(List<Witness> witnesses, int depth) {
    for (Witness witness : witnesses) {
      add(new ViolationSite(witness.finding(), witness.state(), depth));
    }
  }

  private void add(ViolationSite site) {
    if (site.length() < length) {
      shortest.clear();
      length = site.length();
    }
    if (site.length() == length) {
      shortest.merge(site.finding(), site, (a, b) -> a.state() <= b.state() ? a : b);
    }
  }

  /** Moves the other's findings into this. */
  void takeFrom(ShortestViolations other) {
    other.shortest.values().forEach(this::add);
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
   * Whether the verdict holds whatever the expansion of these traces' last states may find. An
   * assertion is the best that it can find at this length, and an error ranks below that.
   */
  boolean areDecisive() {
    return shortest.keySet().stream().anyMatch(f -> f.outcome().compareTo(Outcome.ASSERTION) <= 0);
  }

  /** The findings in the order they are shown. The first decides the verdict. */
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
