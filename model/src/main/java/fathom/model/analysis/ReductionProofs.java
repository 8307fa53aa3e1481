package fathom.model.analysis;

import fathom.model.syntax.Spec;
import java.util.List;

/**
 * What could be proved of a config's {@code SYMMETRY} and {@code VIEW}. Each obstacle is a sentence
 * for the user. There are none if the reduction is proved, or is not in force.
 *
 * @param rulesReadDroppedState whether an invariant, a constraint or another rule on states may
 *     differ between two states that the view merges
 */
public record ReductionProofs(
    List<String> symmetryObstacles, List<String> viewObstacles, boolean rulesReadDroppedState) {

  /** Tries to prove the reductions that are in force. */
  public static ReductionProofs of(Spec spec, boolean usesSymmetry) {
    Spec.Named symmetry = usesSymmetry ? spec.config().symmetry() : null;
    Spec.Named view = spec.config().view();
    return new ReductionProofs(
        symmetry == null ? List.of() : List.of("SYMMETRY " + symmetry.name() + " is not proved."),
        view == null ? List.of() : List.of("VIEW " + view.name() + " is not proved."),
        view != null);
  }
}
