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
 */
record Plan(
    CompiledSpec spec,
    Layout layout,
    List<Permutation> symmetry,
    Problems problems,
    boolean checksDeadlock,
    boolean memoizes) {

  List<Part> parts(Part.Role role) {
    return spec.parts(role);
  }

  boolean checksLiveness() {
    return !spec.temporal().liveness().isEmpty();
  }
}
