package fathom.tla.analysis.flow;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.DepthBounds;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.flow.FlowGraph.Reader;
import fathom.tla.analysis.flow.FlowGraph.Reading;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Control;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Types;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The passes over one spec. The types are inductive: any step from any state of them, reachable or
 * not, ends in a state of them. So all that is found also holds of a state in which some parts are
 * replaced by other values of their types. Each pass may throw {@code AnalysisLimit}.
 */
public final class FlowAnalysis {
  /** A name is tried value by value only if it has at most so many. */
  private static final int MAX_SPLIT = 16;

  private final Interpreter.Shared shared;
  private final ResolvedSpec spec;
  private final Observations observations = new Observations();
  private final Shape[] types;
  private @Nullable Cells cells;
  private @Nullable Interpreter ofState;
  private @Nullable Interpreter ofConstants;

  /** Null until the types are asked for. */
  private @Nullable Boolean hasTypes;

  public FlowAnalysis(ResolvedSpec spec, Effort effort) {
    this.spec = spec;
    shared = new Interpreter.Shared(spec, new FreeNames(spec.subroutines()), effort);
    shared.stepsLeft = effort.steps;
    types = new Shape[spec.variables().size()];
    Arrays.fill(types, Shape.NONE);
  }

  private void requireTypes() {
    if (hasTypes == null) {
      hasTypes = false;
      inferInitialTypes();
      inferTypes();
      hasTypes = true;
    } else if (!hasTypes) {
      throw new AnalysisLimit();
    }
  }

  private void inferInitialTypes() {
    var initial = new Interpreter(shared, types, observations);
    do {
      initial.hasNewTypes = false;
      initial.invocations.forget();
      Environment environment = Environment.of(Stage.INITIAL);
      for (Node conjunct : spec.initial()) {
        environment = environment.having(initial.actions.of(conjunct, environment).assigned());
      }
    } while (initial.hasNewTypes);
  }

  private void inferTypes() {
    cells = null;
    ofState = null;
    var pass = new Interpreter(shared, types, observations);
    do {
      pass.hasNewTypes = false;
      pass.invocations.forget();
      observations.forgetFailures();
      // What is forgotten of a constant is seen again only if that is evaluated again.
      shared.constants.values().removeIf(constant -> constant.failure().isPossible());
      for (Node action : spec.steps()) {
        pass.actions.of(action, Environment.of(Stage.ACTION));
      }
      // A rule assigns only inside an ENABLED, so it can wait until the steps add nothing.
      for (Node test : pass.hasNewTypes ? List.<Node>of() : spec.tests()) {
        pass.stepFormulas.readsOf(test, Environment.of(Stage.RULE));
      }
      // The proof of a declared symmetry asks what the view's operators are applied to.
      if (!pass.hasNewTypes && spec.view() != null && shared.effort == Effort.PROOF) {
        pass.attempt(spec.view(), Environment.of(Stage.RULE));
      }
    } while (pass.hasNewTypes);
  }

  /** Widens the types until some permutations map each onto itself. */
  public void closeUnder(List<UnaryOperator<Value>> permutations) {
    requireTypes();
    for (boolean isClosed = false; !isClosed; ) {
      isClosed = true;
      for (int variable = 0; variable < types.length; variable++) {
        for (UnaryOperator<Value> permutation : permutations) {
          Shape type =
              Types.including(types[variable], Types.permuted(types[variable], permutation));
          isClosed &= type == types[variable];
          types[variable] = type;
        }
      }
      if (!isClosed) {
        inferTypes();
      }
    }
  }

  /** Widens the types so that some cells can hold a value. Earlier cells are then out of date. */
  public void allow(List<Cell> places, Value value) {
    Shape[] before = types.clone();
    for (Cell cell : places) {
      Shape with = cell.replacedIn(before[cell.variable], Shape.of(value));
      types[cell.variable] = Types.including(types[cell.variable], with);
    }
    shared.stepsLeft = shared.effort.steps;
    inferTypes();
  }

  public ResolvedSpec spec() {
    return spec;
  }

  public FreeNames freeNames() {
    return shared.freeNames;
  }

  public Observations observations() {
    requireTypes();
    return observations;
  }

  public Cells cells() {
    requireTypes();
    if (cells == null) {
      cells = new Cells(types);
    }
    return cells;
  }

  /**
   * Returns the value of a constant node, or null if it cannot be worked out without the compiler.
   */
  public @Nullable Value valueOf(Node constant) {
    if (ofConstants == null) {
      ofConstants = new Interpreter(shared, types.clone(), observations);
    }
    try {
      Evaluated found = ofConstants.attempt(constant, Environment.of(Stage.RULE));
      return found.failure().isPossible() ? null : found.value().constant;
    } catch (AnalysisLimit e) {
      ofConstants = null;
      return null;
    }
  }

  /** Returns the shape of an expression of the current state. */
  public Shape shapeOf(Node expression) {
    return ofState().attempt(expression, Environment.of(Stage.RULE)).value();
  }

  /** Whether an expression of the current state may have no value in some state of the types. */
  public boolean mayFail(Node expression) {
    return ofState().attempt(expression, Environment.of(Stage.RULE)).failure().isPossible();
  }

  /**
   * Returns an expression's shape in the states in which a single cell has a value of some shape.
   */
  public Shape shapeOf(Node expression, Cell cell, Shape value) {
    Interpreter pass = ofState();
    Shape variable = cell.replacedIn(pass.current[cell.variable], value);
    return pass.with(cell.variable, variable, cells())
        .attempt(expression, Environment.of(Stage.RULE))
        .value();
  }

  private Interpreter ofState() {
    if (ofState == null) {
      ofState = pass(List.of(), null);
    }
    return ofState;
  }

  private Interpreter pass(List<Control> controls, Interpreter.@Nullable Splitting splitting) {
    Shape[] current = new Shape[types.length];
    Shape[] next = new Shape[types.length];
    for (Cell variable : cells().variables()) {
      current[variable.variable] = Cells.valueOf(variable, false, controls);
      next[variable.variable] = Cells.valueOf(variable, true, controls);
    }
    return new Interpreter(shared, cells(), current, next, splitting);
  }

  /** Follows the flow, and takes all the elements of a quantifier's set at once. */
  public FlowGraph flow() {
    requireTypes();
    shared.stepsLeft = shared.effort.steps;
    return flow(pass(List.of(), null), List.of());
  }

  /**
   * Follows the flow for each process by itself, and under each value of some controls.
   *
   * @param isRead the cells that are needed exactly in any case, so that it costs nothing to branch
   *     on their values
   */
  public FlowGraph flowByProcess(List<Control> controls, IntPredicate isRead) {
    Interpreter.Splitting splitting =
        value ->
            value.isListedScalar()
                && value.scalars.options.length > 0
                && value.scalars.options.length <= MAX_SPLIT
                && cells().areKeys(value.scalars.options)
                && value.own.uses().stream().allMatch(use -> isRead.test(use.cell()));
    shared.stepsLeft = shared.effort.stepsByProcess;
    try {
      return flow(pass(controls, splitting), controls);
    } finally {
      shared.stepsLeft = shared.effort.steps;
    }
  }

  private FlowGraph flow(Interpreter pass, List<Control> controls) {
    List<Reading> readings = new ArrayList<>();
    List<Transition> transitions = new ArrayList<>();
    for (Node action : spec.steps()) {
      ActionEffects steps =
          pass.actions.of(action, Environment.of(Stage.ACTION)).inAnyOrder(cells());
      transitions.addAll(steps.transitions());
      // A next value that is still unresolved has not been assigned, which fails in any case.
      Dependencies failure = steps.failure().decider().ofState(false);
      readings.add(new Reading(Reader.ACTION, steps.reads().ofState(false), failure));
    }
    Condition isLegal = Condition.ALWAYS;
    for (Node rule : spec.rules()) {
      readings.add(read(pass, Reader.RULE, rule));
      if (!controls.isEmpty() && shared.freeNames.of(rule).traits() == FreeNames.STATE) {
        Shape truth = pass.connectives.attemptTest(rule, Environment.of(Stage.RULE)).value();
        isLegal = isLegal.and(Connectives.when(truth, true));
      }
    }
    for (Node goal : spec.goals()) {
      readings.add(read(pass, Reader.RULE, goal));
    }
    for (Node constraint : relevant(spec.constraints())) {
      readings.add(read(pass, Reader.CONSTRAINT, constraint));
    }
    for (Node constraint : relevant(spec.actionConstraints())) {
      readings.add(read(pass, Reader.ACTION_CONSTRAINT, constraint));
    }
    for (Node condition : spec.conditions()) {
      readings.add(read(pass, Reader.TEMPORAL, condition));
    }
    readings.add(new Reading(Reader.ACTION, pass.trusted, Dependencies.NONE));
    return new FlowGraph(cells(), controls, readings, transitions, isLegal);
  }

  /** Under liveness a bound on the depth matters, since merging can close a path that it cuts. */
  private List<Node> relevant(List<Node> constraints) {
    return spec.checksLiveness() ? constraints : DepthBounds.without(constraints, shared.freeNames);
  }

  private static Reading read(Interpreter pass, Reader reader, Node formula) {
    pass.swapFailure(Failure.NONE);
    Dependencies reads = pass.stepFormulas.readsOf(formula, Environment.of(Stage.RULE));
    Dependencies failure = pass.swapFailure(Failure.NONE).decider();
    return new Reading(reader, reads.firstAt(formula.place()), failure.firstAt(formula.place()));
  }
}
