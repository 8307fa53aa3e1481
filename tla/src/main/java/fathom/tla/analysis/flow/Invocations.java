package fathom.tla.analysis.flow;

import static fathom.tla.analysis.FreeNames.PRIME;
import static fathom.tla.analysis.FreeNames.STATE;
import static java.util.Objects.requireNonNull;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.Environment.Link;
import fathom.tla.analysis.flow.Environment.Meaning;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.analysis.shape.Types;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.EvalError;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes care of names, calls and recursion. A definition is evaluated once for each list of
 * abstract arguments, so the work does not grow with the number of call chains. An argument that is
 * primed, or taken as an action, is evaluated again by name, and such a call is not remembered.
 */
final class Invocations {
  private static final Evaluated NO_VALUE = new Evaluated(Shape.NONE, Failure.NONE);

  /** A recursion may not end. */
  private static final Evaluated FIRST_GUESS =
      new Evaluated(Shape.NONE, new Failure(Condition.ALWAYS, Dependencies.NONE));

  /** How deep a recursion on constant arguments is followed, if it reads no state and if it may. */
  private static final int MAX_CONSTANT_LEVELS = 100;

  private static final int MAX_LEVELS = 4;
  private static final int MAX_COMPILED_CONSTANTS = 30;

  private final Interpreter interpreter;
  private final Map<List<Object>, Evaluated> results = new HashMap<>();
  private final Map<Subroutine, Running> running = new HashMap<>();
  private int serial;

  /** The least serial of an argument that was used by name, since the current call began. */
  private int oldestByName = Integer.MAX_VALUE;

  /** The same for a call whose result was guessed. */
  private int oldestGuess = Integer.MAX_VALUE;

  /** A node, and where it is to be evaluated. */
  record Entered(Node node, Environment environment) {}

  /** A call that has not returned. */
  private static final class Running {
    final int serial;
    final int level;

    /** Its arguments, joined with those of its recursive calls. */
    Environment environment;

    Evaluated guess = FIRST_GUESS;
    boolean isRecursive;

    Running(int serial, int level, Environment environment) {
      this.serial = serial;
      this.level = level;
      this.environment = environment;
    }
  }

  Invocations(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** Drops the results, which rest on types that have since grown. */
  void forget() {
    results.clear();
  }

  /** Returns the traits of a node, with those of the arguments that it uses. */
  int traits(Node node, Environment environment) {
    FreeNames.Found found = interpreter.shared.freeNames.of(node);
    int traits = found.traits();
    for (Symbol.Declared name : found.names()) {
      traits |= environment.get(name).traits();
    }
    return traits;
  }

  /** Whether a node reads no state, and all the names that it uses have known values. */
  boolean isConstant(Node node, Environment environment) {
    FreeNames.Found found = interpreter.shared.freeNames.of(node);
    boolean isConstant = (found.traits() & STATE) == 0;
    for (Symbol.Declared name : found.names()) {
      isConstant &= isConstant(environment.get(name));
    }
    return isConstant;
  }

  private static boolean isConstant(Meaning meaning) {
    return meaning.operator() != null || meaning.evaluated().value().constant != null;
  }

  Shape valueOf(Node.Local local, Environment environment) {
    Meaning meaning = environment.get(local.symbol());
    Environment scope = meaning.scope();
    if (scope == null) {
      return interpreter.take(meaning.evaluated());
    } else if (meaning.operator() != null) {
      throw new AnalysisLimit();
    }
    boolean hasOtherNext = scope.stage() != environment.stage() && (meaning.traits() & PRIME) != 0;
    if (!hasOtherNext
        && (scope.isPrimed() == environment.isPrimed() || (meaning.traits() & STATE) == 0)) {
      return interpreter.take(meaning.evaluated());
    }
    Entered argument = byName(meaning, environment);
    Shape value = interpreter.evaluate(argument.node(), argument.environment());
    // As in TLC, an argument may bring into an ENABLED the value that it had outside.
    return hasOtherNext && environment.stage() == Stage.ENABLED
        ? Shapes.join(value, meaning.evaluated().value())
        : value;
  }

  private Entered byName(Meaning meaning, Environment now) {
    if (meaning.source() == null || meaning.scope() == null) {
      throw new AnalysisLimit();
    }
    oldestByName = Math.min(oldestByName, meaning.serial());
    return new Entered(meaning.source(), now.withNames(meaning.scope().names()));
  }

  /** Steps into an argument or a definition, or returns null if the node is neither. */
  @Nullable Entered enter(Node node, Environment environment) {
    if (node instanceof Node.Local local && local.arguments().isEmpty()) {
      Meaning meaning = environment.get(local.symbol());
      return meaning.scope() == null ? null : byName(meaning, environment);
    } else if (node instanceof Node.Local || node instanceof Node.Call) {
      return new Entered(target(node, environment).body(), bind(node, environment));
    }
    return null;
  }

  /** Steps into arguments and definitions for as long as it can. */
  Entered unfold(Node node, Environment environment) {
    Entered at = new Entered(node, environment);
    for (Entered inner = at; inner != null; inner = enter(at.node(), at.environment())) {
      interpreter.enter();
      interpreter.leave();
      at = inner;
    }
    return at;
  }

  /**
   * Takes one step into an argument, or into a definition without parameters, or returns null. Only
   * through those does the compiler look for a variable to assign.
   */
  @Nullable Entered enterName(Node node, Environment environment) {
    interpreter.enter();
    interpreter.leave();
    return node.children().isEmpty() ? enter(node, environment) : null;
  }

  /** Returns the definition that a call, a reference or an operator parameter stands for. */
  static Subroutine target(Node node, Environment environment) {
    Subroutine target =
        node instanceof Node.Local local
            ? environment.get(local.symbol()).operator()
            : node.subroutine();
    if (target == null) {
      throw new AnalysisLimit();
    }
    return target;
  }

  /** Returns the names around the definition that it uses. */
  private @Nullable Link captured(Node node, Environment environment) {
    if (node instanceof Node.Local local) {
      return requireNonNull(environment.get(local.symbol()).scope()).names();
    }
    Link names = null;
    for (Symbol.Declared name :
        interpreter.shared.freeNames.of(target(node, environment)).names()) {
      names = new Link(name, environment.get(name), names);
    }
    return names;
  }

  private Environment bind(Node call, Environment environment) {
    Link names = captured(call, environment);
    List<Symbol.Declared> parameters = target(call, environment).parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Node argument = call.children().get(i);
      Symbol.Declared parameter = parameters.get(i);
      names = new Link(parameter, meaning(argument, parameter.arity() > 0, environment), names);
    }
    return environment.withNames(names);
  }

  private Meaning meaning(Node argument, boolean isOperator, Environment environment) {
    if (argument instanceof Node.Local local && local.arguments().isEmpty()) {
      return environment.get(local.symbol());
    }
    int traits = traits(argument, environment);
    if (isOperator) {
      Environment scope = environment.withNames(captured(argument, environment));
      return new Meaning(NO_VALUE, traits, null, target(argument, environment), scope, ++serial);
    }
    Evaluated value = interpreter.attempt(argument, environment);
    return new Meaning(value, traits, argument, null, environment, ++serial);
  }

  static boolean isOperator(Node argument) {
    return argument instanceof Node.Reference
        || (argument instanceof Node.Local local
            && local.symbol().arity() > local.arguments().size());
  }

  /** Applies an operator that is the argument of a native, with one value for each parameter. */
  Shape applyToAll(Node operator, Environment environment, Shape argument) {
    Subroutine target = target(operator, environment);
    Link names = captured(operator, environment);
    for (Symbol.Declared parameter : target.parameters()) {
      names = new Link(parameter, Meaning.of(argument), names);
    }
    return interpreter.take(run(target, environment.withNames(names)));
  }

  Shape call(Node call, Environment environment) {
    Subroutine target = target(call, environment);
    Meaning tried = environment.isPrimed() ? null : environment.find(target);
    if (tried != null) {
      return interpreter.take(tried.evaluated());
    }
    Environment inner = bind(call, environment);
    boolean isConstant = inner.names() == null && interpreter.shared.freeNames.isConstant(call);
    Shape value = interpreter.take(isConstant ? constant(call, target, inner) : run(target, inner));
    if (target.replacesVariable() && inner.isPrimed() && inner.stage() == Stage.ENABLED) {
      // Here an instance's variable may have a next value of its own, which no type covers.
      interpreter.fail(call, value.all());
      return Shape.any(Interpreter.ALL_ATOMS, value.all(), 0);
    }
    return value;
  }

  private Evaluated constant(Node call, Subroutine target, Environment inner) {
    Evaluated known = interpreter.shared.constants.get(target);
    if (known == null) {
      boolean isReentered = running.containsKey(target);
      int outerGuess = oldestGuess;
      oldestGuess = Integer.MAX_VALUE;
      boolean wasInGuard = interpreter.isInGuard;
      interpreter.isInGuard = false;
      known = run(target, Environment.of(inner.stage()));
      interpreter.isInGuard = wasInGuard;
      if (!isReentered && oldestGuess == Integer.MAX_VALUE) {
        known = known.value().constant == null ? compiled(call, known) : known;
        interpreter.shared.constants.put(target, known);
      }
      oldestGuess = Math.min(outerGuess, oldestGuess);
    }
    if (interpreter.isInGuard && mayGiveTruth(known.value())) {
      // As a guard, it also evaluates the disjuncts that its value does not need.
      Failure ofGuard = run(target, Environment.of(inner.stage())).failure();
      return new Evaluated(known.value(), known.failure().plus(ofGuard));
    }
    return known;
  }

  /** Whether a value may be a Boolean, or a function that leads to one. */
  private static boolean mayGiveTruth(Shape value) {
    return value.has(Shape.ANY)
        || (value.scalars.kinds & Scalars.BOOLEANS) != 0
        || (value.mapping != null && mayGiveTruth(value.mapping.items()));
  }

  /** Runs a constant that could not be worked out here, such as one that a native computes. */
  private Evaluated compiled(Node call, Evaluated known) {
    Interpreter.Shared shared = interpreter.shared;
    if (shared.effort != Effort.THOROUGH
        || known.value().has(Shape.UNLISTED | Shape.FULL)
        || shared.freeNames.of(call).traits() != 0
        || ++shared.compiledConstants > MAX_COMPILED_CONSTANTS) {
      return known;
    }
    try {
      Value value = shared.spec.evaluator().apply(call);
      return value == null
              || (value instanceof SetValue set && set.hasMoreThan(SetOperators.MAX_LISTED))
          ? known
          : new Evaluated(Shape.of(value), Failure.NONE);
    } catch (EvalError e) {
      // It cannot be listed.
      return known;
    }
  }

  private Evaluated run(Subroutine target, Environment inner) {
    List<Object> key = new ArrayList<>();
    int traits = interpreter.shared.freeNames.of(target).traits() | describe(inner.names(), key);
    key.add(target);
    key.add(inner.stage());
    key.add(inner.isPrimed());
    key.add(interpreter.isInGuard);
    if ((traits & PRIME) != 0 || inner.isPrimed()) {
      key.add(inner.assigned());
      key.add(inner.nextValues());
    }
    Evaluated known = results.get(key);
    if (known != null) {
      return known;
    }
    Running outer = running.get(target);
    boolean isFollowed =
        outer == null
            || (areConstant(inner.names())
                && outer.level < ((traits & STATE) == 0 ? MAX_CONSTANT_LEVELS : MAX_LEVELS));
    if (outer != null && !isFollowed && areAlike(outer.environment, inner)) {
      Link joined = joined(outer.environment.names(), inner.names());
      if (joined != outer.environment.names()) {
        outer.environment = outer.environment.withNames(joined);
      }
      outer.isRecursive = true;
      oldestGuess = Math.min(oldestGuess, outer.serial);
      return outer.guess;
    }
    var call = new Running(++serial, outer == null ? 0 : outer.level + 1, inner);
    int outerByName = oldestByName;
    int outerGuess = oldestGuess;
    oldestByName = Integer.MAX_VALUE;
    oldestGuess = Integer.MAX_VALUE;
    running.put(target, call);
    Evaluated result = fixpoint(target, call);
    if (outer == null) {
      running.remove(target);
    } else {
      running.put(target, outer);
    }
    boolean usedArgument = oldestByName < call.serial;
    if (usedArgument && call.isRecursive) {
      throw new AnalysisLimit();
    } else if (!usedArgument && oldestGuess >= call.serial) {
      results.put(key, result);
    }
    oldestByName = Math.min(outerByName, oldestByName);
    oldestGuess = Math.min(outerGuess, oldestGuess < call.serial ? oldestGuess : outerGuess);
    return result;
  }

  private Evaluated fixpoint(Subroutine target, Running call) {
    while (true) {
      Environment used = call.environment;
      Evaluated result = interpreter.attempt(target.body(), used);
      if (!call.isRecursive) {
        return result;
      }
      result = widened(call.guess, result);
      if (result == call.guess && used == call.environment) {
        return result;
      }
      call.guess = result;
    }
  }

  private static Evaluated widened(Evaluated earlier, Evaluated next) {
    var both =
        new Evaluated(
            Types.widened(earlier.value(), next.value()), earlier.failure().plus(next.failure()));
    return both.isSameAs(earlier) ? earlier : both;
  }

  /** Appends all of some meanings that a result can depend on, and returns their traits. */
  private static int describe(@Nullable Link names, List<Object> key) {
    int traits = 0;
    for (Link link = names; link != null; link = link.rest()) {
      Meaning meaning = link.meaning();
      Environment scope = meaning.scope();
      traits |= meaning.traits();
      key.add(meaning.evaluated().value());
      if (meaning.evaluated().failure().isPossible()) {
        key.add(meaning.evaluated().failure().when());
        key.add(meaning.evaluated().failure().decider());
        key.add(meaning.evaluated().failure().asserts());
      }
      if (scope != null && meaning.traits() != 0) {
        key.add(16 * meaning.traits() + 2 * scope.stage().ordinal() + (scope.isPrimed() ? 1 : 0));
      }
      if (scope != null && meaning.operator() != null) {
        key.add(meaning.operator());
        describe(scope.names(), key);
      }
    }
    return traits;
  }

  private static boolean areConstant(@Nullable Link names) {
    return names == null || (isConstant(names.meaning()) && areConstant(names.rest()));
  }

  /** Whether two calls of one definition differ only in values, so that they can be joined. */
  private static boolean areAlike(Environment a, Environment b) {
    boolean areAlike =
        a.stage() == b.stage() && a.isPrimed() == b.isPrimed() && a.assigned().equals(b.assigned());
    for (Link x = a.names(), y = b.names(); x != null && y != null; x = x.rest(), y = y.rest()) {
      if (x.meaning() != y.meaning() && x.meaning().operator() != null) {
        List<Object> first = new ArrayList<>();
        List<Object> second = new ArrayList<>();
        describe(new Link(x.name(), x.meaning(), null), first);
        describe(new Link(y.name(), y.meaning(), null), second);
        areAlike &= first.equals(second);
      }
    }
    return areAlike;
  }

  /** Returns the first list itself if it covers the second. */
  private @Nullable Link joined(@Nullable Link earlier, @Nullable Link next) {
    if (earlier == null || next == null) {
      return null;
    }
    Link rest = joined(earlier.rest(), next.rest());
    Meaning old = earlier.meaning();
    Meaning meaning = next.meaning();
    Evaluated both = widened(old.evaluated(), meaning.evaluated());
    int traits = old.traits() | meaning.traits();
    if (meaning != old && old.operator() == null && !areOfOneMoment(old, meaning)) {
      throw new AnalysisLimit();
    } else if (both == old.evaluated() && traits == old.traits()) {
      return rest == earlier.rest() ? earlier : new Link(earlier.name(), old, rest);
    }
    Environment scope = old.scope() == null || old.traits() == 0 ? meaning.scope() : old.scope();
    return new Link(earlier.name(), new Meaning(both, traits, null, null, scope, 0), rest);
  }

  /** Whether two arguments were evaluated in the same states, or do not depend on any. */
  private static boolean areOfOneMoment(Meaning a, Meaning b) {
    Environment first = a.traits() == 0 ? null : a.scope();
    Environment second = b.traits() == 0 ? null : b.scope();
    return first == null
        || second == null
        || (first.isPrimed() == second.isPrimed()
            && (first.stage() == second.stage() || ((a.traits() | b.traits()) & PRIME) == 0));
  }
}
