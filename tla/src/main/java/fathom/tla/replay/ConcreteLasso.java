package fathom.tla.replay;

import fathom.model.Trace;
import fathom.model.encoding.PackedSteps;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.replay.LabelledSteps.Stride;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.temporal.LassoWord;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An infinite behaviour of the model.
 *
 * @param strides the step from each state; the last leads back to the state at {@code loop}
 */
public record ConcreteLasso(TraceBuilder.Visit start, List<Stride> strides, int loop) {
  /** Returns a lasso through some states for each step from the last to the one at an index. */
  static List<ConcreteLasso> through(
      List<TraceBuilder.Visit> visits, int loop, LabelledSteps model) {
    List<Stride> way = new ArrayList<>();
    for (int i = 1; i < visits.size(); i++) {
      Value[] next = visits.get(i).state();
      long target = model.fingerprint(next, i + 1);
      way.add(
          model.from(visits.get(i - 1).state(), i, to -> to == target).stream()
              .filter(stride -> Arrays.equals(stride.to().state(), next))
              .findFirst()
              .orElseThrow());
    }
    long entry = model.fingerprint(visits.get(loop).state(), loop + 1);
    List<ConcreteLasso> lassos = new ArrayList<>();
    Value[] last = visits.get(visits.size() - 1).state();
    for (Stride closing : model.from(last, visits.size(), to -> to == entry)) {
      List<Stride> strides = new ArrayList<>(way);
      strides.add(closing);
      lassos.add(new ConcreteLasso(visits.get(0), strides, loop).tidied());
    }
    return lassos;
  }

  /**
   * Returns the same behaviour without needless stuttering, its cycle entered as early as can be.
   */
  public ConcreteLasso tidied() {
    List<Stride> kept = new ArrayList<>(moves(strides.subList(0, loop)));
    int entry = kept.size();
    List<Stride> cycle = moves(strides.subList(loop, strides.size()));
    kept.addAll(cycle.isEmpty() ? List.of(strides.get(loop)) : cycle);
    while (entry > 0 && isSameStep(kept, entry - 1, kept.size() - 1)) {
      kept.remove(kept.size() - 1);
      entry--;
    }
    return new ConcreteLasso(start, kept, entry);
  }

  private static List<Stride> moves(List<Stride> strides) {
    return strides.stream().filter(stride -> !stride.isStuttering()).toList();
  }

  private boolean isSameStep(List<Stride> all, int first, int second) {
    return Arrays.equals(source(all, first).state(), source(all, second).state())
        && Arrays.equals(all.get(first).to().state(), all.get(second).to().state());
  }

  private TraceBuilder.Visit source(List<Stride> all, int index) {
    return index == 0 ? start : all.get(index - 1).to();
  }

  private LassoWord word() {
    return new LassoWord(strides.stream().map(Stride::label).toList(), loop);
  }

  public boolean isFair(TemporalSpec temporal) {
    return word().satisfies(temporal.fairness());
  }

  /** Returns the first of the claims that it breaks, if any. */
  public TemporalSpec.@Nullable Claim firstBroken(List<TemporalSpec.Claim> claims) {
    LassoWord word = word();
    return claims.stream().filter(it -> !word.satisfies(it.formula())).findFirst().orElse(null);
  }

  /**
   * Tells it, and why it breaks a claim if it is given one.
   *
   * @throws fathom.model.SpecException if that rests on an atom which cannot be evaluated
   */
  public Trace tell(ExplorationPlan plan, TraceBuilder story, TemporalSpec.@Nullable Claim broken) {
    if (broken != null) {
      UndefinedAtoms.requireViolation(plan, this, broken);
    }
    List<TraceBuilder.Visit> visits = new ArrayList<>(List.of(start));
    moves(strides).forEach(stride -> visits.add(stride.to()));
    List<Trace.Step> steps = story.tell(visits, null, null).steps();
    boolean stutters = strides.get(strides.size() - 1).isStuttering();
    var kept = new PackedSteps.Builder();
    steps.subList(0, strides.size()).forEach(kept::add);
    return new Trace(
        kept.build(),
        null,
        broken == null ? List.of() : reasons(plan, broken),
        loop,
        stutters ? null : steps.get(strides.size()));
  }

  private List<Trace.Reason> reasons(ExplorationPlan plan, TemporalSpec.Claim claim) {
    List<Trace.Reason> reasons = new ArrayList<>();
    String text = plan.problems().quote(claim.place());
    reasons.add(new Trace.Reason(0, text, false, List.of(), claim.place(), ""));
    for (LassoWord.Fact fact : word().explain(claim.formula())) {
      for (TemporalSpec.Atom atom : plan.spec().temporal().atoms()) {
        if (atom.bit() == fact.atom()) {
          String formula = when(fact, atom) + ", " + describe(plan, atom);
          reasons.add(
              new Trace.Reason(1, formula, fact.truth(), atom.values(), atom.part().place(), ""));
        }
      }
    }
    return reasons;
  }

  private String when(LassoWord.Fact fact, TemporalSpec.Atom atom) {
    if (fact.lasts()) {
      return "from state " + (Math.min(fact.position(), loop) + 1) + " on";
    }
    String where = atom.part().role().isOfStep() ? "on the step from state " : "in state ";
    return where + (fact.position() + 1);
  }

  private static String describe(ExplorationPlan plan, TemporalSpec.Atom atom) {
    String text = plan.problems().quote(atom.part().place());
    return switch (atom.part().role()) {
      case ENABLED_ATOM -> "ENABLED <<" + text + ">>";
      case TAKEN_ATOM -> "<<" + text + ">>";
      default -> text;
    };
  }
}
