package fathom.tla.analysis.flow;

import static fathom.tla.analysis.shape.Condition.ALWAYS;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.shape.Dependencies;
import fathom.tla.analysis.shape.Mapping;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the library operators that run as Java code. One that is not named here reads all of
 * its arguments, and may fail on them.
 */
record NativeOperators(Interpreter interpreter) {
  private static final Scalars STRINGS = Scalars.open(Scalars.STRINGS, 0, false);

  Shape evaluate(Node.Native node, Environment environment) {
    List<Node> arguments = node.arguments();
    if (node.name().startsWith("Naturals!") || node.name().startsWith("Integers!")) {
      return new Arithmetic(interpreter, node).of(interpreter.operands(arguments, environment));
    }
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape[] operands = new Shape[arguments.size()];
    for (int i = 0; i < operands.length; i++) {
      Node argument = arguments.get(i);
      boolean isOperator = Invocations.isOperator(argument);
      operands[i] = isOperator ? Shape.NONE : interpreter.evaluate(argument, environment);
      interpreter.observations.note(argument, operands[i]);
    }
    Failure ofOperands = interpreter.swapFailure(outer);
    Shape strict = strict(node, operands, environment);
    if (strict != null) {
      interpreter.fail(ofOperands);
      return strict;
    }
    interpreter.fail(ofOperands.onlyIf(ALWAYS, Interpreter.all(operands)));
    return switch (node.name()) {
      case "Sequences!Seq" -> sequences(node, operands[0]);
      case "Sequences!SelectSeq" -> selection(node, operands[0], environment);
      case "FiniteSets!Cardinality" -> cardinality(node, operands[0]);
      default -> unknown(node, operands, environment);
    };
  }

  /** Evaluates an operator that evaluates all of its operands, or returns null for any other. */
  private @Nullable Shape strict(Node.Native node, Shape[] operands, Environment environment) {
    return switch (node.name()) {
      case "Sequences!Len" -> length(node, operands[0]);
      case "Sequences!Head" -> head(node, operands[0], environment);
      case "Sequences!Tail" -> tail(node, operands[0], environment);
      case "Sequences!SubSeq" -> {
        Dependencies span = Interpreter.all(operands[1], operands[2]).plus(operands[0].own.exact());
        interpreter.fail(node, span);
        yield subsequence(operands[0], span);
      }
      case "Sequences!Append" -> append(node, operands[0], operands[1]);
      case "Sequences!\\o" -> concatenation(node, operands[0], operands[1]);
      case "TLC!:>" -> single(node, operands[0], operands[1]);
      case "TLC!@@" -> merged(node, operands[0], operands[1]);
      case "FiniteSetsExt!Max" -> greatest(operands[0]);
      case "TLC!ToString" -> {
        failIfUnlisted(node, operands[0]);
        yield Shape.of(STRINGS, operands[0].all());
      }
      case "TLC!TLCEval" -> {
        failIfUnlisted(node, operands[0]);
        yield operands[0];
      }
      case "TLC!PrintT", "TLC!Print" -> {
        interpreter.observations.prints = true;
        if (interpreter.shared.effort != Effort.PROOF) {
          interpreter.fail(node, Interpreter.all(operands));
        }
        yield operands.length == 1 ? Shape.TRUE : operands[1];
      }
      case "TLC!Assert" -> {
        Shape truth = interpreter.connectives.asTruth(node, operands[0]);
        var failure = new Failure(ALWAYS, truth.own.at(node.place()), true);
        interpreter.fail(failure.onlyIf(Connectives.when(truth, false), Dependencies.NONE));
        yield Shape.TRUE;
      }
      default -> null;
    };
  }

  private void failIfUnlisted(Node node, Shape value) {
    if (value.has(Shape.UNLISTED)) {
      interpreter.fail(node, value.all());
    }
  }

  private void requireSequence(Node node, Shape value) {
    failIfUnlisted(node, value);
    if (!value.isSequence()) {
      interpreter.fail(node, value.own);
    }
  }

  private Shape length(Node node, Shape sequence) {
    if (sequence.isOnly(Scalars.STRINGS)) {
      return Shape.integers(0, sequence.all());
    }
    requireSequence(node, sequence);
    Mapping mapping = sequence.mapping;
    if (mapping != null && sequence.isFixed() && mapping.domain == null && sequence.own.isEmpty()) {
      return Shape.of(IntValue.of(mapping.keys.length));
    }
    return Shape.integers(0, sequence.isSequence() ? sequence.own : sequence.own.exact());
  }

  private void requireItem(Node.Native node, Shape sequence, Environment environment) {
    requireSequence(node, sequence);
    if (!Lookups.alwaysHas(sequence, Shape.of(IntValue.of(1)))
        && !KnownFacts.isNonEmpty(node.arguments().get(0), environment)) {
      interpreter.fail(node, sequence.own);
    }
  }

  private Shape head(Node.Native node, Shape sequence, Environment environment) {
    requireItem(node, sequence, environment);
    return sequence.at(IntValue.of(1));
  }

  private Shape tail(Node.Native node, Shape sequence, Environment environment) {
    requireItem(node, sequence, environment);
    if (sequence.constant instanceof FunctionValue items
        && items.isSequence()
        && items.values.length > 0) {
      return Shape.of(
          FunctionValue.tuple(Arrays.copyOfRange(items.values, 1, items.values.length)));
    }
    return subsequence(sequence, sequence.own.exact());
  }

  /** These operators take strings too. */
  private static Shape subsequence(Shape whole, Dependencies own) {
    if (whole.isOnly(Scalars.STRINGS) && !whole.isNone()) {
      return Shape.of(STRINGS, own);
    }
    Shape sequence = Shape.function(Mapping.sequence(whole.items()), own);
    boolean mayBeString = whole.has(Shape.ANY) || (whole.scalars.kinds & Scalars.STRINGS) != 0;
    return mayBeString ? Shapes.join(sequence, Shape.of(STRINGS, own.exact())) : sequence;
  }

  private Shape append(Node node, Shape sequence, Shape item) {
    requireSequence(node, sequence);
    Mapping items = Mapping.sequence(Shapes.join(sequence.items(), item));
    return Shape.function(items, sequence.own.increased(1));
  }

  private Shape concatenation(Node node, Shape a, Shape b) {
    if (!a.isOnly(Scalars.STRINGS) || !b.isOnly(Scalars.STRINGS)) {
      requireSequence(node, a);
      requireSequence(node, b);
    }
    Dependencies own = a.own.plus(b.own);
    boolean areSequences = a.isSequence() && b.isSequence();
    return subsequence(Shapes.join(a, b), areSequences ? own : own.exact());
  }

  private Shape sequences(Node node, Shape base) {
    if (!base.isSet()) {
      interpreter.fail(node, base.own);
    }
    Shape sequence = Shape.function(Mapping.sequence(base.elements()), Dependencies.NONE);
    return Shape.setOf(sequence, base.all(), (base.flags & Shape.FULL) | Shape.UNLISTED);
  }

  private Shape selection(Node.Native node, Shape sequence, Environment environment) {
    requireSequence(node, sequence);
    Failure outer = interpreter.swapFailure(Failure.NONE);
    Shape item = sequence.inside(sequence.items());
    Shape result = interpreter.invocations.applyToAll(node.arguments().get(1), environment, item);
    Shape kept = interpreter.connectives.asTruth(node, result);
    interpreter.fail(interpreter.swapFailure(outer).onlyIf(ALWAYS, sequence.own.exact()));
    return Shape.function(Mapping.sequence(sequence.items()), sequence.own.exact().plus(kept.own));
  }

  private Shape cardinality(Node node, Shape set) {
    if (!set.isListedSet()) {
      interpreter.fail(node, set.all());
    }
    return set.constant instanceof FiniteSet listed
        ? Shape.of(IntValue.of(listed.size()))
        : Shape.integers(0, set.all());
  }

  private Shape single(Node node, Shape key, Shape value) {
    failIfUnlisted(node, key);
    Value[] keys = key.constant != null ? new Value[] {key.constant} : key.scalars.options;
    if (key.constant == null && !key.isListedScalar()) {
      return Shape.function(Mapping.summary(key, value, false, null), key.all());
    }
    Shape[] values = new Shape[keys.length];
    boolean[] isOptional = new boolean[keys.length];
    Arrays.fill(values, value);
    Arrays.fill(isOptional, keys.length > 1);
    return Shape.function(Mapping.of(keys, values, isOptional), key.all());
  }

  private @Nullable Shape merged(Node node, Shape a, Shape b) {
    if (a.has(Shape.ANY | Shape.UNLISTED) || b.has(Shape.ANY | Shape.UNLISTED)) {
      return null;
    } else if (!a.isFunction() || !b.isFunction() || !Shapes.areComparable(a.keys(), b.keys())) {
      interpreter.fail(node, a.own.plus(b.own));
    }
    return Shapes.merged(a, b);
  }

  private static @Nullable Shape greatest(Shape set) {
    if (!set.isListedSet()
        || !set.has(Shape.NON_EMPTY)
        || !set.elements().isOnly(Scalars.INTEGERS)) {
      return null;
    }
    return set.constant instanceof FiniteSet listed
        ? Shape.of(listed.get(listed.size() - 1))
        : set.elements().plus(set.all());
  }

  private Shape unknown(Node.Native node, Shape[] operands, Environment environment) {
    // A native has only the model values of its arguments, and of what its operators return.
    boolean makesAtoms = node.name().equals("TLC!Any") || node.name().endsWith("TLCModelValue");
    Shape result = Shape.any(makesAtoms ? Interpreter.ALL_ATOMS : STRINGS, Dependencies.NONE, 0);
    for (Shape operand : operands) {
      result = Shapes.join(result, operand);
    }
    for (Shape old = null; !result.equals(old); ) {
      old = result;
      for (Node argument : node.arguments()) {
        if (Invocations.isOperator(argument)) {
          Shape given = Shape.any(old.scalars, Dependencies.NONE, old.flags);
          result =
              Shapes.join(result, interpreter.invocations.applyToAll(argument, environment, given));
        }
      }
    }
    Dependencies all = result.all();
    interpreter.fail(node, all);
    return switch (node.name()) {
      case "FiniteSetsExt!Quantify", "Bags!CopiesIn", "Bags!BagCardinality" ->
          Shape.integers(Scalars.UNBOUNDED, all);
      case "FiniteSets!IsFiniteSet",
          "Bags!BagIn",
          "SequencesExt!Contains",
          "SequencesExt!IsPrefix" ->
          interpreter.unknownTruth(all);
      case "FiniteSetsExt!Max" -> operands[0].elements().plus(all);
      case "TLC!SortSeq" -> Shape.function(Mapping.sequence(operands[0].items()), all);
      case "SequencesExt!SetToSeq" -> Shape.function(Mapping.sequence(operands[0].elements()), all);
      case "Bags!\\oplus", "Bags!\\ominus" -> {
        Shape keys = Shapes.join(operands[0].keys(), operands[1].keys());
        Shape counts = Shapes.join(operands[0].items(), operands[1].items());
        Shape count = Shapes.join(counts, Shape.integers(Scalars.UNBOUNDED, Dependencies.NONE));
        yield Shape.function(Mapping.summary(keys, count, false, null), all);
      }
      case "TLC!Any", "FiniteSetsExt!kSubset", "Bags!SubBag" ->
          result.withFlags(result.flags | Shape.UNLISTED);
      default -> result;
    };
  }
}
