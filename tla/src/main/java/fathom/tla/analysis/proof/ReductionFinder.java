package fathom.tla.analysis.proof;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.flow.Effort;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.proof.Demand.Cause;
import fathom.tla.analysis.proof.PartNames.Remark;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.normal.NormalForm;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds every reduction of a spec that can be proved. */
public final class ReductionFinder {
  /** A model value that no config can spell. It is in a reset part only to keep it symmetric. */
  private static final String NEUTRAL = "<dead>";

  private static final int MAX_HINTED = 3;

  private final Spec.Config config;
  private final Symmetry declared;
  private final Supplier<ResolvedSpec> resolver;
  private final List<String> merged = new ArrayList<>();
  private final List<String> kept = new ArrayList<>();

  private ReductionFinder(Spec.Config config, Symmetry declared, Supplier<ResolvedSpec> resolver) {
    this.config = config;
    this.declared = declared;
    this.resolver = resolver;
  }

  /**
   * Analyses a spec. The answer is the same in every process.
   *
   * @param declared the config's symmetry, if it is in force
   */
  public static FoundReductions find(
      Spec.Config config, Symmetry declared, Supplier<ResolvedSpec> resolver) {
    if (config.projection() != null) {
      return FoundReductions.none(
          "Nothing is merged, because a picture shows the states themselves.");
    }
    try {
      return new ReductionFinder(config, declared, resolver).findAll();
    } catch (AnalysisLimit | EvalError | StackOverflowError e) {
      var finder = new ReductionFinder(config, declared, resolver);
      finder.kept.add("No other reduction is found, because the spec is too complex to analyse.");
      return finder.declaredOnly(null);
    }
  }

  /**
   * Takes a quick look at a spec, for a check that does not reduce.
   *
   * @return some of the parts and values in which merged states would differ, or null if the look
   *     shows nothing beyond what the config declares
   */
  public static @Nullable String gain(Spec.Config config, Supplier<ResolvedSpec> resolver) {
    if (config.projection() != null
        || !config.postconditions().isEmpty()
        || !config.possible().isEmpty()) {
      return null;
    }
    try {
      ResolvedSpec spec = resolver.get();
      var flow =
          new FlowAnalysis(
              config.properties().isEmpty() ? spec : spec.withLivenessGuessed(), Effort.GLANCE);
      Demand demand = Controls.refined(flow, new Demand(flow.flow()));
      List<String> parts = new ArrayList<>();
      if (!demand.needs(Cells.LEVEL) && !demand.needs(Cells.OUTSIDE)) {
        Node view = flow.spec().view();
        BitSet held = view == null ? null : flow.cells().heldBy(flow.shapeOf(view));
        Predicate<Cell> isNew = cell -> held == null || !held.get(cell.id, cell.end()).isEmpty();
        var names = new PartNames(flow.spec().variables());
        for (Remark remark : new Merges(demand, flow.spec().names()).remarks(names, isNew)) {
          parts.add(remark.part().replaceAll(" (at|for) .*", ""));
        }
      }
      if (config.symmetry() == null && !flow.spec().checksLiveness()) {
        for (FiniteSet atoms : new SymmetrySearch(flow, storedAtoms(demand), List.of()).classes()) {
          parts.add(0, "the names " + SymmetrySearch.names(atoms));
        }
      }
      List<String> all = parts.stream().distinct().toList();
      String first = String.join(", ", all.subList(0, Math.min(all.size(), MAX_HINTED)));
      return all.isEmpty() ? null : first + (all.size() > MAX_HINTED ? " and more" : "");
    } catch (AnalysisLimit | EvalError | StackOverflowError e) {
      return null;
    }
  }

  private FoundReductions findAll() {
    var flow = new FlowAnalysis(resolver.get(), Effort.THOROUGH);
    Demand demand = Controls.refined(flow, new Demand(flow.flow()));
    boolean isBlocked = noteInputs(demand);
    if (config.view() != null && (isBlocked || flow.observations().prints())) {
      // Only then can a true view merge more than the normal form does.
      ReductionProofs proofs = ReductionProofs.of(config, declared.generators(), false, resolver);
      if (proofs.viewObstacles().isEmpty()) {
        return declaredOnly(isBlocked ? null : normalFormUnderView(flow, demand));
      }
    }
    if (config.view() != null) {
      ViewProof proof = new ViewProof(flow, Objects.requireNonNull(flow.spec().view()));
      noteGivingWay(proof.obstacles(config.view().name()));
    }
    Symmetry symmetry = symmetry(flow, demand);
    NormalForm form = isBlocked ? null : normalForm(flow, demand, symmetry);
    return new FoundReductions(form, symmetry, false, merged, kept);
  }

  /** The view is taken of normal forms, so it must have a value whatever those put in a part. */
  private @Nullable NormalForm normalFormUnderView(FlowAnalysis flow, Demand demand) {
    NormalForm form = normalForm(flow, demand, declared);
    if (form != null && flow.mayFail(Objects.requireNonNull(flow.spec().view()))) {
      merged.clear();
      return null;
    }
    return form;
  }

  /** Keeps what the config declares and is proved, beside a normal form. */
  private FoundReductions declaredOnly(@Nullable NormalForm form) {
    ReductionProofs proofs = ReductionProofs.of(config, declared.generators(), false, resolver);
    noteGivingWay(proofs.symmetryObstacles());
    noteGivingWay(proofs.viewObstacles());
    boolean keepsSymmetry = !declared.isTrivial() && proofs.symmetryObstacles().isEmpty();
    if (keepsSymmetry && config.symmetry() != null) {
      merged.add("SYMMETRY " + config.symmetry().name() + " is proved.");
    }
    boolean keepsView = config.view() != null && proofs.viewObstacles().isEmpty();
    if (keepsView && config.view() != null) {
      merged.add("VIEW " + config.view().name() + " is proved.");
    }
    return new FoundReductions(
        form, keepsSymmetry ? declared : Symmetry.NONE, keepsView, merged, kept);
  }

  private void noteGivingWay(List<String> obstacles) {
    if (!obstacles.isEmpty()) {
      kept.add(obstacles.get(0) + " It is not used.");
    }
  }

  /** Returns whether more than the state is read, so that no two states are known to be alike. */
  private boolean noteInputs(Demand demand) {
    for (int input : new int[] {Cells.LEVEL, Cells.OUTSIDE}) {
      Cause cause = demand.cause(demand.graph.cells.get(input));
      if (cause != null) {
        String what = input == Cells.LEVEL ? "TLCGet(\"level\")" : "a random or outside value";
        kept.add(
            "No part is merged, because %s is read at %s."
                .formatted(what, PartNames.line(cause.place())));
        return true;
      }
    }
    return false;
  }

  private Symmetry symmetry(FlowAnalysis flow, Demand demand) {
    if (flow.spec().checksLiveness()) {
      kept.add(
          "Under a liveness property no symmetry is used, and all that fairness mentions is kept.");
      return Symmetry.NONE;
    }
    List<String> obstacles =
        ReductionProofs.symmetryObstacles(config, declared.generators(), flow, false);
    noteGivingWay(obstacles);
    List<FiniteSet> proved = obstacles.isEmpty() ? declared.classes() : List.of();
    if (proved == null) {
      merged.add("The config's SYMMETRY is proved.");
      return declared;
    }
    var search = new SymmetrySearch(flow, storedAtoms(demand), proved);
    for (FiniteSet atoms : search.classes()) {
      String heading = "Interchangeable, as no action, rule or constraint tells them apart: ";
      merged.add(heading + SymmetrySearch.names(atoms) + ".");
    }
    if (obstacles.isEmpty()) {
      kept.addAll(search.nearMisses());
    }
    return Symmetry.ofClasses(search.classes());
  }

  /** Returns the strings and model values that may be in the parts that are needed. */
  private static Scalars storedAtoms(Demand demand) {
    Scalars atoms = Scalars.NONE;
    for (Cell cell : demand.graph.cells.all()) {
      if (demand.needs(cell.id)) {
        atoms = atoms.plus(cell.type.scalars).plus(cell.type.keys().atoms());
      }
    }
    return atoms;
  }

  private @Nullable NormalForm normalForm(FlowAnalysis flow, Demand demand, Symmetry symmetry) {
    Predicate<Value> isMoved =
        value -> symmetry.generators().stream().anyMatch(each -> !each.apply(value).equals(value));
    kept.addAll(NearMisses.of(flow, demand));
    var merges = new Merges(demand, flow.spec().names());
    List<Cell> lacking = symmetry.isTrivial() ? List.of() : merges.lackingNeutralValue(isMoved);
    if (!lacking.isEmpty()) {
      flow.allow(lacking, flow.spec().names().modelValue(NEUTRAL));
      merges = new Merges(Controls.refined(flow, new Demand(flow.flow())), flow.spec().names());
      if (noteInputs(merges.demand())) {
        return null;
      }
    }
    Map<String, List<String>> parts = new LinkedHashMap<>();
    for (Remark remark : merges.remarks(new PartNames(flow.spec().variables()), cell -> true)) {
      parts.computeIfAbsent(remark.heading(), heading -> new ArrayList<>()).add(remark.part());
    }
    parts.forEach((heading, all) -> merged.add(heading + ": " + String.join(", ", all) + "."));
    return parts.isEmpty() ? null : merges.normalForm(isMoved);
  }
}
