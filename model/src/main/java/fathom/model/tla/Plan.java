package fathom.model.tla;

import fathom.model.compile.CompiledSpec;
import fathom.model.compile.Part;
import fathom.model.state.Layout;
import fathom.model.value.Permutation;
import java.util.List;

/**
 * What all explorers of a model share.
 *
 * @param symmetry a whole group, or nothing
 * @param checksEverySuccessor whether the invariants are checked in successors that may be merged
 *     with a visited state, because they can tell the two apart
 */
record Plan(
    CompiledSpec spec,
    Layout layout,
    List<Permutation> symmetry,
    Problems problems,
    boolean checksDeadlock,
    boolean memoizes,
    boolean checksEverySuccessor) {

  List<Part> parts(Part.Role role) {
    return spec.parts(role);
  }

  boolean checksLiveness() {
    return !spec.temporal().liveness().isEmpty();
  }
}
