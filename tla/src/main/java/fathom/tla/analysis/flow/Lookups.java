package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;
import static fathom.tla.analysis.shape.Condition.NEVER;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.flow.Environment.Meaning;
import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Mapping;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;

/** Evaluates tuples and records, and the reading and updating of functions. */
record Lookups(Interpreter interpreter) {
  Shape evaluate(Node.Builtin node, Environment environment) {
    List<Node> parts = node.arguments();
    return switch (node.operator()) {
      case TUPLE ->
          Shape.function(
              Mapping.tuple(interpreter.operands(parts, environment)), Dependencies.NONE);
      case RECORD -> record(interpreter.operands(parts, environment));
      case APPLY -> apply(node, environment);
      default -> domain(node, interpreter.evaluate(parts.get(0), environment));
    };
  }

  /** Takes names and values in turn. */
  static Shape record(Shape[] parts) {
    Value[] keys = new Value[parts.length / 2];
    Shape[] values = new Shape[keys.length];
    for (int i = 0; i < keys.length; i++) {
      Value name = parts[2 * i].constant;
      if (name == null || Arrays.asList(keys).contains(name)) {
        throw new AnalysisLimit();
      }
      keys[i] = name;
      values[i] = parts[2 * i + 1];
    }
    return Shape.function(Mapping.of(keys, values), Dependencies.NONE);
  }

  private Shape domain(Node node, Shape function) {
    if (!function.isFunction()) {
      interpreter.fail(node, function.own);
    }
    boolean isLazy = function.has(Shape.UNLISTED);
    Value fixed = function.mapping == null || isLazy ? null : function.mapping.fixedDomain();
    return fixed != null
        ? Shape.of(fixed)
        : Shape.setOf(function.keys(), function.own.exact(), isLazy ? Shape.UNLISTED : 0);
  }

  private Shape apply(Node.Builtin node, Environment environment) {
    Evaluated attempted = interpreter.attempt(node.arguments().get(0), environment);
    Shape function = attempted.value();
    Shape key = interpreter.evaluate(node.arguments().get(1), environment);
    // A function may be computed only at the keys that are asked for.
    interpreter.fail(attempted.failure().onlyIf(ALWAYS, key.all()));
    if (key.constant != null && interpreter.types != null) {
      interpreter.observations.selectedKeys.add(key.constant);
    }
    boolean isSafe =
        function.isFunction()
            && (alwaysHas(function, key)
                || KnownFacts.hasKey(
                    node.arguments().get(0),
                    node.arguments().get(1),
                    function.isSequence(),
                    environment));
    if (!isSafe) {
      boolean keyDecides = function.isFixed() && !function.has(Shape.UNLISTED);
      interpreter.fail(node, keyDecides ? key.all() : key.all().plus(function.own));
    }
    return select(function, key);
  }

  static boolean alwaysHas(Shape function, Shape key) {
    Mapping mapping = function.mapping;
    if (mapping == null || key.constant != null) {
      return mapping == null || (key.constant != null && mapping.alwaysHas(key.constant));
    }
    boolean hasAll = key.isListedScalar();
    for (Value option : key.scalars.options) {
      hasAll &= mapping.alwaysHas(option);
    }
    return hasAll;
  }

  static Shape select(Shape function, Shape key) {
    Mapping mapping = function.mapping;
    if (key.constant != null) {
      return function.at(key.constant);
    } else if (mapping == null) {
      return function.inside(Shape.NONE).plus(key.all());
    }
    Shape found = mapping.otherValues;
    for (int i = 0; i < mapping.keys.length; i++) {
      Condition isKey = key.conditionOf(mapping.keys[i]);
      if (isKey != NEVER) {
        found = Shapes.choice(found, ALWAYS, mapping.values[i], isKey, Dependencies.NONE);
      }
    }
    return function.inside(found).plus(key.all());
  }

  Shape except(Node.Except node, Environment environment) {
    Evaluated base = interpreter.attempt(node.base(), environment);
    Shape updated = updated(node, 0, base.value(), base.failure(), environment);
    interpreter.fail(base.failure());
    return updated;
  }

  /**
   * A key outside the domain leaves the function as it is, and the new value unevaluated.
   *
   * @param ofBase how the function can fail, which it may do only at the keys that are asked for
   */
  private Shape updated(
      Node.Except node, int depth, Shape old, Failure ofBase, Environment environment) {
    if (depth == node.path().size()) {
      return interpreter.evaluate(node.value(), environment.with(node.at(), Meaning.of(old)));
    }
    Shape key = interpreter.evaluate(node.path().get(depth), environment);
    interpreter.fail(ofBase.onlyIf(ALWAYS, key.all()));
    boolean isPresent = old.isFunction() && alwaysHas(old, key);
    Dependencies finding = isPresent ? Dependencies.NONE : key.all().plus(old.own.exact());
    if (!isPresent && !(old.isFunction() && Shapes.areComparable(key, old.keys()))) {
      interpreter.fail(node, finding);
    }
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape value = updated(node, depth + 1, select(old, key), ofBase, environment);
    interpreter.fail(interpreter.swapFailure(outer).onlyIf(ALWAYS, finding));
    Mapping mapping = old.mapping;
    if (mapping == null) {
      return old.has(Shape.ANY) ? Shapes.join(old, value).plus(key.all()) : Shape.NONE;
    }
    Shape[] values = mapping.values.clone();
    boolean isListed = false;
    for (int i = 0; i < values.length; i++) {
      Condition isKey = key.conditionOf(mapping.keys[i]);
      if (isKey != NEVER && key.constant != null) {
        values[i] = value;
        isListed = true;
      } else if (isKey != NEVER) {
        values[i] = Shapes.choice(value, isKey, values[i], ALWAYS, key.all());
      }
    }
    Shape others =
        isListed || !mapping.hasOthers()
            ? mapping.otherValues
            : Shapes.choice(mapping.otherValues, ALWAYS, value, ALWAYS, key.all());
    Mapping written = mapping.with(values, others, each -> key.conditionOf(each) != NEVER);
    Shape result = Shape.function(written, old.own);
    return result.withFlags(result.flags | (old.flags & Shape.UNLISTED));
  }
}
