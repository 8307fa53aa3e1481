package fathom.tla.replay;

import fathom.model.Liveness;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.replay.LabelledSteps.LabelledStep;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.temporal.SmallGraph;
import fathom.tla.temporal.SmallGraph.Edge;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fingerprints of a lasso into a trace. It rebuilds all the steps among those states, and
 * takes a short lasso among them. Then it follows that from its initial state, and evaluates the
 * fairness and the property on it.
 */
public final class LassoReplay {
  /** For so many steps a cycle that only an unproved view closes is taken again and again. */
  private static final int REPEATED_STEPS = 5_000;

  /** How many of the states that the view merges are followed at once. */
  private static final int REPEATED_STATES = 8;

  /** For so many rounds the parts that a normal form leaves out may take to repeat. */
  private static final int CLOSING_ROUNDS = 8;

  private final boolean hasUnprovedView;
  private final ExplorationPlan plan;
  private final TraceBuilder traces;
  private final LabelledSteps model;
  private final Map<Long, TraceState> starts = new LinkedHashMap<>();
  private final Map<Long, List<Edge>> edges = new HashMap<>();

  /** The depth of each state among those of the lasso. */
  private final Map<Long, Integer> depths = new HashMap<>();

  public LassoReplay(ExplorationPlan plan, TraceBuilder traces, boolean hasUnprovedView) {
    this.hasUnprovedView = hasUnprovedView;
    this.plan = plan;
    this.traces = traces;
    model = new LabelledSteps(plan);
  }

  public Trace run(long[] path, Liveness.Pattern pattern) {

    SmallGraph.Lasso found = find(path, pattern);
    if (found == null && plan.parts(Part.Role.ACTION).stream().anyMatch(Part::draws)) {
      model.addStepsOfOneStream();
      found = find(path, pattern);
    }
    ConcreteLasso lasso = found == null ? null : follow(found);
    return confirm(plan, traces, lasso, pattern.property(), !plan.parts(Part.Role.VIEW).isEmpty());
  }

  private SmallGraph.@Nullable Lasso find(long[] path, Liveness.Pattern pattern) {
    List.of(starts, edges, depths).forEach(Map::clear);
    explore(Arrays.stream(path).boxed().collect(Collectors.toSet()));
    return SmallGraph.find(
        List.copyOf(starts.keySet()), state -> edges.getOrDefault(state, List.of()), pattern);
  }

  private void explore(Set<Long> states) {
    Deque<LabelledStep> queue = new ArrayDeque<>();
    for (LabelledStep start : model.initial(states::contains)) {
      if (starts.putIfAbsent(start.fingerprint(), start.to()) == null) {
        depths.put(start.fingerprint(), 1);
        queue.add(start);
      }
    }
    while (!queue.isEmpty()) {
      LabelledStep last = queue.remove();
      int depth = depths.getOrDefault(last.fingerprint(), 1);
      List<Edge> leaving = new ArrayList<>();
      for (LabelledStep step : model.from(last.to().state(), depth, states::contains)) {
        leaving.add(new Edge(last.fingerprint(), step.fingerprint(), step.label()));
        if (depths.putIfAbsent(step.fingerprint(), depth + 1) == null) {
          queue.add(step);
        }
      }
      edges.put(last.fingerprint(), leaving);
    }
  }

  /** Under a view, the states on this path need not be those in which the edges were found. */
  private @Nullable ConcreteLasso follow(SmallGraph.Lasso found) {
    TraceState start = Objects.requireNonNull(starts.get(found.edges().get(0).from()));
    List<LabelledStep> taken = new ArrayList<>();
    TraceState at = start;
    for (Edge edge : found.edges()) {
      List<LabelledStep> choices =
          model.from(at.state(), depths.getOrDefault(edge.from(), 1), to -> to == edge.to());
      if (choices.isEmpty()) {
        return null;
      }
      LabelledStep step =
          choices.stream()
              .filter(choice -> Arrays.equals(choice.label(), edge.label()))
              .findFirst()
              .orElse(choices.get(0));
      taken.add(step);
      at = step.to();
    }
    List<LabelledStep> cycle = taken.subList(found.loop(), taken.size());
    TraceState entry = found.loop() == 0 ? start : taken.get(found.loop() - 1).to();
    // What a step draws follows from the whole state, so another round would draw other values.
    boolean draws = plan.parts(Part.Role.ACTION).stream().anyMatch(Part::draws);
    if (hasUnprovedView && !draws && !canRepeat(cycle, entry)) {
      return null;
    }
    var lasso = new ConcreteLasso(start, taken, found.loop());
    return (plan.searched() == null ? lasso : closed(lasso, entry)).normalized();
  }

  /**
   * Takes a cycle of normal forms again until the whole state repeats too. If it does not soon, as
   * when a dropped history grows, one round stands for the endless behaviour.
   */
  private ConcreteLasso closed(ConcreteLasso lasso, TraceState entry) {
    List<LabelledStep> cycle = lasso.steps().subList(lasso.loop(), lasso.steps().size());
    List<LabelledStep> taken = new ArrayList<>(lasso.steps());
    List<List<Value>> entries = new ArrayList<>(List.of(List.of(entry.state())));
    while (entries.size() <= CLOSING_ROUNDS) {
      List<Value> reached = List.of(taken.get(taken.size() - 1).to().state());
      if (entries.contains(reached)) {
        int loop = lasso.loop() + entries.indexOf(reached) * cycle.size();
        return new ConcreteLasso(lasso.start(), taken, loop);
      }
      entries.add(reached);
      for (LabelledStep like : cycle) {
        Value[] state = taken.get(taken.size() - 1).to().state();
        List<LabelledStep> choices =
            model.from(state, taken.size() + 1, to -> to == like.fingerprint());
        choices.removeIf(step -> !Arrays.equals(step.label(), like.label()));
        if (choices.isEmpty()) {
          return lasso;
        }
        taken.add(choices.get(0));
      }
    }
    return lasso;
  }

  /**
   * Whether a cycle can be taken many times over, with the same labels. It cannot if it uses up
   * something that the view drops, such as a budget of faults.
   */
  private boolean canRepeat(List<LabelledStep> cycle, TraceState entry) {
    List<Value> first = List.of(entry.state());
    LabelledStep last = cycle.get(cycle.size() - 1);
    Set<List<Value>> states = Set.of(List.of(last.to().state()));
    for (int taken = 0; taken < REPEATED_STEPS && !states.contains(first); taken += cycle.size()) {
      for (LabelledStep step : cycle) {
        states = successors(states, depths.getOrDefault(last.fingerprint(), 1), step);
        last = step;
      }
      if (states.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private Set<List<Value>> successors(Set<List<Value>> states, int depth, LabelledStep like) {
    return states.stream()
        .map(
            state -> model.from(state.toArray(Value[]::new), depth, to -> to == like.fingerprint()))
        .flatMap(List::stream)
        .filter(step -> Arrays.equals(step.label(), like.label()))
        .map(step -> List.of(step.to().state()))
        .distinct()
        .limit(REPEATED_STATES)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Checks that a lasso is fair and breaks a property, and returns its trace.
   *
   * @param lasso null if its steps could not be taken again
   */
  public static Trace confirm(
      ExplorationPlan plan,
      TraceBuilder traces,
      @Nullable ConcreteLasso lasso,
      String property,
      boolean usesView) {
    TemporalSpec temporal = plan.spec().temporal();
    List<TemporalSpec.Claim> claims =
        temporal.claims().stream().filter(it -> it.property().equals(property)).toList();
    TemporalSpec.Claim broken =
        lasso != null && lasso.isFair(temporal) ? lasso.firstBroken(claims) : null;
    if (lasso == null || broken == null) {
      throw unconfirmed(plan, claims.get(0), usesView);
    }
    return lasso.toTrace(plan, traces, broken);
  }

  /** Says why a lasso of the search may be none of the spec, or else that Fathom is at fault. */
  private static RuntimeException unconfirmed(
      ExplorationPlan plan, TemporalSpec.Claim claim, boolean usesView) {
    String message = "a cycle seems to violate " + claim.property() + ", but its replay does not";

    String cause;
    if (usesView) {
      cause = "The VIEW merges states that the steps, the fairness or the property tell apart.";
    } else if (!plan.isPure()) {
      cause = "The steps or the property depend on more than the state, as on TLCGet(\"level\").";
    } else {
      return new IllegalStateException(message);
    }
    return new SpecException(
        Outcome.UNSUPPORTED, new Problem(message, claim.place(), List.of(cause)));
  }
}
