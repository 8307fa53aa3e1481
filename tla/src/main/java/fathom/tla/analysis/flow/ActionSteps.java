package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.Environment.Meaning;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.flow.Invocations.Entered;
import fathom.tla.analysis.flow.Quantifiers.Instance;
import fathom.tla.analysis.flow.Quantifiers.Instances;
import fathom.tla.analysis.flow.Transition.Write;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.syntax.Expr.Binder;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.FiniteSet;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link ActionEffects} of an action or an initial predicate. It follows {@code
 * compile.lower.Actions}, which decides where an expression assigns.
 */
record ActionSteps(Interpreter interpreter) {
  /** The most combinations of variables that the body of a {@code \A} may assign. */
  private static final int MAX_REPEATED = 256;

  /** Names are tried value by value only while the evaluation is repeated at most so often. */
  private static final int MAX_REPEATS = 256;

  private static final Write SOME_VALUE = new Write(Shape.NONE, Dependencies.NOWHERE, null);

  ActionEffects of(Node node, Environment environment) {
    interpreter.enter();
    Failure outer = interpreter.swapFailure(Failure.NONE);
    boolean wasInGuard = interpreter.isInGuard;
    interpreter.isInGuard = environment.stage() == Stage.ACTION;
    ActionEffects steps = mayAssign(node, environment) ? assigning(node, environment) : null;
    steps = steps != null ? steps : guard(interpreter.connectives.test(node, environment), true);
    interpreter.isInGuard = wasInGuard;
    Failure failure = interpreter.swapFailure(outer);
    interpreter.leave();
    if (interpreter.types != null && steps.transitions().size() > 1) {
      steps = steps.merged();
    }
    return failure.isPossible() ? steps.with(steps.reads(), steps.failure().plus(failure)) : steps;
  }

  private boolean mayAssign(Node node, Environment environment) {
    int trait = environment.stage() == Stage.INITIAL ? FreeNames.STATE : FreeNames.PRIME;
    return (interpreter.invocations.traits(node, environment) & trait) != 0;
  }

  private ActionEffects guard(Shape truth, boolean wanted) {
    return guard(Connectives.when(truth, wanted), truth.own);
  }

  private ActionEffects guard(Condition holds, Dependencies reads) {
    return ActionEffects.guard(interpreter.current.length, holds, reads, Failure.NONE);
  }

  private ActionEffects and(ActionEffects first, ActionEffects second) {
    BitSet uncertain = first.mayAssign();
    uncertain.andNot(first.assigned());
    interpreter.observations.assignsTwice |= uncertain.intersects(second.mayAssign());
    return first.and(second, interpreter.cells);
  }

  /** Returns null if the node is only a test. */
  private @Nullable ActionEffects assigning(Node node, Environment environment) {
    if (node instanceof Node.Builtin builtin) {
      return builtin(builtin, environment);
    } else if (node instanceof Node.Binding binding) {
      boolean isQuantifier =
          binding.binder() == Binder.EXISTS || binding.binder() == Binder.FOR_ALL;
      return isQuantifier ? quantified(binding, environment) : null;
    }
    Entered entered = interpreter.invocations.enter(node, environment);
    if (entered == null) {
      return null;
    }
    List<Symbol.Declared> parameters =
        node instanceof Node.Call call ? call.target().parameters() : List.of();
    // A definition that many actions end with is thus evaluated once.
    return byArguments(entered.node(), parameters, entered.environment().withoutNextValues());
  }

  /** Tries each process that an argument can name by itself. */
  private ActionEffects byArguments(
      Node body, List<Symbol.Declared> parameters, Environment inner) {
    for (int i = 0; interpreter.splitting != null && i < parameters.size(); i++) {
      Meaning meaning = inner.get(parameters.get(i));
      if (meaning.operator() == null && maySplit(meaning.evaluated().value(), inner)) {
        List<Symbol.Declared> rest = parameters.subList(i + 1, parameters.size());
        return split(parameters.get(i), meaning, inner, each -> byArguments(body, rest, each));
      }
    }
    return of(body, inner);
  }

  private boolean maySplit(Shape value, Environment environment) {
    return interpreter.splitting != null
        && value.constant == null
        && !value.own.hasPrimed()
        && environment.repeats() * value.scalars.options.length <= MAX_REPEATS
        && interpreter.splitting.allows(value);
  }

  private ActionEffects split(
      Object name, Meaning meaning, Environment outer, Function<Environment, ActionEffects> steps) {
    Shape value = meaning.evaluated().value();
    Environment environment = outer.repeated(value.scalars.options.length);
    ActionEffects all = ActionEffects.NO_STEP;
    for (int i = 0; i < value.scalars.options.length; i++) {
      // Where the name is not used, or has no value, the action can take any of these ways.
      boolean isTotal = !meaning.evaluated().failure().isPossible();
      ActionEffects taken =
          guard(isTotal ? value.scalars.conditions[i] : ALWAYS, value.own.exact());
      Meaning option = meaning.with(Shape.of(value.scalars.options[i]));
      all = all.or(and(taken, steps.apply(environment.with(name, option))));
    }
    return all;
  }

  private @Nullable ActionEffects builtin(Node.Builtin node, Environment environment) {
    List<Node> parts = node.arguments();
    return switch (node.operator()) {
      case AND -> byKeys(node, environment);
      case OR -> {
        ActionEffects all = ActionEffects.NO_STEP;
        for (Node part : parts) {
          all = all.or(of(part, environment));
        }
        yield all;
      }
      case IF, CASE, IMPLIES -> conditional(node, 0, environment);
      case EQUAL, IN, SUBSET_OR_EQUAL -> assignment(node, environment);
      case UNCHANGED -> unchanged(parts.get(0), environment);
      case BOX_ACTION -> of(parts.get(0), environment).or(unchanged(parts.get(1), environment));
      case ANGLE_ACTION -> changing(parts.get(0), parts.get(1), environment);
      case APPLY -> {
        requirePlainFunction(parts.get(0), environment);
        yield null;
      }
      default -> null;
    };
  }

  /** The body of a function that is applied as an action can assign. */
  private void requirePlainFunction(Node function, Environment environment) {
    Entered found = interpreter.invocations.unfold(function, environment);
    if (found.node().is(Operator.APPLY)) {
      requirePlainFunction(found.node().children().get(0), found.environment());
    } else if (found.node() instanceof Node.Binding binding
        && binding.binder() == Binder.FUNCTION) {
      if (mayAssign(binding, found.environment())) {
        throw new AnalysisLimit();
      }
    }
  }

  /** Tries each process by itself for a {@code LET} name at which a conjunct updates a variable. */
  private ActionEffects byKeys(Node.Builtin node, Environment environment) {
    for (int i = 0; interpreter.splitting != null && i < node.arguments().size(); i++) {
      Node conjunct = node.arguments().get(i);
      if (conjunct.is(Operator.EQUAL)
          && conjunct.children().get(1) instanceof Node.Except except
          && except.path().get(0) instanceof Node.Call key
          && key.arguments().isEmpty()
          && environment.find(key.target()) == null
          && !mayAssign(key, environment)) {
        Evaluated value = interpreter.attempt(key, environment);
        if (maySplit(value.value(), environment)) {
          Subroutine name = key.target();
          var meaning = new Meaning(value, 0, null, null, null, 0);
          return split(name, meaning, environment, each -> byKeys(node, each));
        }
      }
    }
    ActionEffects all = guard(ALWAYS, Dependencies.NONE);
    Environment inner = environment;
    for (int i = 0; i < node.arguments().size() && !all.transitions().isEmpty(); i++) {
      Node conjunct = node.arguments().get(i);
      ActionEffects steps = of(conjunct, inner);
      all = i == 0 ? steps : and(all, steps);
      inner = KnownFacts.assume(interpreter, conjunct, true, inner.having(steps.assigned()));
      if (interpreter.splitting != null && inner.stage() == Stage.ACTION) {
        inner = inner.withNextValues(steps.newValues(interpreter.current));
      }
    }
    return all;
  }

  private ActionEffects conditional(Node.Builtin node, int from, Environment environment) {
    List<Node> parts = node.arguments();
    if (from == parts.size()) {
      var noArm = new Failure(ALWAYS, Dependencies.NONE);
      return node.is(Operator.IMPLIES)
          ? guard(ALWAYS, Dependencies.NONE)
          : ActionEffects.NO_STEP.with(Dependencies.NONE, noArm);
    } else if (from == parts.size() - 1) {
      return of(parts.get(from), environment);
    }
    Evaluated test = interpreter.connectives.attemptTest(parts.get(from), environment);
    ActionEffects all = ActionEffects.NO_STEP.with(Dependencies.NONE, test.failure());
    for (boolean truth : new boolean[] {true, false}) {
      if (Connectives.when(test.value(), truth) != NEVER) {
        Environment inner = KnownFacts.assume(interpreter, parts.get(from), truth, environment);
        ActionEffects arm =
            truth ? of(parts.get(from + 1), inner) : conditional(node, from + 2, inner);
        all = all.or(and(guard(test.value(), truth), arm));
      }
    }
    return all;
  }

  private ActionEffects quantified(Node.Binding binding, Environment environment) {
    Instances instances = interpreter.quantifiers.instances(binding, environment);
    boolean isExists = binding.binder() == Binder.EXISTS;
    ActionEffects all = guard(ALWAYS, Dependencies.NONE);
    ActionEffects any = ActionEffects.NO_STEP;
    for (Instance instance : instances.all()) {
      ActionEffects steps = of(binding.body(), instance.environment());
      any = any.or(steps);
      if (!isExists) {
        interpreter.observations.assignsTwice |= !steps.mayAssign().isEmpty();
        all = and(all, instances.isExact() ? steps : repeated(steps));
      }
    }
    // Compiled code takes the elements in an order of its own, so any of them may come first.
    all =
        isExists
            ? any
            : all.with(all.reads().plus(any.reads()), all.failure().plus(any.failure()))
                .inAnyOrder(interpreter.cells);
    Failure failure = all.failure();
    if (failure.isPossible()) {
      failure = failure.onlyIf(ALWAYS, Interpreter.all(instances.sets()).at(binding.place()));
      // Only a choice among steps surely goes through all the elements.
      boolean isTest = all.assigned().stream().allMatch(environment.assigned()::get);
      if (!isExists || environment.stage() == Stage.ENABLED || isTest) {
        interpreter.observations.noteEarlyExit(binding, failure);
      } else {
        interpreter.observations.noteFailingChoice(binding, failure);
      }
    }
    for (Shape set : instances.sets()) {
      if (isExists
          && environment.stage() == Stage.ACTION
          && set.constant instanceof FiniteSet each) {
        interpreter.observations.choices.add(each);
      }
    }
    ActionEffects steps = all.with(all.reads(), failure);
    if (isExists) {
      steps = steps.orderedBy(Interpreter.all(instances.sets()).at(binding.place()));
    }
    Dependencies reads = instances.presence();
    if (isExists && environment.stage() == Stage.ENABLED) {
      // ENABLED stops at its first step, so the elements' order decides what later conjuncts meet.
      reads = reads.plus(Interpreter.all(instances.sets()));
    }
    return and(guard(ALWAYS, reads.firstAt(binding.place())), steps);
  }

  /**
   * Returns the conjunction of any number of copies of an action. Each copy may assign a further
   * variable from those before it, and one more may test them all.
   */
  private ActionEffects repeated(ActionEffects steps) {
    ActionEffects all = guard(ALWAYS, Dependencies.NONE).or(steps).or(and(steps, steps)).merged();
    long ways = steps.merged().transitions().stream().filter(Transition::assigns).count();
    for (int copies = 2; copies <= ways; copies++) {
      if (all.transitions().size() > MAX_REPEATED) {
        throw new AnalysisLimit();
      }
      all = all.or(and(all, steps)).merged();
    }
    return all;
  }

  /** Returns the variable that an expression is, primed or not as asked, or -1. */
  private int variableOf(Node node, boolean isPrimed, Environment environment) {
    Entered named = interpreter.invocations.enterName(node, environment);
    if (named != null) {
      return variableOf(named.node(), isPrimed, named.environment());
    } else if (isPrimed) {
      return node.is(Operator.PRIME) ? variableOf(node.children().get(0), false, environment) : -1;
    }
    return node instanceof Node.Variable variable ? variable.index() : -1;
  }

  private @Nullable ActionEffects assignment(Node.Builtin node, Environment environment) {
    Stage stage = environment.stage();
    int variable = variableOf(node.arguments().get(0), stage != Stage.INITIAL, environment);
    FreeNames.Found found = interpreter.shared.freeNames.of(node.arguments().get(1));
    boolean isClosed = node.is(Operator.EQUAL) && found.names().isEmpty();
    // Inside an ENABLED, two variables of an instance that replace the same one are assigned apart.
    boolean mayRepeat =
        stage == Stage.ENABLED || (isClosed && (found.traits() & FreeNames.PRIME) != 0);
    if (variable < 0 || (!mayRepeat && environment.assigned().get(variable))) {
      return null;
    }
    Shape right = interpreter.evaluateOutsideGuard(node.arguments().get(1), environment);
    if (right.has(Shape.UNLISTED) || (!node.is(Operator.EQUAL) && !right.isSet())) {
      interpreter.fail(node, right.all());
    }
    Shape value = right;
    Dependencies reads = Dependencies.NONE;
    if (node.is(Operator.IN)) {
      value = right.elements();
      // As for a quantifier, the order of the elements matters to an ENABLED.
      reads = stage == Stage.ENABLED ? right.all() : right.own.exact();
    } else if (node.is(Operator.SUBSET_OR_EQUAL)) {
      reads = right.all();
      value = Shape.setOf(right.elements(), reads, 0);
    }
    ActionEffects steps = guard(ALWAYS, reads.firstAt(node.place()));
    write(steps, variable, new Write(value, node.place(), isClosed ? node : null));
    return node.is(Operator.IN) ? steps.orderedBy(right.all().at(node.place())) : steps;
  }

  private void write(ActionEffects single, int variable, Write write) {
    if (write.value() != interpreter.current[variable]) {
      interpreter.noteAssignment(variable, write.value());
    }
    // While types are inferred, it matters only that there is a value.
    single.transitions().get(0).writes()[variable] = interpreter.types == null ? write : SOME_VALUE;
  }

  private ActionEffects unchanged(Node operand, Environment environment) {
    ActionEffects copies = guard(ALWAYS, Dependencies.NONE);
    ActionEffects tests = keep(operand, environment, copies);
    return tests == null ? copies : and(copies, tests);
  }

  /** Adds an operand's variables to some copies, and returns the tests of its other parts. */
  private @Nullable ActionEffects keep(
      Node operand, Environment environment, ActionEffects copies) {
    int variable = variableOf(operand, false, environment);
    if (variable >= 0) {
      write(copies, variable, new Write(interpreter.current[variable], operand.place(), null));
      return null;
    }
    Entered found = tupleOf(operand, environment);
    if (found == null) {
      return isUnchanged(operand, true, environment);
    }
    ActionEffects tests = null;
    for (Node part : found.node().children()) {
      ActionEffects test = keep(part, found.environment(), copies);
      tests = tests == null || test == null ? (test == null ? tests : test) : and(tests, test);
    }
    return tests;
  }

  /** Returns the tuple that an {@code UNCHANGED} takes apart, which it does not through a LET. */
  private @Nullable Entered tupleOf(Node operand, Environment environment) {
    if (interpreter.shared.spec.isLetBody().test(operand)) {
      return null;
    } else if (operand.is(Operator.TUPLE)) {
      return new Entered(operand, environment);
    }
    Entered named = interpreter.invocations.enterName(operand, environment);
    return named == null ? null : tupleOf(named.node(), named.environment());
  }

  private ActionEffects isUnchanged(Node operand, boolean wanted, Environment environment) {
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape isSame = interpreter.stepFormulas.isUnchanged(operand, environment);
    Failure failure = interpreter.swapFailure(outer);
    return ActionEffects.guard(
        interpreter.current.length, Connectives.when(isSame, wanted), isSame.own, failure);
  }

  /** Returns the effects of {@code <<action>>_subscript}. */
  ActionEffects changing(Node action, Node subscript, Environment environment) {
    ActionEffects steps = of(action, environment);
    return and(steps, isUnchanged(subscript, false, environment.having(steps.assigned())));
  }
}
