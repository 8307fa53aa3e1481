package fathom.tla.analysis.proof;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.flow.Effort;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Permutation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What could be proved of a config's {@code SYMMETRY} and {@code VIEW}. Each obstacle is a sentence
 * for the user. There are none if the reduction is proved, or is not in force.
 *
 * @param rulesReadDroppedState whether an invariant, a constraint or another rule on states may
 *     differ between two states that the view merges
 */
public record ReductionProofs(
    List<String> symmetryObstacles, List<String> viewObstacles, boolean rulesReadDroppedState) {
  /** There is nothing to prove, or all is proved. */
  public static final ReductionProofs NO_OBSTACLE =
      new ReductionProofs(List.of(), List.of(), false);

  private static final int MAX_ASYMMETRIES = 3;
  private static final String TOO_COMPLEX =
      " is not proved, because the spec is too complex to analyse.";

  /**
   * Tries to prove the reductions that are in force.
   *
   * @param group permutations that generate the symmetry; empty if none is in force
   * @param viewHoldsAll whether the view is known to hold every variable, and so merges no states
   * @param resolver is called only if there is something to prove
   */
  public static ReductionProofs of(
      Spec.Config config,
      List<Permutation> group,
      boolean viewHoldsAll,
      Supplier<ResolvedSpec> resolver) {
    Spec.Named view = viewHoldsAll ? null : config.view();
    if (group.isEmpty() && view == null) {
      return NO_OBSTACLE;
    }
    FlowAnalysis flow = null;
    try {
      flow = new FlowAnalysis(resolver.get(), Effort.PROOF);
    } catch (AnalysisLimit | EvalError | StackOverflowError e) {
      // Both proofs say so below.
    }
    List<String> ofSymmetry = symmetryObstacles(config, group, flow, view != null);
    if (view == null) {
      return new ReductionProofs(ofSymmetry, List.of(), false);
    }
    ViewProof proof = flow == null ? null : viewProof(flow, group);
    return proof == null
        ? new ReductionProofs(ofSymmetry, List.of("VIEW " + view.name() + TOO_COMPLEX), true)
        : new ReductionProofs(ofSymmetry, proof.obstacles(view.name()), proof.rulesReadLost());
  }

  static List<String> symmetryObstacles(
      Spec.Config config, List<Permutation> group, @Nullable FlowAnalysis flow, boolean hasView) {
    if (group.isEmpty() || config.symmetry() == null) {
      return List.of();
    }
    String symmetry = "SYMMETRY " + config.symmetry().name();
    if (!group.stream().allMatch(Permutation::keepsTypes)) {
      return List.of(symmetry + " is not proved: it exchanges model values of different types.");
    }
    try {
      return flow == null
          ? List.of(symmetry + TOO_COMPLEX)
          : new SymmetryAnalysis(flow, group, false, null)
              .find(hasView).stream()
                  .map(asymmetry -> symmetry + " is not proved: " + asymmetry.describe() + ".")
                  .distinct()
                  .limit(MAX_ASYMMETRIES)
                  .toList();
    } catch (AnalysisLimit | EvalError | StackOverflowError e) {
      return List.of(symmetry + TOO_COMPLEX);
    }
  }

  /** Under a symmetry the view is taken of a permuted state, so the types must cover that too. */
  static @Nullable ViewProof viewProof(FlowAnalysis flow, List<Permutation> group) {
    Node view = flow.spec().view();
    List<UnaryOperator<Value>> permutations = new ArrayList<>();
    for (Permutation permutation : group) {
      permutations.add(permutation::apply);
    }
    try {
      flow.closeUnder(permutations);
      return view == null ? null : new ViewProof(flow, view);
    } catch (AnalysisLimit | EvalError | StackOverflowError e) {
      return null;
    }
  }
}
