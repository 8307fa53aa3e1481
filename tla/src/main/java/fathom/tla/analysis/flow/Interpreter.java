package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Types;
import fathom.tla.syntax.Expr;
import fathom.tla.value.BoolValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates expressions over {@link Shape}s, for all states of some types at once. A way in which
 * an expression can fail is added to {@link #failure}, from where a conditional construct takes it
 * with {@link #attempt}.
 */
final class Interpreter {
  private static final int MAX_DEPTH = 1500;

  /** While types are inferred, all that comes from a state depends on this and nothing else. */
  private static final Dependencies SOME_STATE = Dependencies.copyOf(Cells.OUTSIDE, false).exact();

  /** Any string or model value. */
  static final Scalars ALL_ATOMS =
      Scalars.open(
          Scalars.STRINGS | Scalars.UNTYPED_MODEL_VALUES | Scalars.TYPED_MODEL_VALUES, 0, false);

  /** What all the passes over one spec share. */
  static final class Shared {
    final ResolvedSpec spec;
    final FreeNames freeNames;
    final Effort effort;
    final Map<Subroutine, Evaluated> constants = new HashMap<>();
    int stepsLeft;
    int compiledConstants;

    Shared(ResolvedSpec spec, FreeNames freeNames, Effort effort) {
      this.spec = spec;
      this.freeNames = freeNames;
      this.effort = effort;
    }
  }

  final Shared shared;
  final Observations observations;

  /** The variables' values in the current and the next state. */
  final Shape[] current;

  final Shape[] next;

  /** The types so far, while they are inferred; null in a pass that follows the flow. */
  final Shape @Nullable [] types;

  boolean hasNewTypes;

  /** Null while types are inferred. */
  final @Nullable Cells cells;

  /** Null unless the pass takes each process by itself. */
  final @Nullable Splitting splitting;

  /** What must keep its true value in every state, because a shape was narrowed by it. */
  Dependencies trusted = Dependencies.NONE;

  final Invocations invocations = new Invocations(this);
  final Connectives connectives = new Connectives(this);
  final Comparisons comparisons = new Comparisons(this);
  final Lookups lookups = new Lookups(this);
  final SetOperators sets = new SetOperators(this);
  final NativeOperators natives = new NativeOperators(this);
  final Quantifiers quantifiers = new Quantifiers(this);
  final ActionSteps actions = new ActionSteps(this);
  final StepFormulas stepFormulas = new StepFormulas(this);

  /**
   * Whether the node at hand may be a guard of a step. As in TLC, each disjunct of one is a branch
   * of its own, and is evaluated even if an earlier one is true.
   */
  boolean isInGuard;

  private Failure failure = Failure.NONE;
  private int depth;

  /** Says which values may be tried one by one, which makes all that they depend on read. */
  interface Splitting {
    boolean allows(Shape value);
  }

  /** Makes a pass that adds to some types all that is assigned. */
  Interpreter(Shared shared, Shape[] types, Observations observations) {
    this.shared = shared;
    this.types = types;
    this.observations = observations;
    current = new Shape[types.length];
    for (int variable = 0; variable < types.length; variable++) {
      current[variable] = types[variable].plus(SOME_STATE);
    }
    next = current;
    cells = null;
    splitting = null;
  }

  /** Makes a pass that follows the flow between cells. */
  Interpreter(
      Shared shared, Cells cells, Shape[] current, Shape[] next, @Nullable Splitting splitting) {
    this.shared = shared;
    this.cells = cells;
    this.current = current;
    this.next = next;
    this.splitting = splitting;
    types = null;
    observations = new Observations();
  }

  void noteAssignment(int variable, Shape value) {
    if (types != null) {
      Shape type = Types.including(types[variable], value);
      if (type != types[variable]) {
        types[variable] = type;
        current[variable] = type.plus(SOME_STATE);
        hasNewTypes = true;
      }
    }
  }

  /** Counts a step of the analysis, until {@link #leave}. */
  void enter() {
    if (--shared.stepsLeft < 0 || ++depth > MAX_DEPTH) {
      throw new AnalysisLimit();
    }
  }

  void leave() {
    depth--;
  }

  Shape evaluate(Node node, Environment environment) {
    enter();
    boolean wasInGuard = isInGuard;
    isInGuard = wasInGuard && mayBranch(node);
    Shape value = dispatch(node, environment).readAt(node.place());
    isInGuard = wasInGuard;
    leave();
    return value;
  }

  /**
   * Whether a guard may have branches inside this node. It follows {@code compile.lower.Guards}.
   */
  private static boolean mayBranch(Node node) {
    if (node instanceof Node.Builtin builtin) {
      return switch (builtin.operator()) {
        case AND, OR, IMPLIES, IF, CASE, APPLY -> true;
        default -> false;
      };
    } else if (node instanceof Node.Binding binding) {
      return switch (binding.binder()) {
        case EXISTS, FOR_ALL, FUNCTION -> true;
        default -> false;
      };
    }
    return node instanceof Node.Call || node instanceof Node.Local;
  }

  /** Evaluates a node that is needed for its value alone, wherever it stands. */
  Shape evaluateOutsideGuard(Node node, Environment environment) {
    boolean wasInGuard = isInGuard;
    isInGuard = false;
    Shape value = evaluate(node, environment);
    isInGuard = wasInGuard;
    return value;
  }

  /** Evaluates a node, and leaves its failures to the caller. */
  Evaluated attempt(Node node, Environment environment) {
    Failure outer = swapFailure(Failure.NONE);
    Shape value = evaluate(node, environment);
    return new Evaluated(value, swapFailure(outer));
  }

  Failure swapFailure(Failure other) {
    Failure old = failure;
    failure = other;
    return old;
  }

  Shape take(Evaluated evaluated) {
    fail(evaluated.failure());
    return evaluated.value();
  }

  void fail(Failure more) {
    failure = failure.plus(more);
  }

  /** Notes that a node may fail, and what decides whether it does. */
  void fail(Node node, Dependencies decider) {
    fail(new Failure(ALWAYS, decider.exact().at(node.place())));
  }

  /** Notes that a node may fail to sort some values into a set. */
  void failToSort(Node node, Shape elements, Dependencies decider) {
    observations.noteUnlikeElements(node, elements);
    fail(node, decider);
  }

  /** Evaluates the operands of an operation that needs them all. */
  Shape[] operands(List<Node> nodes, Environment environment) {
    Shape[] operands = new Shape[nodes.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = evaluate(nodes.get(i), environment);
    }
    return operands;
  }

  /** Evaluates operands of which one may decide how much of another is evaluated. */
  Shape[] lazyOperands(Node node, Environment environment) {
    Failure outer = swapFailure(Failure.NONE);
    Shape[] operands = operands(node.children(), environment);
    Failure inner = swapFailure(outer);
    if (inner.isPossible()) {
      fail(inner.onlyIf(ALWAYS, all(operands).at(node.place())));
    }
    return operands;
  }

  static Dependencies all(Shape... shapes) {
    Dependencies all = Dependencies.NONE;
    for (Shape shape : shapes) {
      all = all.plus(shape.all());
    }
    return all;
  }

  /**
   * Returns a Boolean. While types are inferred nothing that depends on a state is decided, since
   * each action that waited for another would cost one more round.
   */
  Shape truth(Condition ifTrue, Condition ifFalse, Dependencies decider) {
    boolean isOpen = (types != null && !decider.isEmpty()) || (ifTrue == NEVER && ifFalse == NEVER);
    if (!isOpen && (ifTrue == NEVER || ifFalse == NEVER)) {
      return ifTrue == NEVER ? Shape.FALSE : Shape.TRUE;
    }
    Condition yes = isOpen ? ALWAYS : ifTrue;
    Condition no = isOpen ? ALWAYS : ifFalse;
    Scalars both =
        yes == ALWAYS && no == ALWAYS
            ? Connectives.BOOLEANS
            : Scalars.of(BoolValue.TRUE, yes).plus(Scalars.of(BoolValue.FALSE, no));
    return Shape.of(both, decider.exact().onlyIf(yes.and(no)));
  }

  Shape unknownTruth(Dependencies decider) {
    return truth(ALWAYS, ALWAYS, decider);
  }

  private Shape dispatch(Node node, Environment environment) {
    if (node instanceof Node.Builtin builtin) {
      return builtin(builtin, environment);
    } else if (node instanceof Node.Local local && local.arguments().isEmpty()) {
      return invocations.valueOf(local, environment);
    } else if (node instanceof Node.Local || node instanceof Node.Call) {
      return invocations.call(node, environment);
    } else if (node instanceof Node.Literal literal) {
      return literal(literal);
    } else if (node instanceof Node.Variable variable) {
      return variable(variable, environment);
    } else if (node instanceof Node.Native operator) {
      return natives.evaluate(operator, environment);
    } else if (node instanceof Node.Binding binding) {
      return quantifiers.evaluate(binding, environment);
    } else if (node instanceof Node.Except except) {
      return lookups.except(except, environment);
    } else if (node instanceof Node.Level) {
      Shape level = Shape.integers(0, Dependencies.copyOf(Cells.LEVEL, false).exact());
      return environment.isPrimed() ? level : level.asCopyOf(Cells.LEVEL);
    }
    Dependencies outside = Dependencies.copyOf(Cells.OUTSIDE, false);
    fail(node, outside);
    return Shape.any(ALL_ATOMS, outside, Shape.UNLISTED);
  }

  private Shape literal(Node.Literal node) {
    Value value = null;
    if (node.expr() instanceof Expr.Int integer) {
      value = IntValue.of(integer.value());
    } else if (node.expr() instanceof Expr.Text text) {
      value = shared.spec.names().string(text.value());
    } else if (node.expr() instanceof Expr.ModelValue model) {
      value = shared.spec.names().modelValue(model.name());
    } else {
      fail(node, Dependencies.NONE);
    }
    return value == null ? Shape.NONE : Shape.of(value);
  }

  private Shape variable(Node.Variable variable, Environment environment) {
    Stage stage = environment.stage();
    if (!environment.isPrimed() || stage == Stage.STUTTERING) {
      return current[variable.index()];
    } else if (stage != Stage.RULE && !environment.assigned().get(variable.index())) {
      fail(variable, Dependencies.NONE);
    }
    return environment.nextValues().getOrDefault(variable.index(), next[variable.index()]);
  }

  private Shape builtin(Node.Builtin node, Environment environment) {
    return switch (node.operator()) {
      case TRUE -> Shape.TRUE;
      case FALSE -> Shape.FALSE;
      case AND, OR, IMPLIES -> connectives.junction(node, environment);
      case NOT -> connectives.not(connectives.test(node.arguments().get(0), environment));
      case EQUIVALENT -> connectives.equivalence(node, environment);
      case IF, CASE -> connectives.conditional(node, 0, environment);
      case EQUAL, NOT_EQUAL, IN, NOT_IN, SUBSET_OR_EQUAL -> comparisons.evaluate(node, environment);
      case TUPLE, RECORD, APPLY, DOMAIN -> lookups.evaluate(node, environment);
      case BOOLEAN, STRING, SET, CUP, CAP, SET_MINUS, UNION -> sets.evaluate(node, environment);
      case POWER_SET, PRODUCT, RECORD_SET, FUNCTION_SET -> sets.evaluate(node, environment);
      case PRIME -> evaluate(node.arguments().get(0), environment.primed());
      case UNCHANGED, ENABLED, BOX_ACTION, ANGLE_ACTION -> stepFormulas.evaluate(node, environment);
      // As an argument, a temporal formula has no value that matters: see StepFormulas.
      case ALWAYS, EVENTUALLY, LEADS_TO, WHILE_PLUS, WEAK_FAIRNESS, STRONG_FAIRNESS ->
          unknownTruth(Dependencies.copyOf(Cells.OUTSIDE, false));
      default -> throw new AnalysisLimit();
    };
  }

  /** Returns a pass like this one in which a variable has another value. */
  Interpreter with(int variable, Shape value, Cells known) {
    Shape[] changed = Arrays.copyOf(current, current.length);
    changed[variable] = value;
    return new Interpreter(shared, known, changed, next, null);
  }
}
