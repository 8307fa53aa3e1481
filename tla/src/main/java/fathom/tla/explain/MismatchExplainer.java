package fathom.tla.explain;

import fathom.model.LogResult;
import fathom.model.Trace;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.ir.CodeSite;
import fathom.tla.runtime.ConjunctProbes;
import fathom.tla.runtime.ConjunctProbes.Failure;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import fathom.tla.value.JsonText;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Says why no action leads on from the states at which a log is stuck. */
public final class MismatchExplainer {
  private static final int MAX_CANDIDATES = 20;

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final NoteReasons reasons;

  /**
   * Makes an explainer.
   *
   * @param probing the spec as compiled with probes
   */
  public MismatchExplainer(CompiledSpec probing, ExplorationPlan plain) {
    plan =
        new ExplorationPlan(
            probing, plain.layout(), Symmetry.NONE, plain.errors(), false, false, false, null);
    cursor = StateCursor.muted(plan);
    reasons = new NoteReasons(plain.errors());
  }

  /** Explains that one of some states in which an action gets furthest. */
  public LogResult.Mismatch explain(List<ReachedState> states) {
    ReachedState nearest = states.get(0);
    List<Failure> failures = List.of();
    for (ReachedState state : states) {
      List<Failure> found = failuresIn(state);
      if (failures.isEmpty()
          || (!found.isEmpty()
              && ConjunctProbes.BY_PROGRESS.compare(found.get(0), failures.get(0)) > 0)) {
        nearest = state;
        failures = found;
      }
    }
    // An action that fails at its first look at the line is meant for another kind of line.
    boolean hasMatch = !failures.isEmpty() && failures.get(0).matched() > 0;
    List<LogResult.Candidate> candidates =
        failures.stream()
            .filter(failure -> !hasMatch || failure.matched() > 0)
            .limit(MAX_CANDIDATES)
            .map(failure -> candidate(failure, reasons, plan.errors()))
            .toList();
    return new LogResult.Mismatch(variables(nearest, plan), candidates);
  }

  /** Returns a state's variables as text. */
  public static List<Trace.Variable> variables(ReachedState state, ExplorationPlan plan) {
    List<Trace.Variable> variables = new ArrayList<>();
    for (int i = 0; i < state.state.length; i++) {
      Value value = state.state[i];
      String name = plan.spec().runtime().variables().get(i);
      variables.add(new Trace.Variable(name, value.toString(), JsonText.itf(value)));
    }
    variables.sort(Comparator.comparing(Trace.Variable::name));
    return variables;
  }

  private List<Failure> failuresIn(ReachedState state) {
    cursor.load(state.state, state.depth);
    cursor.context.environment().follow(state);
    Objects.requireNonNull(plan.spec().runtime().externals().log).record(true);
    for (Part action : plan.parts(Part.Role.ACTION)) {
      try {
        cursor.context.takeSteps(action.code(), () -> {});
      } catch (EvalError | StackOverflowError e) {
        // The other actions still have their reasons.
      }
    }
    List<Failure> failures = ConjunctProbes.of(cursor.context).take();
    failures.sort(ConjunctProbes.BY_PROGRESS.reversed());
    return failures;
  }

  /** Puts a failure into the words of the spec. */
  static LogResult.Candidate candidate(Failure failure, NoteReasons reasons, ErrorReporter texts) {
    var site = (CodeSite) failure.site();
    List<String> definitions = new ArrayList<>();
    for (CodeSite link = site; link != null; link = link.caller()) {
      if (!link.definition().isEmpty()) {
        definitions.add(0, link.definition());
      }
    }
    return new LogResult.Candidate(
        definitions,
        texts.quote(site.place()),
        site.place(),
        reasons.of(failure.notes(), 0),
        failure.error());
  }
}
