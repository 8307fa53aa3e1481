package fathom.coordinator.search;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.protocol.checkpoint.ViolationSite;
import fathom.protocol.control.Witness;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The findings with the shortest traces so far, each with the least state that shows it. Those that
 * end the search compete with each other. One that does not competes only with those of its rule.
 */
final class ShortestViolations {
  /** Between traces of one length, the first in this order decides the verdict. */
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::outcome)
          .thenComparing(Finding::name)
          .thenComparing(Finding::action)
          .thenComparing(Finding::stepped);

  /** The group of the findings that end the search. Each other group has the name of its rule. */
  private static final String ENDING = "";

  private final Predicate<Finding> endsSearch;
  private final Map<Finding, ViolationSite> shortest = new HashMap<>();
  private final Map<String, Integer> lengths = new HashMap<>();

  ShortestViolations(Predicate<Finding> endsSearch) {
    this.endsSearch = endsSearch;
  }

  void add(List<Witness> witnesses, int depth) {
    for (Witness witness : witnesses) {
      add(new ViolationSite(witness.finding(), witness.state(), depth));
    }
  }

  void add(ViolationSite site) {
    String group = groupOf(site.finding());
    int length = lengths.getOrDefault(group, Integer.MAX_VALUE);
    if (site.length() < length) {
      shortest.keySet().removeIf(finding -> groupOf(finding).equals(group));
      lengths.put(group, site.length());
    }
    if (site.length() <= length) {
      shortest.merge(site.finding(), site, (a, b) -> a.state() <= b.state() ? a : b);
    }
  }

  private String groupOf(Finding finding) {
    return endsSearch.test(finding) ? ENDING : Objects.requireNonNull(finding.rule());
  }

  /** Moves the other's findings into this. */
  void takeFrom(ShortestViolations other) {
    other.shortest.values().forEach(this::add);
    other.clear();
  }

  void clear() {
    shortest.clear();
    lengths.clear();
  }

  boolean isEmpty() {
    return shortest.isEmpty();
  }

  /** Whether it has a finding that ends the search. */
  boolean endsSearch() {
    return lengths.containsKey(ENDING);
  }

  /** The length of the traces that end the search or, if there are none, of the longest. */
  int length() {
    return lengths.getOrDefault(ENDING, lengths.values().stream().reduce(0, Math::max));
  }

  /**
   * Whether the search can end, whatever the expansion of these traces' last states may find. An
   * assertion is the best that it can find at this length, and an error ranks below that.
   */
  boolean areDecisive() {
    return endsSearch()
        && shortest.keySet().stream().anyMatch(f -> f.outcome().compareTo(Outcome.ASSERTION) <= 0);
  }

  /** The findings in the order they are shown. The first decides the verdict. */
  List<ViolationSite> ranked() {
    return shortest.values().stream()
        .sorted(
            Comparator.comparingInt(ViolationSite::length)
                .thenComparing(ViolationSite::finding, ORDER))
        .toList();
  }
}
