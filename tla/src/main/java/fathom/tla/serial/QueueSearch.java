package fathom.tla.serial;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SerialSearch;
import fathom.model.SpecException;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.CoverageCollector;
import fathom.tla.external.Externals;
import fathom.tla.external.LogCursor;
import fathom.tla.external.ReachedState;
import fathom.tla.external.SearchCounters;
import fathom.tla.profile.Profiler;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Searches as a TLC with one worker does, so that registers and counters have its values at each
 * evaluation. A successor is examined while its action is still running, in this order:
 *
 * <ol>
 *   <li>It is counted as generated, and the state and action constraints are evaluated.
 *   <li>If they hold and it is new, it is counted as distinct.
 *   <li>The invariants are checked, unless it was seen before, and then the action properties.
 *   <li>If it is new, it joins the queue.
 * </ol>
 */
public final class QueueSearch {
  private static final long MAX_BUDGET_BYTES = 256L << 20;

  /** Up to so many states that are left at an exit are tested for having no step at all. */
  private static final int MAX_LEFT_STATES = 64;

  private final ExplorationPlan plan;
  private final int maxDepth;
  private final long tableBytes;
  private final BiConsumer<ReachedState, List<LogCursor.Position>> onExpanded;
  private final Externals externals;
  private final SearchCounters counters;
  private final @Nullable LogCursor log;
  private final SerialStepper stepper;
  private final StateCursor producer;
  private final StateCursor checker;
  private final Reduction reduction;
  private final List<Part> actions;
  private final List<Part> goals;
  private final @Nullable SerialGraph graph;
  private final CoverageCollector coverage;

  private final SeenStates seen = new SeenStates();
  private final Deque<ReachedState> queue = new ArrayDeque<>();
  private final List<Long> levels = new ArrayList<>();
  private final Map<String, ReachedState> reachedGoals = new LinkedHashMap<>();

  private final HeapLimit heap = new HeapLimit();

  /** The current state's steps that are allowed. */
  private final List<SerialGraph.Successor> successors = new ArrayList<>();

  private final Violations violations;
  private @Nullable Profiler profiler;
  private boolean hasStarted;
  private boolean hasEnded;
  private boolean isBounded;
  private boolean hasKeptGoing;
  private boolean ranOutOfMemory;

  /**
   * Prepares a search. The assumptions must have been checked.
   *
   * @param maxDepth the depth whose states are checked but not expanded
   * @param onExpanded takes each state that was expanded, with the entries of a log that its steps
   *     select
   */
  public QueueSearch(
      ExplorationPlan plan,
      int maxDepth,
      Predicate<Finding> endsSearch,
      long budgetBytes,
      BiConsumer<ReachedState, List<LogCursor.Position>> onExpanded) {
    violations = new Violations(endsSearch);
    this.plan = plan;
    this.maxDepth = maxDepth;
    this.onExpanded = onExpanded;
    externals = plan.spec().runtime().externals();
    counters = externals.counters;
    log = externals.log;
    long budget = Math.min(budgetBytes, MAX_BUDGET_BYTES);
    tableBytes = budget / 4;
    long share = plan.cacheShare(budget);
    // A cache would hide from the log's cursor what a step reads.
    long stepShare = log == null ? share : 0;
    stepper = new SerialStepper(plan, share, stepShare);
    producer = stepper.producer;
    checker = stepper.checker;
    reduction = Reductions.of(plan, checker);
    actions = plan.parts(Part.Role.ACTION);
    goals = plan.parts(Part.Role.GOAL);
    graph = plan.checksLiveness() ? new SerialGraph(plan, checker, 3 * share) : null;
    coverage = new CoverageCollector(plan, producer, new Reduction.None(producer), 0);
  }

  void profile(Profiler.Shared shared) {
    profiler = new Profiler(shared, plan.spec(), checker);
  }

  /**
   * Finds the initial states or expands one state, and returns whether the search goes on.
   *
   * @throws SpecException if the states do not fit in memory
   */
  public boolean step() {
    if (hasEnded) {
      return false;
    }
    try {
      if (!hasStarted) {
        hasStarted = true;
        stepper.initialStates(this::addInitial);
      } else if (queue.isEmpty() || externals.exits) {
        hasEnded = true;
        if (graph != null) {
          graph.reportViolations(violations);
        }
        hasKeptGoing = queue.isEmpty() && !isBounded;
      } else if (heap.isReached()) {
        runOutOfMemory();
      } else {
        ReachedState state = queue.removeFirst();
        counters.queue--;
        if (state.depth < maxDepth) {
          expand(state);
        } else {
          isBounded = true;
        }
      }
    } catch (Violation.Signal signal) {
      violations.endWith(signal);
      hasEnded = true;
    } catch (OutOfMemoryError e) {
      runOutOfMemory();
    }
    return !hasEnded;
  }

  /** A search that has kept going ends with what it has found. Any other has no answer. */
  private void runOutOfMemory() {
    queue.clear();
    hasEnded = true;
    ranOutOfMemory = true;
    if (violations.all().isEmpty()) {
      String message =
          String.format(
              Locale.ROOT,
              "this search holds its states in memory, which is full after %,d of them",
              counters.distinct);
      String cause = "It runs in TLC's order, since " + externals.traits.serialCause() + ".";
      throw new SpecException(
          Outcome.UNSUPPORTED,
          new Problem(message, null, List.of(cause, SerialSearch.NEEDS_MEMORY)));
    }
  }

  private void addInitial(ReachedState state) {
    counters.generated++;
    counters.initial++;
    coverage.steps[0]++;
    trimTables();
    stepper.check(state);
    if (stepper.constraints.hold(state)) {
      if (!visit(state, 0)) {
        return;
      }
      enqueue(state);
    }
    stepper.invariants.require(state, violations);
    stepper.initialProperties.require(state, violations);
  }

  private void expand(ReachedState state) {
    trimTables();
    stepper.enter(state);
    successors.clear();
    long generatedBefore = counters.generated;
    try {
      for (Part action : actions) {
        takeSteps(state, action);
      }
    } finally {
      recordReads(false);
      List<LogCursor.Position> selected = log == null ? List.of() : log.take();
      state.position = selected.isEmpty() ? null : selected.get(0);
      onExpanded.accept(state, selected);
    }
    if (plan.checksDeadlock() && counters.generated == generatedBefore) {
      var finding = new Finding(Outcome.DEADLOCK, "Deadlock", "", false);
      violations.report(new Violation(finding, state, null, null, null));
    }
    checker.context.environment().follow(state);
    if (graph != null && graph.addEdges(state, stepper.steps, successors)) {
      graph.reportViolations(violations);
    }
  }

  private void takeSteps(ReachedState from, Part action) {
    recordReads(true);
    stepper.takeSteps(
        from,
        action,
        (to, at) -> {
          recordReads(false);
          for (int left = producer.context.weight(); left > 0; left--) {
            examine(from, to, at, producer.context.action());
          }
          if (graph == null) {
            stepper.steps.size = 0;
          }
          recordReads(true);
        });
  }

  private void examine(ReachedState from, ReachedState to, int at, int label) {
    counters.generated++;
    coverage.steps[label]++;
    // A spec may match its log in a constraint, in place of its actions.
    recordReads(log != null && !log.hasPosition());
    boolean isAllowed =
        (stepper.constraints.isEmpty()
                || stepper.inSuccessor(to, at, () -> stepper.constraints.hold(to)))
            && (stepper.actionConstraints.isEmpty() || allowsStep(from, to, at));
    recordReads(false);
    boolean isNew =
        stepper.inSuccessor(
            to,
            at,
            () -> {
              boolean isUnseen = !isAllowed || visit(to, label);
              if (isUnseen) {
                stepper.invariants.require(to, violations);
              }
              return isAllowed && isUnseen;
            });
    if (isAllowed && graph != null) {
      successors.add(new SerialGraph.Successor(at, to.number, to.action));
    }
    if (!stepper.actionProperties.isEmpty()) {
      stepper.onStep(from, at);
      stepper.actionProperties.require(to, violations);
    }
    if (isNew) {
      enqueue(to);
    }
  }

  private boolean allowsStep(ReachedState from, ReachedState to, int at) {
    stepper.onStep(from, at);
    recordReads(true);
    return stepper.actionConstraints.hold(to);
  }

  /** Gives the checker's state its number, and returns whether it is new. */
  private boolean visit(ReachedState state, int label) {
    try {
      reduction.ofState();
    } catch (EvalError | StackOverflowError e) {
      throw SerialRules.error(
          plan, e, plan.parts(Part.Role.VIEW).get(0), state, state.action, true);
    }
    int known = seen.size();
    state.number = seen.add(reduction.high, reduction.low, checker.high);
    if (state.number < known) {
      return false;
    }
    counters.distinct++;
    counters.diameter = Math.max(counters.diameter, state.depth);
    if (state.depth > levels.size()) {
      levels.add(0L);
    }
    levels.set(state.depth - 1, levels.get(state.depth - 1) + 1);
    coverage.countState(label);
    if (profiler != null) {
      profiler.visit();
    }
    if (graph != null) {
      graph.add(state);
    }
    for (Part goal : goals) {
      if (!reachedGoals.containsKey(goal.name()) && stepper.reaches(goal, state)) {
        reachedGoals.put(goal.name(), state);
      }
    }
    return true;
  }

  private void enqueue(ReachedState state) {
    counters.queue++;
    if (externals.traits.isDepthFirst()) {
      queue.addFirst(state);
    } else {
      queue.addLast(state);
    }
  }

  private void recordReads(boolean records) {
    if (log != null) {
      log.record(records);
    }
  }

  private void trimTables() {
    if (producer.table.bytes() > tableBytes) {
      producer.clearTable();
    }
    if (reduction.tableBytes() > tableBytes) {
      reduction.clearTables();
      stepper.clearRules();
      if (graph != null) {
        graph.clear();
      }
    }
  }

  /** Whether the spec's exit has left nothing out: no state in the queue has anything to check. */
  boolean isExhausted() {
    if (queue.isEmpty()) {
      return true;
    } else if (graph != null || plan.checksDeadlock() || queue.size() > MAX_LEFT_STATES) {
      return false;
    }
    return queue.stream().noneMatch(this::mayHaveSteps);
  }

  /** Whether a state has a step or an error, found out with no effect on registers or output. */
  public boolean mayHaveSteps(ReachedState state) {
    boolean[] hasStep = {false};
    producer.context.environment().mute(true);
    producer.context.environment().follow(state);
    producer.load(state.state, state.depth);
    try {
      actions.forEach(action -> producer.context.takeSteps(action.code(), () -> hasStep[0] = true));
      return hasStep[0];
    } catch (EvalError | StackOverflowError e) {
      return true;
    }
  }

  /** Returns the states that have not been expanded. */
  public List<ReachedState> queued() {
    return List.copyOf(queue);
  }

  public List<Violation> violations() {
    return violations.all();
  }

  /** Whether nothing has ended the search before the end of the space. */
  boolean hasKeptGoing() {
    return hasKeptGoing;
  }

  boolean ranOutOfMemory() {
    return ranOutOfMemory;
  }

  /** Whether a symmetry or a view has taken two different states for one. */
  boolean hasMerged() {
    return seen.hasMerged();
  }

  boolean isBounded() {
    return isBounded;
  }

  boolean lacksFairBehaviour() {
    return graph != null && graph.lacksFairBehaviour();
  }

  List<Long> levels() {
    return List.copyOf(levels);
  }

  Map<String, ReachedState> reachedGoals() {
    return reachedGoals;
  }

  /** Returns what was counted since the last call. */
  Coverage takeCoverage() {
    return coverage.take().with(profiler == null ? null : profiler.take());
  }
}
