package fathom.tla.explore;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.explain.DisabledActions;
import fathom.tla.explain.MoveListener;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.explain.TraceExplainer;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.runtime.EvalContext;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A spec that is stepped through by one thread. It shows whole states, with no alias, view or
 * symmetry. Where a {@link Visit} may be null, null stands for the time before the initial states.
 */
public final class SteppedSpec {
  /** The most steps that are listed for one action. */
  public static final int MAX_STEPS = 100;

  private final Sources sources;
  private final Spec spec;
  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final TraceBuilder traces;
  private final TraceExplainer explainer;
  private final Predicate<Part> mayRun;
  private final Map<String, StateExpression> expressions = new HashMap<>();
  private @Nullable DisabledActions disabled;

  /**
   * The steps from a state.
   *
   * @param cutShort the actions that may have more
   * @param errors of the actions that cannot be evaluated
   */
  public record Successors(List<Visit> visits, Set<String> cutShort, Set<Problem> errors) {}

  /**
   * Compiles a spec, and checks its assumptions.
   *
   * @param mayRun is asked before an action or a rule is run, and may have it left out
   * @throws SpecException if the spec has an error, or nothing to step through
   */
  public SteppedSpec(Sources sources, Spec spec, long seed, Predicate<Part> mayRun) {
    this.sources = sources;
    this.spec = spec;
    this.mayRun = mayRun;
    CompiledSpec compiled = Compiler.sampling(spec, seed, line -> {});
    if (compiled.parts(Part.Role.INITIAL_PREDICATE).isEmpty()) {
      throw new SpecException(
          Outcome.CONFIG_ERROR, "the config names no SPECIFICATION, and no INIT and NEXT", null);
    }
    TlaModel model = TlaModels.of(spec, compiled.without(Part.Role.VIEW));
    model.checkAssumptions();
    plan = model.plan();
    cursor = StateCursor.muted(plan);
    traces = new TraceBuilder(spec, plan);
    TraceExplainer known = traces.explainer();
    if (known == null) {
      throw new SpecException(Outcome.UNSUPPORTED, "this spec's steps cannot be explained", null);
    }
    explainer = known;
  }

  /** Lists the steps from a state, each once, in the order of the spec. */
  public Successors successors(@Nullable Visit from) {
    var all = new Successors(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
    Set<List<Object>> seen = new HashSet<>();
    Map<String, Integer> counts = new HashMap<>();
    MoveListener listener =
        (action, move, state) -> {
          if (!seen.add(List.of(move.call(), move.choices(), List.of(state)))) {
            return;
          }
          int count = counts.merge(move.name(), 1, Integer::sum);
          if (count <= MAX_STEPS) {
            all.visits().add(visit(from, new TraceState(action, state), move));
          } else if (!all.cutShort().add(move.name()) && count > 100 * MAX_STEPS) {
            // The part may still have steps of other actions, so it is not left at once.
            all.cutShort().add(action);
            throw new CancellationException();
          }
        };
    for (Part part : partsAfter(from)) {
      if (!mayRun.test(part)) {
        all.cutShort().add(part.name());
      } else if (!run(part, from, listener)) {
        all.errors().addAll(errorsOf(part, from));
      }
    }
    return all;
  }

  private List<Part> partsAfter(@Nullable Visit from) {
    return from == null ? plan.parts(Part.Role.INITIAL_PREDICATE) : explainer.actions();
  }

  /** Runs a part until it ends or the listener cancels it. Returns false after an error. */
  private boolean run(Part part, @Nullable Visit from, MoveListener listener) {
    try {
      if (from == null) {
        EvalContext context = stateless();
        Trace.Move start = explainer.start();
        context.initialize(
            part.code(), () -> listener.move(part.name(), start, context.nextState()));
      } else {
        explainer.forEachMove(part, from.state, from.depth, listener);
      }
      return true;
    } catch (CancellationException e) {
      return true;
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  private EvalContext stateless() {
    EvalContext context = plan.spec().statelessContext();
    context.environment().mute(true);
    return context;
  }

  /** Brings an action's error about in the search's own code, whose places are exact. */
  private List<Problem> errorsOf(Part failed, @Nullable Visit from) {
    for (Part part : plan.parts(failed.role())) {
      try {
        if (from == null) {
          stateless().initialize(part.code(), () -> {});
        } else if (part.name().equals(failed.name())) {
          cursor.load(from.state, from.depth);
          cursor.context.takeSteps(part.code(), () -> {});
        }
      } catch (EvalError | StackOverflowError e) {
        var finding = new Finding(Outcome.SPEC_ERROR, "", part.name(), false);
        Value[] state = from == null ? null : from.state;
        int depth = from == null ? 0 : from.depth;
        return List.of(
            traces.withArguments(plan.errors().of(e, part), finding, null, state, depth));
      }
    }
    return List.of(plan.errors().at(failed.place(), failed.name() + " cannot be evaluated"));
  }

  private Visit visit(@Nullable Visit from, TraceState to, Trace.Move move) {
    return new Visit(from, to.state(), traces.step(from == null ? null : from.state, to, move));
  }

  /**
   * Takes a saved step, or returns null if it is not possible.
   *
   * @param choices null if they were not saved
   */
  public @Nullable Visit follow(
      @Nullable Visit from, ReplayOutcome.Saved saved, @Nullable List<Trace.Term> choices) {
    var finder = new StepFinder(traces, saved, choices, from == null);
    String name = saved.call().split("\\(", 2)[0];
    // An action that is left out in a later state may have been taken in this one.
    List<Part> parts = new ArrayList<>(partsAfter(from));
    parts.sort(Comparator.comparing(part -> !part.name().equals(name)));
    for (Part part : parts) {
      if (!finder.isDone() && (mayRun.test(part) || part.name().equals(name))) {
        run(part, from, finder);
      }
    }
    return finder.state == null
        ? null
        : visit(from, finder.state, Objects.requireNonNull(finder.move));
  }

  public RuleCheck check(Visit visit) {
    return RuleCheck.of(visit, plan, cursor, mayRun);
  }

  /** Says why a state, or the step to it, breaks a rule. */
  public List<Trace.Reason> reasons(Finding broken, Visit visit) {
    Value[] before = (visit.before == null ? visit : visit.before).state;
    return explainer.reasons(broken, before, visit.state, visit.depth, visit.step().changes());
  }

  /** Says which conjunct stops each action that is disabled in a state. */
  public List<DisabledActions.Action> disabled(Visit visit) {
    if (disabled == null) {
      disabled = new DisabledActions(spec, plan);
    }
    DisabledActions probes = disabled;
    Successors steps = successors(visit);
    List<Trace.Move> enabled =
        steps.visits().stream().map(it -> Objects.requireNonNull(it.step().move())).toList();
    return probes.in(visit.state, visit.depth, enabled, steps.cutShort(), mayRun);
  }

  /**
   * Compiles an expression, unless that has been done.
   *
   * @throws SpecException if it has an error
   */
  public void prepare(String expression) {
    expression(expression);
  }

  private StateExpression expression(String text) {
    return expressions.computeIfAbsent(text, unused -> new StateExpression(text, sources, plan));
  }

  /**
   * Returns the text of an expression's value in a state.
   *
   * @throws SpecException if it has none
   */
  public String evaluate(String expression, Visit visit) {
    return expression(expression).in(visit);
  }

  /**
   * Looks for a shortest way to a state that satisfies a goal.
   *
   * @return null if the start satisfies it
   * @throws SpecException if the goal has no truth value in a state that the search meets
   */
  public GoalSearch.@Nullable Answer search(String goal, Visit start, Duration time) {
    if (satisfies(goal, start)) {
      return null;
    }
    GoalSearch.Answer answer =
        new GoalSearch(expression(goal), start, time).run(start.depth, way -> retrace(start, way));
    List<Visit> way = answer.way();
    if (!way.isEmpty() && !satisfies(goal, way.get(way.size() - 1))) {
      throw new SpecException(Outcome.UNSUPPORTED, "the goal's value changes in one state", null);
    }
    return answer;
  }

  /** Whether a search may leave steps out because of a constraint. */
  public boolean hasConstraints() {
    return !plan.parts(Part.Role.CONSTRAINT).isEmpty()
        || !plan.parts(Part.Role.ACTION_CONSTRAINT).isEmpty();
  }

  /** Whether an action may draw at random, so that only some of its steps are found. */
  public boolean draws() {
    return plan.parts(Part.Role.ACTION).stream().anyMatch(Part::draws);
  }

  private boolean satisfies(String goal, Visit visit) {
    String value = evaluate(goal, visit);
    if (!value.equals("TRUE") && !value.equals("FALSE")) {
      throw new SpecException(Outcome.SPEC_ERROR, "a goal must be TRUE or FALSE", null);
    }
    return value.equals("TRUE");
  }

  private List<Visit> retrace(Visit start, List<Long> fingerprints) {
    List<Visit> way = new ArrayList<>();
    for (long wanted : fingerprints) {
      int length = way.size();
      Visit from = length == 0 ? start : way.get(length - 1);
      MoveListener listener =
          (action, move, state) -> {
            cursor.clearTable();
            cursor.load(state, from.depth + 1);
            if (cursor.high == wanted) {
              way.add(visit(from, new TraceState(action, state), move));
              throw new CancellationException();
            }
          };
      for (Part part : explainer.actions()) {
        if (way.size() == length) {
          run(part, from, listener);
        }
      }
      if (way.size() == length) {
        throw new SpecException(
            Outcome.UNSUPPORTED, "the way that was found cannot be taken a second time", null);
      }
    }
    return way;
  }
}
