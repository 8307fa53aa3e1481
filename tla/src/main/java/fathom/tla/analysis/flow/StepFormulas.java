package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.flow.Environment.Link;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.flow.Invocations.Entered;
import fathom.tla.analysis.flow.Quantifiers.Instance;
import fathom.tla.analysis.flow.Quantifiers.Instances;
import fathom.tla.analysis.shape.Cells;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.syntax.Operator;
import java.util.BitSet;
import java.util.List;

/** Evaluates formulas about steps as tests, and the atoms of temporal formulas. */
record StepFormulas(Interpreter interpreter) {
  Shape evaluate(Node.Builtin node, Environment environment) {
    List<Node> parts = node.arguments();
    return switch (node.operator()) {
      case UNCHANGED -> isUnchanged(parts.get(0), environment);
      case ENABLED -> {
        ActionEffects steps = interpreter.actions.of(parts.get(0), environment.in(Stage.ENABLED));
        if (steps.failure().isPossible()) {
          interpreter.observations.noteEarlyExit(node, steps.failure());
        }
        yield isEnabled(steps, environment);
      }
      default -> subscripted(parts.get(0), parts.get(1), node.is(Operator.BOX_ACTION), environment);
    };
  }

  Shape isUnchanged(Node operand, Environment environment) {
    Shape before = interpreter.evaluate(operand, environment);
    Shape after = interpreter.evaluate(operand, environment.primed());
    return interpreter.comparisons.equal(operand, before, after).readAt(operand.place());
  }

  private Shape isEnabled(ActionEffects steps, Environment environment) {
    // A value that a name brings in may depend on the next state outside the ENABLED.
    Dependencies outside = Dependencies.NONE;
    for (Link link = environment.names(); link != null; link = link.rest()) {
      Evaluated given = link.meaning().evaluated();
      outside = outside.plus(given.value().all().plus(given.failure().decider()).ofState(true));
      Environment scope = link.meaning().scope();
      if (link.meaning().operator() != null && scope != null && scope.names() != null) {
        outside = outside.plus(isEnabled(steps, scope).own.ofState(true));
      }
    }
    // What is still primed has no value there, and the search stops at the first step.
    ActionEffects whole = steps.inAnyOrder(interpreter.cells);
    Dependencies reads = whole.reads().ofState(false).plus(outside);
    var failure = whole.failure().decidedBy(whole.failure().decider().ofState(false));
    interpreter.fail(failure.onlyIf(ALWAYS, reads));
    return interpreter.truth(steps.isEnabled(), ALWAYS, reads);
  }

  /** Evaluates {@code [action]_subscript} or {@code <<action>>_subscript}. */
  private Shape subscripted(Node action, Node subscript, boolean isBox, Environment environment) {
    Evaluated taken = interpreter.connectives.attemptTest(action, environment);
    Shape truth = interpreter.take(taken);
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape isSame = isUnchanged(subscript, environment);
    Failure failure = interpreter.swapFailure(outer);
    if (isBox && !failure.isPossible() && allowsStuttering(action, taken, subscript, environment)) {
      return truth;
    }
    // Either part may be evaluated first.
    interpreter.fail(failure.plus(taken.failure()).onlyIf(ALWAYS, truth.own.plus(isSame.own)));
    return interpreter.connectives.junction(
        truth, isBox ? isSame : interpreter.connectives.not(isSame), isBox);
  }

  /**
   * Whether an action holds of every step that leaves a subscript unchanged, as {@code x' >= x}
   * does of {@code vars}. The other variables of the subscript are then not read.
   */
  private boolean allowsStuttering(
      Node action, Evaluated taken, Node subscript, Environment environment) {
    Cells cells = interpreter.cells;
    if (cells == null || environment.stage() != Stage.RULE || taken.failure().isPossible()) {
      return false;
    }
    BitSet held = cells.heldBy(interpreter.attempt(subscript, environment).value());
    for (Dependencies.Use use : taken.value().own.uses()) {
      if (use.cell() <= Cells.OUTSIDE || (use.isPrimed() && !held.get(use.cell()))) {
        return false;
      }
    }
    return interpreter.attempt(action, environment.in(Stage.STUTTERING)).value() == Shape.TRUE;
  }

  /**
   * Returns what the atoms of a formula read. Each is taken by itself, since it may be evaluated in
   * any state, whatever stands around it.
   */
  Dependencies readsOf(Node node, Environment environment) {
    if ((interpreter.invocations.traits(node, environment) & FreeNames.TEMPORAL) == 0) {
      return interpreter.connectives.test(node, environment).own;
    }
    interpreter.enter();
    Dependencies reads = Dependencies.NONE;
    Entered entered = interpreter.invocations.enter(node, environment);
    if (entered != null) {
      reads = readsOf(entered.node(), entered.environment());
    } else if (node.is(Operator.WEAK_FAIRNESS) || node.is(Operator.STRONG_FAIRNESS)) {
      Node subscript = node.children().get(0);
      Node action = node.children().get(1);
      ActionEffects steps =
          interpreter.actions.changing(action, subscript, environment.in(Stage.ENABLED));
      reads = isEnabled(steps, environment).own;
      reads = reads.plus(subscripted(action, subscript, false, environment).own);
    } else if (node instanceof Node.Binding binding) {
      Instances instances = interpreter.quantifiers.instances(binding, environment);
      reads = Interpreter.all(instances.sets());
      for (Instance instance : instances.all()) {
        reads = reads.plus(readsOf(binding.body(), instance.environment()));
      }
    } else if (node instanceof Node.Builtin) {
      for (Node part : node.children()) {
        reads = reads.plus(readsOf(part, environment));
      }
    } else {
      throw new AnalysisLimit();
    }
    interpreter.leave();
    return reads;
  }
}
