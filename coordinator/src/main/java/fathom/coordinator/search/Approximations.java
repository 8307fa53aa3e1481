package fathom.coordinator.search;

import fathom.model.Coverage;
import fathom.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Says why a search that has met no violation does not show that there is none. */
final class Approximations {
  private Approximations() {}

  static List<String> of(Model.Description model, Coverage coverage, boolean hasNoFairBehaviour) {
    List<String> reasons = new ArrayList<>(model.doubts());
    var drawers = new TreeSet<>(coverage.drawers());
    if (drawers.remove(Coverage.UNRECORDED)) {
      drawers.addAll(model.mayDraw());
    }
    if (!drawers.isEmpty()) {
      reasons.add(
          "Random values were drawn in %s, so the search has tried only some of the choices."
                  .formatted(String.join(", ", drawers))
              + " Another --seed tries others.");
    }
    if (hasNoFairBehaviour) {
      reasons.add(
          "No fair behaviour stays within the constraints (%s), so the search has shown nothing about %s."
              .formatted(
                  String.join(", ", model.constraints()), String.join(", ", model.liveness())));
    }
    return reasons;
  }
}
