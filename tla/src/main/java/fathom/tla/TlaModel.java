package fathom.tla;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Liveness;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.SerialSearch;
import fathom.model.Simulator;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.proof.FoundReductions;
import fathom.tla.analysis.proof.ReductionFinder;
import fathom.tla.analysis.proof.ReductionProofs;
import fathom.tla.compile.Elaborator;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.explain.ErrorArguments;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.external.Externals;
import fathom.tla.external.ReachedState;
import fathom.tla.profile.Profiler;
import fathom.tla.profile.ProfilingExplorer;
import fathom.tla.replay.FirstFinding;
import fathom.tla.replay.LassoReplay;
import fathom.tla.replay.OrderedSearch;
import fathom.tla.replay.PathReplay;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.replay.SavedTraceReplay;
import fathom.tla.replay.StateSpaceListing;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SetSampling;
import fathom.tla.serial.TlaSerialSearch;
import fathom.tla.simulate.SerialSimulator;
import fathom.tla.simulate.TlaSimulator;
import fathom.tla.state.Layout;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.syntax.Spec;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import fathom.tla.value.symmetry.Symmetry;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled spec as a {@link Model}. What only some checks need is built on first use. */
public final class TlaModel implements Model {

  private final Spec spec;
  private final CompiledSpec compiled;
  private final ErrorReporter errors;
  private final boolean memoizes;
  private final Externals externals;
  private final Profiler.@Nullable Shared profiling;
  private @Nullable ExplorationPlan plan;
  private @Nullable TraceBuilder traces;
  private @Nullable ReductionProofs proofs;
  private @Nullable Symmetry group;

  /** Why the config's reductions that this model leaves out are not proved. */
  private final List<String> leftOut;

  /** What is in force in place of the config's reductions; null without {@code --reduce}. */
  private final @Nullable FoundReductions found;

  TlaModel(Spec spec, CompiledSpec compiled, boolean memoizes) {
    this(spec, compiled, memoizes, List.of(), null);
  }

  private TlaModel(
      Spec spec,
      CompiledSpec compiled,
      boolean memoizes,
      List<String> leftOut,
      @Nullable FoundReductions found) {
    this.found = found;
    this.leftOut = leftOut;
    this.spec = spec;
    this.compiled = compiled;
    this.memoizes = memoizes;
    externals = compiled.runtime().externals();
    profiling = spec.config().profiles() ? new Profiler.Shared(spec) : null;
    errors = new ErrorReporter(compiled.program(), spec.texts());
  }

  @Override
  public Description description() {
    return describer().describe(false);
  }

  @Override
  public Description simulationDescription() {
    return describer().describe(true);
  }

  private ModelDescriber describer() {
    String declined = spec.config().reduces() && found == null ? dependenceOnCounts() : null;
    return new ModelDescriber(spec, compiled, errors, leftOut, found, declined);
  }

  /** Liveness switches a symmetry off, since merging symmetric states can hide a fair cycle. */
  private List<Part> symmetries() {
    return liveness().isEmpty() ? compiled.parts(Part.Role.SYMMETRY) : List.of();
  }

  @Override
  public Liveness liveness() {
    return compiled.temporal().liveness();
  }

  @Override
  public synchronized Trace replayLasso(long[] path, int loop, int pattern) {
    try {
      boolean hasUnprovedView = hasView() && !proofs().viewObstacles().isEmpty();
      return new LassoReplay(plan().onWholeStates(), traces(), hasUnprovedView)
          .run(path, liveness().patterns().get(pattern));
    } catch (OutOfMemoryError e) {
      // Under a view, or where steps depend on more than the state, only a replay shows that the
      // search's cycle is one of the spec.

      if (isReduced() || !plan().isPure()) {
        throw e;
      }
      return Trace.outOfMemory();
    }
  }

  @Override
  public boolean isReduced() {
    return (found == null ? !symmetries().isEmpty() : !found.symmetry().isTrivial()) || hasView();
  }

  private boolean hasView() {
    return !compiled.parts(Part.Role.VIEW).isEmpty();
  }

  @Override
  public List<String> proveReductions() {
    return Stream.concat(proofs().symmetryObstacles().stream(), proofs().viewObstacles().stream())
        .toList();
  }

  @Override
  public TlaModel withProvedReductions() {
    CompiledSpec rest = compiled;
    if (!proofs().symmetryObstacles().isEmpty()) {
      rest = rest.without(Part.Role.SYMMETRY);
    }
    if (!proofs().viewObstacles().isEmpty()) {
      rest = rest.without(Part.Role.VIEW);
    }
    return new TlaModel(spec, rest, memoizes, proveReductions(), found);
  }

  /**
   * Says why the spec's verdict may depend on which states are kept, or returns null. Such a spec
   * is written for the reductions that its config declares, so none is added and none is taken
   * away.
   */
  private @Nullable String dependenceOnCounts() {
    if (externals.traits.serialCause() != null) {
      return externals.traits.serialCause();
    } else if (!spec.config().postconditions().isEmpty()) {
      return "the postcondition may read the search's counts";
    }
    List<Part.Role> impure =
        Stream.concat(
                compiled.parts().stream(),
                compiled.temporal().atoms().stream().map(atom -> atom.part()))
            .filter(part -> !part.isPure())
            .map(Part::role)
            .toList();
    boolean isReadElsewhere =
        impure.stream()
            .anyMatch(
                role ->
                    role.bearsOnSearch()
                        && role != Part.Role.VIEW_COMPONENT
                        && role != Part.Role.VIEW);
    return isReadElsewhere && impure.contains(Part.Role.VIEW_COMPONENT)
        ? "the VIEW and the spec both read more than the state, such as its depth"
        : null;
  }

  /** Returns the same model with every reduction that can be proved, and no other. */
  TlaModel withFoundReductions() {
    if (dependenceOnCounts() != null) {
      return this;
    }
    Symmetry declared = Symmetry.NONE;
    try {
      declared = group();
    } catch (SpecException e) {
      // The plan reports this, once the assumptions have been checked.
    }
    FoundReductions all = ReductionFinder.find(spec.config(), declared, this::resolve);
    CompiledSpec rest = all.keepsView() ? compiled : compiled.without(Part.Role.VIEW);
    var reduced = new TlaModel(spec, rest.with(all.form()), memoizes, List.of(), all);
    reduced.group = group;
    return reduced;
  }

  private ResolvedSpec resolve() {
    return Elaborator.resolve(spec, compiled.runtime().names(), !liveness().isEmpty());
  }

  /** Tries to prove the reductions in force. The assumptions must have been checked. */
  synchronized ReductionProofs proofs() {
    if (proofs == null) {
      proofs =
          found != null
              ? ReductionProofs.NO_OBSTACLE
              : ReductionProofs.of(
                  spec.config(),
                  group().generators(),
                  compiled.viewed().size() == spec.variables().size(),
                  this::resolve);
    }
    return proofs;
  }

  @Override
  public void checkAssumptions() {
    assume(compiled.statelessContext());
    plan();
  }

  private synchronized void assume(EvalContext context) {
    externals.hasBegun = false;
    externals.registers.clear();
    require(context, Part.Role.ASSUMPTION, Outcome.ASSUMPTION);
    externals.hasBegun = true;
  }

  /** One worker checks the assumptions, but each needs the registers that they set. */
  private void repeatAssumptions() {
    if (!externals.hasBegun && externals.traits.assumptionsHaveEffects()) {
      EvalContext context = compiled.statelessContext();
      context.environment().mute(true);
      context.environment().setRegistersWhenMuted();
      assume(context);
    }
    externals.hasBegun = true;
  }

  @Override
  public SerialSearch serialSearch(int maxDepth, Predicate<Finding> endsSearch, long budgetBytes) {
    if (!compiled.parts(Part.Role.PROJECTION).isEmpty()) {
      throw new SpecException(
          Outcome.UNSUPPORTED,
          "--graph is not supported where " + externals.traits.serialCause(),
          null);
    }
    return new TlaSerialSearch(
        plan(), maxDepth, endsSearch, budgetBytes, this::traces, this::proveReductions, profiling);
  }

  /** Says why a state, or the step to it, breaks a rule. */
  public List<Trace.Reason> reasons(Finding finding, ReachedState last) {
    return traces().reasons(finding, last);
  }

  @Override
  public void checkPostconditions(long distinct, long generated, int depth) {
    plan();
    if (externals.isSimulation()) {
      externals.behaviour.set(distinct);
      externals.counters.generated = generated;
    } else if (externals.traits.serialCause() == null) {
      externals.counters.distinct = distinct;
      externals.counters.generated = generated;
      externals.counters.diameter = depth;
      externals.counters.initial = -1;
    }
    require(compiled.statelessContext(), Part.Role.POSTCONDITION, Outcome.POSTCONDITION);
  }

  private void require(EvalContext context, Part.Role role, Outcome otherwise) {
    for (Part part : compiled.parts(role)) {
      if (evaluate(context, part, otherwise, value -> value) != BoolValue.TRUE) {
        String message = "the " + otherwise.verdict() + " is false";
        throw new SpecException(otherwise, errors.at(part.place(), message));
      }
    }
  }

  /** As in TLC, an error in an assumption or a postcondition counts as its failure. */
  private <T> T evaluate(
      EvalContext context, Part part, Outcome failure, Function<Value, T> convert) {
    try {
      return convert.apply(context.evaluate(part.code()));
    } catch (EvalError | StackOverflowError e) {
      boolean isRefusal = ErrorReporter.outcome(e, failure) == Outcome.UNSUPPORTED;
      Outcome plain =
          e instanceof EvalError known && known.isInData() ? Outcome.SPEC_ERROR : failure;
      throw new SpecException(
          isRefusal ? Outcome.UNSUPPORTED : plain,
          new ErrorArguments(spec, compiled.runtime()).ofConstant(errors.of(e, part), part));
    }
  }

  @Override
  public Explorer newExplorer(long budgetBytes) {
    return newExplorer(budgetBytes, Set.of());
  }

  @Override
  public Explorer newExplorer(long budgetBytes, Set<String> rules) {
    ExplorationPlan rest = plan().withoutRules(rules);
    return profiling == null
        ? new TlaExplorer(rest, budgetBytes, TlaExplorer.Mode.SEARCH)
        : new ProfilingExplorer(rest, budgetBytes, TlaExplorer.Mode.SEARCH, profiling);
  }

  @Override
  public Simulator simulator(int maxDepth) {
    externals.simulationDepth = maxDepth;
    return externals.traits.serialCause() == null
        ? new TlaSimulator(this::plan, this::traces, maxDepth)
        : new SerialSimulator(this::plan, this::traces, maxDepth);
  }

  @Override
  public synchronized Trace replay(long[] path, Finding finding) {
    try {
      return new PathReplay(plan().onWholeStates(), traces(), false).run(path, finding);
    } catch (OutOfMemoryError e) {
      return Trace.outOfMemory();
    }
  }

  @Nullable FirstFinding first(Set<Finding> findings, int depth, long budgetBytes) {
    PathReplay replay = new PathReplay(plan().onWholeStates(), traces(), true);
    return new OrderedSearch(plan(), replay, findings, budgetBytes).run(depth);
  }

  /** Lists the states down to a depth, at most so many, and returns how many there were. */
  public long list(int maxDepth, long maxStates, StateSpaceListing.Listener listener) {
    return new StateSpaceListing(plan().onWholeStates(), traces(), maxStates, listener)
        .run(maxDepth);
  }

  /** Returns each of the {@link #simulator}'s behaviours in full, by its number. */
  public LongFunction<Trace> behaviours(int maxDepth) {
    return new TlaSimulator(this::plan, this::traces, maxDepth).behaviours();
  }

  ReplayOutcome rerun(List<? extends ReplayOutcome.Saved> saved, @Nullable Integer loop) {
    checkAssumptions();
    return new SavedTraceReplay(plan(), traces(), saved).run(loop);
  }

  /** Built on first use, because explaining a trace compiles the spec a second time. */
  private synchronized TraceBuilder traces() {
    if (traces == null) {
      traces = new TraceBuilder(spec, plan().onWholeStates());
    }
    return traces;
  }

  /** Built on first use, since the initial predicate may rely on the assumptions. */
  public synchronized ExplorationPlan plan() {
    if (plan == null) {
      repeatAssumptions();
      EvalContext context = compiled.statelessContext();
      context.environment().mute(true);
      Symmetry declared = group();
      Symmetry symmetry = found == null ? declared : found.symmetry();
      Layout layout = new Layout(firstState(context), symmetry);
      // Every log ends in a state with no step.
      boolean checksDeadlock = spec.config().checksDeadlock() && externals.log == null;
      boolean checksEverySuccessor =
          externals.traits.serialCause() == null && hasView() && proofs().rulesReadDroppedState();
      plan =
          new ExplorationPlan(
              compiled,
              layout,
              symmetry,
              errors,
              checksDeadlock,
              memoizes,
              checksEverySuccessor,
              null);
    }
    return plan;
  }

  /** Returns the group that the symmetry in force generates. */
  private synchronized Symmetry group() {
    if (group == null) {
      EvalContext context = compiled.statelessContext();
      context.environment().mute(true);
      Function<Value, Symmetry> closure = value -> Symmetry.generatedBy(Values.asSet(value));
      group =
          symmetries().isEmpty()
              ? Symmetry.NONE
              : evaluate(context, symmetries().get(0), Outcome.SPEC_ERROR, closure);
    }
    return group;
  }

  /** Returns the first initial state, or if there is none, a state of scalars. */
  private Value[] firstState(EvalContext context) {
    Value[] state = new Value[spec.variables().size()];
    Arrays.fill(state, BoolValue.FALSE);
    // A simulation draws from a set like this, in which the first state may be out of reach.
    context
        .environment()
        .narrow(
            set -> {
              if (SetSampling.unfiltered(set).hasMoreThan(Integer.MAX_VALUE)) {
                throw new EvalError("the set is too large to list");
              }
              return set;
            });
    try {
      for (Part part : compiled.parts(Part.Role.INITIAL_PREDICATE)) {
        context.initialize(
            part.code(),
            () -> {
              System.arraycopy(context.nextState(), 0, state, 0, state.length);
              throw new EvalError("one state is enough");
            });
      }
      return state;
    } catch (EvalError | StackOverflowError e) {
      // A real error comes again, and is reported, when the search asks for the initial states.
      return state;
    }
  }
}
