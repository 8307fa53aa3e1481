package fathom.tla.runtime;

import fathom.tla.normal.NormalForm;
import fathom.tla.normal.StepNormalizer;
import fathom.tla.state.ExceptUpdate;
import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.Query;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.Functions;
import fathom.tla.value.LazyFunction;
import fathom.tla.value.Names;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.symmetry.Symmetry;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's evaluation: the states that variables refer to, and the next state as an action
 * builds it. Compiled code passes it to every method.
 */
public final class EvalContext {
  /** Takes the arguments of {@code TLCDefer}, in a simulation that runs them later. */
  public @Nullable List<Evaluable> deferred;

  /** Marks a variable as unchanged, which needs no read of its current value. */
  public static final Object SAME = new Object();

  private final SpecRuntime runtime;
  private final Constants shared;
  private final StateView state;
  private final Forks forks;
  private final Query depthQuery;

  /** The {@link QueryCache}, if any. It is untyped because that runs code in this context. */
  @Nullable Object queries;

  Frame frame;

  /** See {@link Laziness}. */
  boolean keepsFunctionsLazy;

  /**
   * Belongs to {@link ExplanationNotes}. It is untyped so that the search does not depend on that.
   */
  @Nullable Object notes;

  private final Frame building;
  private final Frame checking;
  private final int variables;
  private final @Nullable Value[] constants;
  private final EvalEnvironment environment;

  final Trail trail = new Trail();
  private final PendingAssignments pending = new PendingAssignments();

  /** The states in the middle of compositions since the last step, which TLC also counts. */
  int intermediateStates;

  private int action;
  private final UnchangedClashes clashes;

  private Runnable onStep = () -> {};
  private @Nullable StepNormalizer normalizer;

  /** Compiled code without arguments: an expression, an action or an initial predicate. */
  public interface Evaluable {
    Value run(EvalContext context);
  }

  /**
   * A constant expression, evaluated when it is first needed.
   *
   * @param salt seeds its random choices alike in every process
   */
  public record Constant(Evaluable code, long salt) {}

  /** A spec's constant expressions, with the values so far that all threads may share. */
  public record Constants(List<Constant> code, AtomicReferenceArray<Value> values) {}

  public EvalContext(SpecRuntime runtime, Constants shared, StateView state) {
    this(runtime, shared, state, null);
  }

  private EvalContext(
      SpecRuntime runtime,
      Constants shared,
      StateView state,
      @Nullable Value @Nullable [] current) {
    this.runtime = runtime;
    this.shared = shared;
    this.state = state;
    variables = runtime.variables().size();
    constants = new Value[shared.code().size()];
    environment = new EvalEnvironment(runtime);
    clashes = new UnchangedClashes(variables);
    building = new Frame(new Object[runtime.nextSize()], current, false, false);
    checking = new Frame(building.next, null, true, false);
    frame = building;
    forks = new Forks(state.reads, pending);
    depthQuery = environment.depthQuery(state.vectors);
  }

  /** Makes a context for expressions that read no current state. */
  public static EvalContext stateless(SpecRuntime runtime, Constants shared) {
    Value[] anyState = new Value[runtime.variables().size()];
    Arrays.fill(anyState, BoolValue.FALSE);
    StateView unused = new StateView(new Layout(anyState, Symmetry.NONE), new SlotTable());
    return new EvalContext(runtime, shared, unused, new Value[anyState.length]);
  }

  /** Has each successor and initial state put into a normal form, and returns this context. */
  public EvalContext normalizing(@Nullable NormalForm form) {
    normalizer =
        form == null ? null : new StepNormalizer(form, state, building.next, pending::holds);
    return this;
  }

  public StateView view() {
    return state;
  }

  public PendingAssignments pending() {
    return pending;
  }

  public @Nullable StepNormalizer normalizer() {
    return normalizer;
  }

  public Forks forks() {
    return forks;
  }

  /**
   * Whether primed variables are those that an action is assigning, outside any {@code ENABLED}.
   */
  boolean isBuilding() {
    return frame.next == building.next && !frame.isStepGiven && frame.current == null;
  }

  public Names names() {
    return runtime.names();
  }

  public EvalEnvironment environment() {
    return environment;
  }

  public UnchangedClashes clashes() {
    return clashes;
  }

  /** Evaluates an expression in the current state. */
  public Value evaluate(Evaluable expression) {
    return run(expression, building);
  }

  /** Evaluates an expression on the step from the view's current state to its second state. */
  public Value evaluateOnStep(Evaluable expression) {
    return run(expression, checking);
  }

  /** Runs an action. The listener gets each next state through {@link #writeChanges}. */
  public void takeSteps(Evaluable action, Runnable listener) {
    onStep = listener;
    run(action, building);
    pending.undo(0);
  }

  /** Runs an initial predicate. The listener gets each state through {@link #nextState}. */
  public void initialize(Evaluable predicate, Runnable listener) {
    onStep = listener;
    run(predicate, building.primed());
  }

  private Value run(Evaluable code, Frame start) {
    pending.clear();
    if (frame.next == building.next) {
      undo(0);
    } else {
      // An error left an ENABLED half done.
      Arrays.fill(building.next, null);
      trail.clear();
    }
    frame = start;
    intermediateStates = 0;
    environment.restart();
    return code.run(this);
  }

  /** Returns how many times TLC would generate the current successor. */
  public int weight() {
    return trail.weight + intermediateStates;
  }

  /** Returns the number of the action that made the successor. */
  public int action() {
    return action;
  }

  /** Appends the ids of the slots in which the successor may differ from the current one. */
  public void writeChanges(IntList changes) {
    @Nullable Object[] next = building.next;
    for (int variable = 0; variable < variables; variable++) {
      if (next[variable] != SAME && (normalizer == null || !normalizer.writes(variable))) {
        ExceptUpdate.write(state, variable, next[variable], changes);
      }
    }
    if (normalizer != null) {
      normalizer.write(changes);
    }
  }

  /** Does the same without the normal form. Neither includes a pending assignment. */
  public void writeUnnormalized(IntList changes) {
    for (int variable = 0; variable < variables; variable++) {
      ExceptUpdate.write(state, variable, building.next[variable], changes);
    }
  }

  /** Does that for one variable, and evaluates its assignment if that is pending. */
  void writeChanges(int variable, IntList changes) {
    ExceptUpdate.write(state, variable, assignedTo(variable), changes);
  }

  /** Returns the values of the successor. */
  public Value[] nextState() {
    Value[] values = new Value[variables];
    Arrays.setAll(values, variable -> next(variable).explicit());
    return normalizer == null ? values : normalizer.form().of(values);
  }

  // Compiled code calls the rest.

  /** Comes before each impure operator, and aborts a run that the memo is recording. */
  public void beforeEffect() {
    if (state.reads.isRecording()) {
      throw new SideEffectSignal();
    }
  }

  /** Returns the elements of a set that an initial predicate is to try. */
  public SetValue candidates(SetValue set) {
    return environment.narrowed(set);
  }

  public Value constant(int index) {
    Value value = constants[index];
    if (value != null) {
      return value;
    }
    return keepsFunctionsLazy ? defineIfTotal(index) : define(index);
  }

  /**
   * Evaluates a constant while functions are lazy. Only a value with its functions tabulated may be
   * cached, so if tabulating fails, this returns an uncached one.
   */
  private Value defineIfTotal(int index) {
    Frame outer = frame;
    int mark = mark();
    keepsFunctionsLazy = false;
    try {
      return define(index);
    } catch (EvalError e) {
      recover(outer, mark);
    } finally {
      keepsFunctionsLazy = true;
    }
    return compute(index);
  }

  private Value compute(int index) {
    Constant constant = shared.code().get(index);
    return environment.asConstant(constant.salt(), () -> constant.code().run(this));
  }

  private Value define(int index) {
    Value value = shared.values().get(index);
    if (value == null) {
      value = compute(index);
      if (value.isPlainData()) {
        shared.values().set(index, value);
      }
    }
    constants[index] = value;
    return value;
  }

  public Value variable(int variable) {
    if (frame.isPlain) {
      return state.variable(variable, false);
    }
    return frame.isPrimed ? next(variable) : current(variable);
  }

  /** Returns {@code variable[key]}. */
  public Value part(int variable, Value key) {
    if (frame.isPlain) {
      return state.part(variable, key, false);
    }
    return frame.isPrimed ? nextPart(variable, key) : Functions.apply(current(variable), key);
  }

  private Value current(int variable) {
    if (frame.current == null) {
      return state.variable(variable, false);
    }
    Value value = frame.current[variable];
    if (value == null) {
      throw new EvalError(
          "the variable " + runtime.variables().get(variable) + " has no value here");
    }
    return value;
  }

  /** Returns {@code variable'}. */
  public Value next(int variable) {
    frame.requireGiven(variable);
    return frame.isStepGiven
        ? state.variable(variable, true)
        : resolve(variable, assignedTo(variable));
  }

  /** Returns {@code variable'[key]}. */
  public Value nextPart(int variable, Value key) {
    if (frame.isStepGiven) {
      frame.requireGiven(variable);
      return state.part(variable, key, true);
    }
    Object value = assignedTo(variable);
    if (value instanceof ExceptUpdate update) {
      return update.part(key);
    }
    return value == SAME && frame.current == null
        ? state.part(variable, key, false)
        : Functions.apply(resolve(variable, value), key);
  }

  private @Nullable Object assignedTo(int variable) {
    if (frame.next[variable] instanceof PendingAssignments.Assignment deferred) {
      deferred.evaluate();
    }
    return frame.next[variable];
  }

  private Value resolve(int variable, @Nullable Object value) {
    if (value instanceof Value whole) {
      return whole;
    }
    if (value instanceof ExceptUpdate update) {
      return update.value();
    }
    if (value == null) {
      throw unassigned(variable);
    }
    return current(variable);
  }

  private EvalError unassigned(int variable) {
    String name = variable < variables ? name(variable) : "a primed variable";
    return new EvalError(name + " is used before it has been given a value");
  }

  private String name(int variable) {
    return runtime.variables().get(variable) + (frame == building.primed() ? "" : "'");
  }

  public boolean isUnchanged(int variable) {
    frame.requireGiven(variable);
    Boolean known = frame.isStepGiven ? state.isUnchanged(variable) : null;
    return known != null ? known : ValueOrder.equal(current(variable), next(variable));
  }

  /**
   * Returns {@code TLCGet("level")}. An initial predicate is at level 0, and evaluated as if
   * primed.
   */
  public int level() {
    int depth = state.reads.ask(depthQuery) - 1;
    return depth > 0 && frame.isPrimed ? depth + 1 : depth;
  }

  public boolean isPrimed() {
    return frame.isPrimed;
  }

  public ExceptUpdate startExcept(int variable) {
    return new ExceptUpdate(state, variable, frame.current == null ? null : current(variable));
  }

  /** Does {@code variable' = value}: an assignment the first time, and after that a test. */
  public boolean assign(int variable, Object value) {
    if (frame.next[variable] != null) {
      return ValueOrder.equal(next(variable), resolve(variable, value))
          || (frame.next[variable] == SAME && clash(variable));
    }
    frame.next[variable] = value instanceof LazyFunction lazy ? lazy.explicit() : value;
    trail.assign(variable);
    return true;
  }

  public boolean mayDefer() {
    return pending.isAllowed();
  }

  /** A variable that decides a normal form must be known when the step is recorded. */
  boolean canDefer(int variable) {
    return frame == building
        && !keepsFunctionsLazy
        && !isAssigned(variable)
        && (normalizer == null || !normalizer.selectsBy(variable));
  }

  /** Does {@code UNCHANGED} for some variables. */
  public boolean keep(int[] kept) {
    @Nullable Object[] next = frame.next;

    for (int variable : kept) {
      if (next[variable] == null) {
        next[variable] = SAME;
        trail.assign(variable);
      } else if (assignedTo(variable) != SAME && !isUnchanged(variable)) {
        return clash(variable);
      }
    }
    return true;
  }

  private boolean clash(int variable) {
    if (frame == building) {
      clashes.note(action, variable);
    }
    return false;
  }

  /** Says which action the steps from here on belong to, and returns true. */
  public boolean label(int number) {
    action = number;
    return true;
  }

  public boolean isAssigned(int variable) {
    return frame.next[variable] != null;
  }

  public boolean isComplete() {
    return trail.assigned == variables;
  }

  /** Records in how many ways a guard holds, each of which TLC counts as a step. */
  public boolean passGuard(int ways) {
    if (ways > 1) {
      trail.multiplyWeight(ways);
    }
    return ways > 0;
  }

  public int mark() {
    return trail.mark();
  }

  /** Undoes all assignments and weights since a mark, and returns true. */
  public boolean undo(int mark) {
    if (!pending.isEmpty()) {
      pending.undo(mark);
    }
    trail.undo(mark, frame.next);
    return true;
  }

  /**
   * Goes back to where an expression began whose error was caught. It can have assigned variables
   * only in the frames of its own {@code ENABLED}s, which are dropped.
   */
  void recover(Frame outer, int mark) {
    trail.undo(mark, null);
    frame = outer;
  }

  /**
   * Passes the successor to the listener, and returns false so that the action finds others too.
   */
  public boolean emit() {
    if (!isComplete()) {
      String missing =
          IntStream.range(0, variables)
              .filter(variable -> !isAssigned(variable))
              .mapToObj(this::name)
              .collect(Collectors.joining(", "));
      throw new EvalError("no value is given to " + missing);
    }
    forks.takeAll();
    onStep.run();
    intermediateStates = 0;
    return false;
  }

  public Frame enterPrime() {
    Frame outer = frame;
    frame = outer.primed();
    return outer;
  }

  public Value leavePrime(Frame outer, Value value) {
    frame = outer;
    return value;
  }

  public Frame enterEnabled() {
    Frame outer = frame;
    @Nullable Value[] current = outer.current;
    if (outer.isPrimed) {
      current = new Value[variables];
      for (int variable = 0; variable < variables; variable++) {
        current[variable] = outer.isStepGiven || isAssigned(variable) ? next(variable) : null;
      }
    }
    frame = new Frame(new Object[outer.next.length], current, false, false);
    return outer;
  }

  public boolean leaveEnabled(Frame outer, int mark, boolean enabled) {
    undo(mark);
    frame = outer;
    return enabled;
  }
}
