package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.OrderIndependence;
import fathom.tla.analysis.flow.Environment.Meaning;
import fathom.tla.analysis.flow.Environment.Stage;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Mapping;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.analysis.shape.Types;
import fathom.tla.syntax.Expr.Binder;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the constructs that bind names. The body is evaluated for each element of a small
 * constant set where that pays, and otherwise once for all elements.
 */
record Quantifiers(Interpreter interpreter) {
  /** How often nested binders may repeat an evaluation. */
  private static final int MAX_REPEATS = 1024;

  /** A set of anything but processes is taken apart only up to this size. */
  private static final int MAX_SMALL = 8;

  /** One evaluation of a body, and the elements that it stands for. */
  record Instance(Environment environment, List<Shape> elements) {
    Shape key() {
      return elements.size() == 1
          ? elements.get(0)
          : Shape.function(Mapping.tuple(elements.toArray(new Shape[0])), Dependencies.NONE);
    }
  }

  /**
   * The evaluations of a body.
   *
   * @param isExact whether each stands for one known combination of elements, and all are taken
   * @param presence what decides which of them are taken
   */
  record Instances(List<Instance> all, Shape[] sets, boolean isExact, Dependencies presence) {
    boolean haveAll(int flag) {
      boolean haveAll = true;
      for (Shape set : sets) {
        haveAll &= set.has(flag);
      }
      return haveAll;
    }

    int unlisted() {
      int flags = 0;
      for (Shape set : sets) {
        flags |= set.flags & Shape.UNLISTED;
      }
      return flags;
    }
  }

  Instances instances(Node.Binding binding, Environment outer) {
    Shape[] sets = new Shape[binding.ranges().size()];
    List<Instance> all = List.of(new Instance(outer, List.of()));
    boolean isExact = true;
    Dependencies presence = Dependencies.NONE;
    for (int i = 0; i < sets.length; i++) {
      Node.Range range = binding.ranges().get(i);
      Shape set = setOf(binding, range, outer);
      sets[i] = set;
      List<Shape> elements = List.of(set.elements());
      int repeats = outer.repeats() * Math.max(1, all.size());
      Value[] listed = listed(binding, set, repeats, outer);
      if (listed != null) {
        elements = new ArrayList<>();
        for (Value element : listed) {
          elements.add(Shape.of(element));
        }
      }
      isExact &= listed != null && set.constant != null;
      presence = presence.plus(listed != null ? set.all() : set.own.exact());
      List<Instance> more = new ArrayList<>();
      for (Instance instance : all) {
        for (Shape element : elements) {
          more.add(bound(binding, range, element, instance, elements.size()));
        }
      }
      all = more;
    }
    return new Instances(all, sets, isExact, presence);
  }

  private Shape setOf(Node.Binding binding, Node.Range range, Environment environment) {
    if (range.set() == null) {
      interpreter.fail(binding, Dependencies.NONE);
      return Shape.any(Interpreter.ALL_ATOMS, Dependencies.NONE, Shape.UNLISTED);
    }
    Shape set = interpreter.evaluate(range.set(), environment);
    interpreter.observations.note(range.set(), set);
    if (!set.isListedSet()) {
      interpreter.fail(binding, set.all());
    }
    return set;
  }

  /** Returns the elements for which the body is to be evaluated one by one, if it is. */
  private Value @Nullable [] listed(
      Node.Binding binding, Shape set, int repeats, Environment environment) {
    Interpreter.Splitting splitting = interpreter.splitting;
    if (set.constant instanceof FiniteSet elements) {
      int size = elements.size();
      boolean isProcesses =
          size <= MAX_SMALL
              || (interpreter.cells != null && interpreter.cells.areKeys(elements.elements));
      boolean pays =
          binding.binder() == Binder.FUNCTION
              ? size <= Mapping.MAX_KEYS
              : (isProcesses && (splitting != null || environment.stage() == Stage.STUTTERING));
      boolean fits = (long) size * repeats <= MAX_REPEATS;
      boolean isConstant =
          !pays && fits && interpreter.invocations.isConstant(binding, environment);
      return size <= 1 || (fits && (pays || isConstant)) ? elements.elements : null;
    }
    boolean isQuantifier = binding.binder() == Binder.EXISTS || binding.binder() == Binder.FOR_ALL;
    Shape element = set.elements();
    return isQuantifier
            && splitting != null
            && repeats <= MAX_REPEATS / MAX_SMALL
            && splitting.allows(element)
        ? element.scalars.options
        : null;
  }

  private Instance bound(
      Node.Binding binding, Node.Range range, Shape element, Instance outer, int times) {
    Environment environment = outer.environment().repeated(times);
    List<Symbol.Declared> names = range.names();
    for (int i = 0; i < names.size(); i++) {
      Shape value = range.isTuple() ? element.at(IntValue.of(i + 1)) : element;
      environment = environment.with(names.get(i), Meaning.of(value));
    }
    Mapping tuple = element.mapping;
    boolean fits =
        tuple != null && element.isFixed() && tuple.isSequence && tuple.keys.length == names.size();
    if (range.isTuple() && !fits && !element.isNone()) {
      interpreter.fail(binding, element.all());
    }
    List<Shape> elements = new ArrayList<>(outer.elements());
    elements.add(element);
    Node set = range.set();
    return new Instance(
        set == null ? environment : KnownFacts.bound(range, set, environment), elements);
  }

  Shape evaluate(Node.Binding binding, Environment environment) {
    if (binding.self() != null) {
      return recursiveFunction(binding, binding.self(), environment);
    }
    Instances instances = instances(binding, environment);
    boolean isTest = binding.binder() != Binder.MAP && binding.binder() != Binder.FUNCTION;
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape[] bodies = new Shape[instances.all().size()];
    for (int i = 0; i < bodies.length; i++) {
      Environment inner = instances.all().get(i).environment();
      bodies[i] =
          isTest
              ? interpreter.connectives.test(binding.body(), inner)
              : interpreter.evaluate(binding.body(), inner);
    }
    Failure failure = interpreter.swapFailure(outer);
    if (failure.isPossible()) {
      // The order of the elements decides which failure comes first, and whether any is reached.
      Dependencies order = Interpreter.all(instances.sets()).at(binding.place());
      boolean mayStop = isTest && binding.binder() != Binder.FILTER;
      interpreter.fail(
          failure.onlyIf(ALWAYS, mayStop ? order.plus(Interpreter.all(bodies)) : order));
      if (mayStop || mayBeEvaluatedInPart(binding, instances, bodies)) {
        interpreter.observations.noteEarlyExit(binding, failure);
      }
    }
    return switch (binding.binder()) {
      case EXISTS, FOR_ALL -> quantified(binding.binder() == Binder.EXISTS, instances, bodies);
      case CHOOSE -> chosen(binding, instances, bodies, environment);
      case FILTER -> filtered(binding, instances, bodies);
      case MAP -> mapped(binding, instances, bodies);
      case FUNCTION -> function(binding, instances, bodies);
      default -> throw new AnalysisLimit();
    };
  }

  /** Whether a set is lazy, or is made of lazy ones, so that its user may stop before its end. */
  private static boolean mayBeEvaluatedInPart(
      Node.Binding binding, Instances instances, Shape[] bodies) {
    return switch (binding.binder()) {
      case FILTER -> LazySets.mayBeLazy(binding.children().get(0), instances.sets()[0]);
      case MAP -> LazySets.mayBeLazy(binding.body(), joined(bodies));
      default -> false;
    };
  }

  private Shape quantified(boolean deciding, Instances instances, Shape[] bodies) {
    Condition isDecided = NEVER;
    Condition isNot = ALWAYS;
    for (Shape body : bodies) {
      isDecided = isDecided.or(Connectives.when(body, deciding));
      isNot = instances.isExact() ? isNot.and(Connectives.when(body, !deciding)) : isNot;
    }
    Dependencies decider = instances.presence().plus(Interpreter.all(bodies));
    return deciding
        ? interpreter.truth(isDecided, isNot, decider)
        : interpreter.truth(isNot, isDecided, decider);
  }

  private Shape chosen(
      Node.Binding binding, Instances instances, Shape[] bodies, Environment environment) {
    Shape set = instances.sets()[0];
    Dependencies decider = set.all().plus(Interpreter.all(bodies));
    Node setNode = binding.ranges().get(0).set();
    boolean hasElement =
        set.has(Shape.NON_EMPTY)
            || (setNode != null && KnownFacts.isNonEmpty(setNode, environment));
    boolean isFound =
        hasElement
            && set.elements().isOnly(Scalars.INTEGERS)
            && OrderIndependence.findsExtreme(binding);
    Shape result = Shape.NONE;
    for (int i = 0; i < bodies.length; i++) {
      if (Connectives.when(bodies[i], true) != NEVER) {
        result = Shapes.join(result, passing(binding, instances.all().get(i)));
      }
      if (Connectives.when(bodies[i], false) == NEVER) {
        isFound |= instances.isExact() || hasElement;
        // Scalars are tried in the order in which they are listed here.
        if (set.elements().isScalar()) {
          break;
        }
      }
    }
    if (!isFound) {
      interpreter.fail(binding, decider);
    }
    return result.constant != null ? result : result.plus(decider);
  }

  /** Returns the element of an instance, with what a test of its fields has shown. */
  private Shape passing(Node.Binding binding, Instance instance) {
    Node.Range range = binding.ranges().get(0);
    Shape element = instance.key();
    if (range.isTuple() || element.mapping == null || !element.mapping.hasOptional()) {
      return element;
    }
    Environment passed =
        KnownFacts.assume(interpreter, binding.body(), true, instance.environment());
    return passed.get(range.names().get(0)).evaluated().value();
  }

  private Shape filtered(Node.Binding binding, Instances instances, Shape[] bodies) {
    List<Shape> kept = new ArrayList<>();
    Shape element = Shape.NONE;
    boolean isConstant = instances.isExact();
    for (int i = 0; i < bodies.length; i++) {
      if (Connectives.when(bodies[i], true) != NEVER) {
        kept.add(passing(binding, instances.all().get(i)));
        element = Shapes.join(element, kept.get(kept.size() - 1));
        isConstant &= bodies[i].constant != null;
      }
    }
    return isConstant
        ? interpreter.sets.enumeration(binding, kept.toArray(new Shape[0]))
        : Shape.setOf(
            element, instances.presence().plus(Interpreter.all(bodies)), instances.unlisted());
  }

  private Shape mapped(Node.Binding binding, Instances instances, Shape[] bodies) {
    if (instances.isExact()) {
      return interpreter.sets.enumeration(binding, bodies);
    }
    Shape element = joined(bodies);
    if (element.has(Shape.UNLISTED) || !Shapes.areComparable(element, element)) {
      interpreter.failToSort(
          binding, element, element.all().plus(Interpreter.all(instances.sets())));
    }
    int flags = instances.unlisted() | (instances.haveAll(Shape.NON_EMPTY) ? Shape.NON_EMPTY : 0);
    return Shape.setOf(element, instances.presence(), flags);
  }

  private static Shape joined(Shape[] shapes) {
    Shape all = Shape.NONE;
    for (Shape shape : shapes) {
      all = Shapes.join(all, shape);
    }
    return all;
  }

  private static Shape function(Node.Binding binding, Instances instances, Shape[] bodies) {
    Shape[] keys = new Shape[bodies.length];
    Value[] listed = new Value[bodies.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = instances.all().get(i).key();
      listed[i] = Objects.requireNonNullElse(keys[i].constant, FiniteSet.EMPTY);
    }
    if (instances.isExact()) {
      return Shape.function(Mapping.of(listed, bodies), Dependencies.NONE);
    }
    Value domain = instances.sets().length == 1 ? instances.sets()[0].constant : null;
    Node set = Objects.requireNonNullElse(binding.ranges().get(0).set(), binding).unfolded();
    boolean isSequence =
        instances.sets().length == 1
            && set.nativeName().equals("Naturals!..")
            && Integer.valueOf(1).equals(set.children().get(0).literal());
    Mapping mapping = Mapping.summary(joined(keys), joined(bodies), isSequence, domain);
    Shape function = Shape.function(mapping, Interpreter.all(instances.sets()));
    return function.withFlags(function.flags | instances.unlisted());
  }

  /** Such a function is computed at the keys that are asked for, and may not end. */
  private Shape recursiveFunction(Node.Binding binding, Symbol.Declared self, Environment outer) {
    Instances instances = instances(binding, outer);
    Shape keys = Shape.NONE;
    for (Instance instance : instances.all()) {
      keys = Shapes.join(keys, instance.key());
    }
    Dependencies domain = Interpreter.all(instances.sets());
    Shape values = Shape.NONE;
    while (true) {
      Shape function = Shape.function(Mapping.summary(keys, values, false, null), domain);
      function = function.withFlags(Shape.UNLISTED);
      Shape more = values;
      for (Instance instance : instances.all()) {
        Environment inner = instance.environment().with(self, Meaning.of(function));
        more = Types.widened(more, interpreter.evaluate(binding.body(), inner));
      }
      if (more == values) {
        interpreter.fail(binding, function.all());
        return function;
      }
      values = more;
    }
  }
}
