package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.syntax.Operator;
import fathom.tla.value.BoolValue;
import java.util.List;

/** Evaluates logic and conditionals, in which one operand decides whether another is evaluated. */
record Connectives(Interpreter interpreter) {
  static final Scalars BOOLEANS =
      Scalars.of(BoolValue.TRUE, ALWAYS).plus(Scalars.of(BoolValue.FALSE, ALWAYS));

  /** Returns the condition under which a Boolean can have a value. */
  static Condition when(Shape truth, boolean value) {
    return truth.conditionOf(BoolValue.of(value));
  }

  /** Evaluates a node that must be a Boolean. */
  Shape test(Node node, Environment environment) {
    return asTruth(node, interpreter.evaluate(node, environment));
  }

  Shape asTruth(Node node, Shape value) {
    if (value.constant instanceof BoolValue) {
      return value;
    } else if (!value.isOnly(Scalars.BOOLEANS)) {
      interpreter.fail(node, value.own);
    }
    return interpreter.truth(when(value, true), when(value, false), value.own);
  }

  /** Does {@link #test}, and leaves its failures to the caller. */
  Evaluated attemptTest(Node node, Environment environment) {
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape truth = asTruth(node, interpreter.evaluateOutsideGuard(node, environment));
    return new Evaluated(truth, interpreter.swapFailure(outer));
  }

  Shape not(Shape truth) {
    return interpreter.truth(when(truth, false), when(truth, true), truth.own);
  }

  /** Joins two Booleans of which either decides the result if it has the given value. */
  Shape junction(Shape a, Shape b, boolean deciding) {
    Condition goesOn = when(a, !deciding);
    Condition isDecided = when(a, deciding).or(goesOn.and(when(b, deciding)));
    Condition isNot = goesOn.and(when(b, !deciding));
    Dependencies decider = a.own.plus(b.own.onlyIf(goesOn));
    return deciding
        ? interpreter.truth(isDecided, isNot, decider)
        : interpreter.truth(isNot, isDecided, decider);
  }

  Shape junction(Node.Builtin node, Environment outer) {
    boolean deciding = !node.is(Operator.AND);
    Shape soFar = deciding ? Shape.FALSE : Shape.TRUE;
    Environment environment = outer;
    List<Node> operands = node.arguments();
    boolean takesAll = interpreter.isInGuard && node.is(Operator.OR);
    for (int i = 0; i < operands.size() && (takesAll || when(soFar, !deciding) != NEVER); i++) {
      Node operand = operands.get(i);
      boolean isPremise = i == 0 && node.is(Operator.IMPLIES);
      Failure before = interpreter.swapFailure(Failure.NONE);
      Shape value =
          isPremise
              ? interpreter.evaluateOutsideGuard(operand, environment)
              : interpreter.evaluate(operand, environment);
      Shape truth = asTruth(operand, value);
      Failure own = interpreter.swapFailure(before);
      interpreter.fail(own.onlyIf(takesAll ? ALWAYS : when(soFar, !deciding), soFar.own));
      if (i == operands.size() - 1 && !value.isOnly(Scalars.BOOLEANS)) {
        // As in TLC, the last operand may be any value.
        return Shapes.join(Shape.of(BOOLEANS, Dependencies.NONE), value).plus(soFar.own);
      }
      soFar = junction(soFar, isPremise ? not(truth) : truth, deciding);
      if (i < operands.size() - 1 && !takesAll) {
        environment = KnownFacts.assume(interpreter, operand, isPremise || !deciding, environment);
      }
    }
    return soFar;
  }

  Shape equivalence(Node.Builtin node, Environment environment) {
    Shape a = test(node.arguments().get(0), environment);
    Shape b = test(node.arguments().get(1), environment);
    return interpreter.truth(
        when(a, true).and(when(b, true)).or(when(a, false).and(when(b, false))),
        when(a, true).and(when(b, false)).or(when(a, false).and(when(b, true))),
        a.own.plus(b.own));
  }

  /** Evaluates an {@code IF} or a {@code CASE} from one of its guards on. */
  Shape conditional(Node.Builtin node, int from, Environment environment) {
    List<Node> parts = node.arguments();
    if (from == parts.size()) {
      interpreter.fail(node, Dependencies.NONE);
      return Shape.NONE;
    } else if (from == parts.size() - 1) {
      return interpreter.evaluate(parts.get(from), environment);
    }
    Node guard = parts.get(from);
    Shape truth = interpreter.take(attemptTest(guard, environment));
    Shape[] arms = {Shape.NONE, Shape.NONE};
    for (int arm = 0; arm < 2; arm++) {
      Condition isTaken = when(truth, arm == 0);
      if (isTaken != NEVER) {
        Environment inner = KnownFacts.assume(interpreter, guard, arm == 0, environment);
        Failure before = interpreter.swapFailure(Failure.NONE);
        arms[arm] =
            arm == 0
                ? interpreter.evaluate(parts.get(from + 1), inner)
                : conditional(node, from + 2, inner);
        interpreter.fail(interpreter.swapFailure(before).onlyIf(isTaken, truth.own));
      }
    }
    if (when(truth, true) == NEVER) {
      return arms[1];
    }
    return Shapes.choice(arms[0], when(truth, true), arms[1], when(truth, false), truth.own);
  }
}
