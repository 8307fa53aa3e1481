package fathom.tla.serial;

import fathom.model.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What a serial search has found, in that order. Unless it keeps going, the first ends it. */
public final class Violations {
  private final Predicate<Finding> endsSearch;
  private final List<Violation> found = new ArrayList<>();

  public Violations(Predicate<Finding> endsSearch) {
    this.endsSearch = endsSearch;
  }

  boolean has(String rule) {
    return found.stream().anyMatch(it -> rule.equals(it.finding().rule()));
  }

  /** Keeps the first violation of each rule, and throws if the search must end with it. */
  void report(Violation violation) {
    String rule = violation.finding().rule();
    if (rule == null || endsSearch.test(violation.finding())) {
      throw new Violation.Signal(violation);
    } else if (!has(rule)) {
      found.add(violation);
    }
  }

  void endWith(Violation.Signal signal) {
    found.add(signal.violation);
  }

  List<Violation> all() {
    return List.copyOf(found);
  }
}
