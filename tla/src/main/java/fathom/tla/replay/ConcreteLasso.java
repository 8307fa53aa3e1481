package fathom.tla.replay;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.model.encoding.PackedSteps;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.replay.LabelledSteps.LabelledStep;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.temporal.LassoWord;
import fathom.tla.temporal.Occurrence;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An infinite behaviour of the model.
 *
 * @param steps the step from each state; the last leads back to the state at {@code loop}
 */
public record ConcreteLasso(TraceState start, List<LabelledStep> steps, int loop) {
  /** Returns a lasso through some states for each step from the last to the one at an index. */
  static List<ConcreteLasso> through(List<TraceState> states, int loop, LabelledSteps model) {
    List<LabelledStep> path = new ArrayList<>();
    for (int i = 1; i < states.size(); i++) {
      Value[] next = states.get(i).state();
      long target = model.fingerprint(next, i + 1);
      path.add(Objects.requireNonNull(model.stepTo(states.get(i - 1).state(), i, next, target)));
    }
    long entry = model.fingerprint(states.get(loop).state(), loop + 1);
    List<ConcreteLasso> lassos = new ArrayList<>();
    Value[] last = states.get(states.size() - 1).state();
    for (LabelledStep closing : model.from(last, states.size(), to -> to == entry)) {
      List<LabelledStep> steps = new ArrayList<>(path);
      steps.add(closing);
      lassos.add(new ConcreteLasso(states.get(0), steps, loop).normalized());
    }
    return lassos;
  }

  /**
   * Returns the same behaviour without needless stuttering, its cycle entered as early as possible.
   */
  public ConcreteLasso normalized() {
    List<LabelledStep> kept = new ArrayList<>(moves(steps.subList(0, loop)));
    int entry = kept.size();
    List<LabelledStep> cycle = moves(steps.subList(loop, steps.size()));
    kept.addAll(cycle.isEmpty() ? List.of(steps.get(loop)) : cycle);
    while (entry > 0 && isSameStep(kept, entry - 1, kept.size() - 1)) {
      kept.remove(kept.size() - 1);
      entry--;
    }
    return new ConcreteLasso(start, kept, entry);
  }

  private static List<LabelledStep> moves(List<LabelledStep> steps) {
    return steps.stream().filter(step -> !step.isStuttering()).toList();
  }

  private boolean isSameStep(List<LabelledStep> all, int first, int second) {
    return Arrays.equals(source(all, first).state(), source(all, second).state())
        && Arrays.equals(all.get(first).to().state(), all.get(second).to().state());
  }

  private TraceState source(List<LabelledStep> all, int index) {
    return index == 0 ? start : all.get(index - 1).to();
  }

  private LassoWord word() {
    return new LassoWord(steps.stream().map(LabelledStep::label).toList(), loop);
  }

  boolean isFair(TemporalSpec temporal) {
    return word().satisfies(temporal.fairness());
  }

  /** Returns the first of the claims that it breaks, if any. */
  TemporalSpec.@Nullable Claim firstBroken(List<TemporalSpec.Claim> claims) {
    LassoWord word = word();
    return claims.stream().filter(it -> !word.satisfies(it.formula())).findFirst().orElse(null);
  }

  /**
   * Builds its trace, and explains why it breaks a claim if it is given one.
   *
   * @throws SpecException if that rests on an atom which cannot be evaluated
   */
  Trace toTrace(ExplorationPlan plan, TraceBuilder traces, TemporalSpec.@Nullable Claim broken) {
    if (broken != null) {
      requireViolation(plan, broken);
    }
    List<TraceState> states = new ArrayList<>(List.of(start));
    moves(steps).forEach(step -> states.add(step.to()));
    List<Trace.Step> written = traces.toTrace(states, null, null).steps();
    boolean stutters = steps.get(steps.size() - 1).isStuttering();
    var kept = new PackedSteps.Builder();
    written.subList(0, steps.size()).forEach(kept::add);
    return new Trace(
        kept.build(),
        null,
        broken == null ? List.of() : reasons(plan, broken),
        loop,
        stutters ? null : written.get(steps.size()),
        null);
  }

  private List<Trace.Reason> reasons(ExplorationPlan plan, TemporalSpec.Claim claim) {
    List<Trace.Reason> reasons = new ArrayList<>();
    String text = plan.errors().quote(claim.place());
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
    String text = plan.errors().quote(atom.part().place());
    return switch (atom.part().role()) {
      case ENABLED_ATOM -> "ENABLED <<" + text + ">>";
      case TAKEN_ATOM -> "<<" + text + ">>";
      default -> text;
    };
  }

  /**
   * Checks that it is fair and breaks a claim whatever the values of the atoms that have none.
   *
   * @throws SpecException with the error of an atom on which that depends
   */
  private void requireViolation(ExplorationPlan plan, TemporalSpec.Claim claim) {
    TemporalSpec temporal = plan.spec().temporal();
    List<TemporalSpec.Atom> guarded =
        temporal.atoms().stream()
            .filter(atom -> atom.occurrences().stream().anyMatch(Occurrence::hasEarlierGuard))
            .toList();
    List<long[]> labels = steps.stream().map(step -> step.label().clone()).toList();
    StateCursor cursor = StateCursor.muted(plan);
    Value[] state = start.state();
    for (int at = 0; at < labels.size() && !guarded.isEmpty(); at++) {
      Value[] next = steps.get(at).to().state();
      cursor.clearTable();
      cursor.loadStep(state, next, at + 1);
      for (TemporalSpec.Atom atom : guarded) {
        try {
          cursor.holds(atom.part());
        } catch (EvalError e) {
          labels.get(at)[atom.bit() / Long.SIZE] ^= 1L << atom.bit();
          LassoWord word = new LassoWord(labels, loop);
          if (!word.satisfies(temporal.fairness()) || word.satisfies(claim.formula())) {
            throw failure(plan, plan.errors().of(e, atom.part()), state);
          }
        }
      }
      state = next;
    }
  }

  private static SpecException failure(ExplorationPlan plan, Problem problem, Value[] state) {
    List<String> names = plan.spec().runtime().variables();
    List<String> details = new ArrayList<>(problem.details());
    details.add(
        IntStream.range(0, state.length)
            .mapToObj(variable -> names.get(variable) + " = " + state[variable])
            .collect(Collectors.joining(", ", "in the reachable state ", "")));
    return new SpecException(
        Outcome.PROPERTY_ERROR, new Problem(problem.message(), problem.place(), details));
  }
}
