package fathom.tla.serial;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.SerialSearch;
import fathom.model.StateGraph;
import fathom.tla.compile.part.Part;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.external.Externals;
import fathom.tla.external.ReachedState;
import fathom.tla.profile.Profiler;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link QueueSearch} a slice at a time, and puts its end into traces and reasons. */
public final class TlaSerialSearch implements SerialSearch {
  private final ExplorationPlan plan;
  private final Externals externals;
  private final QueueSearch search;
  private final Supplier<TraceBuilder> traces;
  private final Supplier<List<String>> obstacles;
  private Coverage coverage = Coverage.NONE;

  /**
   * Prepares a search.
   *
   * @param obstacles says why the symmetry or the view is not proved
   * @param profiling null unless a profile was asked for
   */
  public TlaSerialSearch(
      ExplorationPlan plan,
      int maxDepth,
      Predicate<Finding> endsSearch,
      long budgetBytes,
      Supplier<TraceBuilder> traces,
      Supplier<List<String>> obstacles,
      Profiler.@Nullable Shared profiling) {
    this.plan = plan;
    this.traces = traces;
    this.obstacles = obstacles;
    externals = plan.spec().runtime().externals();
    search = new QueueSearch(plan, maxDepth, endsSearch, budgetBytes, (state, selected) -> {});
    if (profiling != null) {
      search.profile(profiling);
    }
  }

  @Override
  public Progress advance(long nanos) {
    long startNanos = System.nanoTime();
    boolean goesOn = search.step();
    while (goesOn && System.nanoTime() - startNanos < nanos) {
      goesOn = search.step();
    }
    List<Coverage.ReachedGoal> goals = new ArrayList<>();
    search
        .reachedGoals()
        .forEach((goal, at) -> goals.add(new Coverage.ReachedGoal(goal, at.depth, at.number)));
    coverage =
        coverage
            .plus(search.takeCoverage())
            .plus(new Coverage(List.of(), List.of(), goals, StateGraph.NONE, List.of()));
    return new Progress(
        search.levels(),
        externals.counters.generated,
        externals.counters.queue,
        coverage,
        goesOn ? null : ending());
  }

  private Ending ending() {
    List<Violation> violations = search.violations();
    if (!violations.isEmpty()) {
      tellPostconditions(violations.get(0));
      List<Traced> traced = violations.stream().map(this::traced).toList();
      boolean isExhaustive =
          search.hasKeptGoing() && (!search.hasMerged() || obstacles.get().isEmpty());
      return new Ending(traced, false, isExhaustive, search.ranOutOfMemory(), false, List.of());
    }
    List<Traced> goals = new ArrayList<>();
    search
        .reachedGoals()
        .forEach((goal, state) -> goals.add(traced(Violation.reaching(goal, state))));
    List<String> reasons = new ArrayList<>(search.hasMerged() ? obstacles.get() : List.of());
    boolean isExhausted = search.isExhausted();
    if (!isExhausted) {
      reasons.add(
          String.format(
              Locale.ROOT,
              "The spec ended the search with TLCSet(\"exit\", TRUE), and left %,d of its states unexpanded.",
              externals.counters.queue));
    }
    if (search.isBounded() && externals.traits.isDepthFirst()) {
      reasons.add(
          "A depth-first search may cut a state off at --max-depth that has a shorter path.");
    }
    boolean isWhole = isExhausted && !search.isBounded();
    return new Ending(
        goals, search.isBounded(), false, false, isWhole && search.lacksFairBehaviour(), reasons);
  }

  private Traced traced(Violation found) {
    return new Traced(found.finding(), found.trace(plan, traces.get()));
  }

  /** As in TLC, postconditions may print or save a violation, but do not change the verdict. */
  private void tellPostconditions(Violation violation) {
    List<Part> postconditions = plan.parts(Part.Role.POSTCONDITION);
    ReachedState last = violation.last();
    if (postconditions.isEmpty() || last == null || violation.problem() != null) {
      return;
    }
    externals.counterexample = counterexample(last.states());
    for (Part postcondition : postconditions) {
      try {
        plan.spec().statelessContext().evaluate(postcondition.code());
      } catch (EvalError | StackOverflowError e) {
        // The violation is what the user is told of.
      }
    }
  }

  private Value counterexample(List<ReachedState> path) {
    SpecRuntime runtime = plan.spec().runtime();
    Value[] states = new Value[path.size()];
    Value[] actions = new Value[path.size() - 1];
    for (int i = 0; i < states.length; i++) {
      ReachedState state = path.get(i);
      Value record = state.stateRecord(runtime.names(), runtime.variables());
      states[i] = FunctionValue.tuple(IntValue.of(i + 1), record);
      if (i > 0) {
        Value action = ReachedState.describe(runtime.names(), state.action, state.place);
        actions[i - 1] = FunctionValue.tuple(states[i - 1], action, states[i]);
      }
    }
    return runtime
        .names()
        .record(Map.of("state", FiniteSet.ofSorted(states), "action", FiniteSet.ofSorted(actions)));
  }
}
