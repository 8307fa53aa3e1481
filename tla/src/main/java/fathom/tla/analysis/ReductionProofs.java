package fathom.tla.analysis;

import fathom.tla.analysis.SymmetryAnalysis.Asymmetry;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Permutation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What could be proved of a config's {@code SYMMETRY} and {@code VIEW}. Each obstacle is a sentence
 * for the user. There are none if the reduction is proved, or is not in force.
 *
 * @param rulesReadDroppedState whether an invariant, a constraint or another rule on states may
 *     differ between two states that the view merges
 */
public record ReductionProofs(
    List<String> symmetryObstacles, List<String> viewObstacles, boolean rulesReadDroppedState) {
  private static final int MAX_ASYMMETRIES = 3;

  /**
   * Tries to prove the reductions that are in force.
   *
   * @param group permutations that generate the symmetry; empty if none is in force
   * @param resolver is called only if there is something to prove
   */
  public static ReductionProofs of(
      Spec.Config config, List<Permutation> group, Names names, Supplier<ResolvedSpec> resolver) {
    String symmetry = config.symmetry() == null ? "" : config.symmetry().name();
    String view = config.view() == null ? "" : config.view().name();
    if (group.isEmpty() && config.view() == null) {
      return new ReductionProofs(List.of(), List.of(), false);
    }
    try {
      return prove(resolver.get(), symmetry, view, group, names);
    } catch (AnalysisLimit | StackOverflowError e) {
      String reason = " is not proved, because the spec is too complex to analyse.";
      return new ReductionProofs(
          group.isEmpty() ? List.of() : List.of("SYMMETRY " + symmetry + reason),
          config.view() == null ? List.of() : List.of("VIEW " + view + reason),
          config.view() != null);
    }
  }

  private static ReductionProofs prove(
      ResolvedSpec spec, String symmetry, String view, List<Permutation> group, Names names) {
    Map<String, Boolean> moved = new HashMap<>();
    Predicate<String> isMoved =
        name -> moved.computeIfAbsent(name, key -> moves(group, names.modelValue(key)));
    FreeNames freeNames = new FreeNames(spec.subroutines());
    ShapeAnalysis shapes = ShapeAnalysis.of(spec, freeNames, isMoved);
    boolean startsSymmetric = true;
    List<Asymmetry> found = new ArrayList<>();
    if (!group.isEmpty()) {
      SymmetryAnalysis analysis = new SymmetryAnalysis(spec, group, isMoved, shapes);
      found.addAll(analysis.find(spec.steps()));
      found.addAll(analysis.find(spec.rules()));
      found.addAll(analysis.find(spec.conditions()));
      found.addAll(analysis.find(DepthBounds.without(spec.constraints(), freeNames)));
      found.addAll(analysis.find(DepthBounds.without(spec.actionConstraints(), freeNames)));
      // The initial predicate need not be symmetric. If it is, a state is as deep as its images.
      if (spec.view() != null || found.stream().anyMatch(a -> a.cause() instanceof Node.Level)) {
        startsSymmetric = analysis.find(spec.initial()).isEmpty();
      }
      if (startsSymmetric) {
        found.removeIf(asymmetry -> asymmetry.cause() instanceof Node.Level);
      }
    }
    List<String> obstacles =
        found.stream()
            .map(
                asymmetry ->
                    "SYMMETRY " + symmetry + " is not proved: " + describe(asymmetry) + ".")
            .distinct()
            .limit(MAX_ASYMMETRIES)
            .toList();
    if (spec.view() == null) {
      return new ReductionProofs(obstacles, List.of(), false);
    }
    ViewProof proof = new ViewProof(spec, spec.view(), new FlowAnalysis(shapes, startsSymmetric));
    return new ReductionProofs(obstacles, proof.obstacles(view), proof.rulesReadDropped());
  }

  private static boolean moves(List<Permutation> group, Value value) {
    return group.stream().anyMatch(permutation -> !permutation.apply(value).equals(value));
  }

  private static String describe(Asymmetry asymmetry) {
    Node cause = asymmetry.cause();
    Node use = asymmetry.use();
    String constant =
        use instanceof Node.Call call ? call.target().name() : "a constant expression";
    String at = " at " + ViewProof.line(cause.place());
    if (cause instanceof Node.Literal literal && literal.expr() instanceof Expr.ModelValue model) {
      String where = ViewProof.line(use == null ? cause.place() : use.place());
      return "%s, which is read at %s, singles out %s".formatted(constant, where, model.name());
    } else if (cause instanceof Node.Level) {
      return "TLCGet(\"level\") is read" + at + ", and the initial states may not be symmetric";
    } else if (cause instanceof Node.Opaque opaque) {
      return opaque.name() + at + " may give other results in a permuted state";
    } else if (cause instanceof Node.Binding binding && binding.binder() != Expr.Binder.CHOOSE) {
      return "whether the quantifier" + at + " reaches its Assert depends on the order of values";
    }
    String what =
        cause instanceof Node.Native operator
            ? operator.name() + at + " may show the order or the names of the permuted values"
            : "the CHOOSE" + at + " may single out one of the permuted values";
    return use == null || use.place().equals(cause.place())
        ? what
        : what + ", in " + constant + ", which is read at " + ViewProof.line(use.place());
  }
}
