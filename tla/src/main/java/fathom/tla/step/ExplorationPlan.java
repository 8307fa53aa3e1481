package fathom.tla.step;

import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.state.Layout;
import fathom.tla.value.Permutation;
import java.util.List;

/**
 * What all explorers of a model share.
 *
 * @param symmetry a whole group, or nothing
 * @param checksEverySuccessor whether the invariants are checked in successors that may be merged
 *     with a visited state, because they can tell the two apart
 */
public record ExplorationPlan(
    CompiledSpec spec,
    Layout layout,
    List<Permutation> symmetry,
    ErrorReporter problems,
    boolean checksDeadlock,
    boolean memoizes,
    boolean checksEverySuccessor) {

  public List<Part> parts(Part.Role role) {
    return spec.parts(role);
  }

  public boolean checksLiveness() {
    return !spec.temporal().liveness().isEmpty();
  }
}
