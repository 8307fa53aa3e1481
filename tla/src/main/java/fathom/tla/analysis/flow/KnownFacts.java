package fathom.tla.analysis.flow;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.flow.Environment.Fact;
import fathom.tla.analysis.flow.Environment.Meaning;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.syntax.Operator;
import fathom.tla.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps what guards have shown, so that a lookup behind one is known not to fail. */
final class KnownFacts {
  private KnownFacts() {}

  /** Returns the environment of what is evaluated only if a formula has some truth. */
  static Environment assume(
      Interpreter interpreter, Node formula, boolean truth, Environment outer) {
    Node node = formula.unfolded();
    if (node instanceof Node.Native) {
      return outer.knowing(node, truth);
    }
    if (!(node instanceof Node.Builtin builtin)) {
      return outer;
    }
    List<Node> parts = builtin.arguments();
    Operator operator = builtin.operator();
    if (operator == Operator.NOT) {
      return assume(interpreter, parts.get(0), !truth, outer);
    } else if (operator == (truth ? Operator.AND : Operator.OR)) {
      Environment environment = outer;
      for (Node part : parts) {
        environment = assume(interpreter, part, truth, environment);
      }
      return environment;
    } else if (operator == (truth ? Operator.EQUAL : Operator.NOT_EQUAL)) {
      return narrowed(interpreter, parts.get(0), parts.get(1), outer);
    }
    return outer.knowing(node, truth);
  }

  /** After {@code m.type = "ack"}, the record {@code m} has the fields of that kind of record. */
  private static Environment narrowed(
      Interpreter interpreter, Node left, Node right, Environment outer) {
    if (!left.is(Operator.APPLY)
        || !(left.children().get(0) instanceof Node.Local record)
        || !(left.children().get(1).literal() instanceof String name)) {
      return outer;
    }
    Meaning meaning = outer.get(record.symbol());
    Shape value = meaning.evaluated().value();
    Environment scope = meaning.scope();
    if (value.mapping == null
        || !value.mapping.hasOptional()
        || (scope != null
            && (scope.isPrimed() != outer.isPrimed() || scope.stage() != outer.stage()))) {
      return outer;
    }
    Value field = interpreter.shared.spec.names().string(name);
    interpreter.trusted = interpreter.trusted.plus(value.at(field).all().firstAt(left.place()));
    Value tag = interpreter.attempt(right, outer).value().constant;
    return tag == null
        ? outer
        : outer.with(
            record.symbol(),
            meaning.with(value.withMapping(value.mapping.whereFieldIs(field, tag))));
  }

  /** Returns the environment in which a bound name is known to be in its set. */
  static Environment bound(Node.Range range, Node set, Environment environment) {
    if (range.isTuple() || !(set.is(Operator.DOMAIN) || set instanceof Node.Native)) {
      return environment;
    }
    Node name = new Node.Local(range.names().get(0), List.of(), set.place());
    return environment.knowing(
        new Node.Builtin(Operator.IN, List.of(name, set), set.place()), true);
  }

  /** Whether a key is known to be in the domain of a function. */
  static boolean hasKey(Node function, Node key, boolean isSequence, Environment environment) {
    for (Fact fact = environment.facts(); fact != null; fact = fact.rest()) {
      List<Node> parts = fact.formula().children();
      if (fact.formula().is(fact.truth() ? Operator.IN : Operator.NOT_IN)
          && parts.get(0).isWrittenAs(key)
          && isDomain(parts.get(1).unfolded(), function, isSequence)) {
        return true;
      }
    }
    boolean isEnd = Integer.valueOf(1).equals(key.literal()) || isLength(key, function);
    return isSequence && isEnd && isNonEmpty(function, environment);
  }

  private static boolean isDomain(Node set, Node function, boolean isSequence) {
    List<Node> parts = set.children();
    if (set.is(Operator.DOMAIN)) {
      return parts.get(0).isWrittenAs(function);
    }
    return isSequence
        && set.nativeName().equals("Naturals!..")
        && parts.get(0).literal() instanceof Integer from
        && from >= 1
        && isLength(parts.get(1), function);
  }

  private static boolean isLength(Node node, Node sequence) {
    Node length = node.unfolded();
    return length.nativeName().equals("Sequences!Len")
        && length.children().get(0).isWrittenAs(sequence);
  }

  /** Whether a set or a sequence is known not to be empty. */
  static boolean isNonEmpty(Node collection, Environment environment) {
    for (Fact fact = environment.facts(); fact != null; fact = fact.rest()) {
      List<Node> parts = fact.formula().children();
      if (parts.size() != 2) {
        continue;
      }
      boolean differs = fact.formula().is(fact.truth() ? Operator.NOT_EQUAL : Operator.EQUAL);
      Node right = parts.get(1).unfolded();
      boolean isEmpty =
          (right.is(Operator.TUPLE) || right.is(Operator.SET)) && right.children().isEmpty();
      if (differs && isEmpty && parts.get(0).isWrittenAs(collection)) {
        return true;
      } else if (right.literal() instanceof Integer bound && isLength(parts.get(0), collection)) {
        Boolean ifEmpty =
            differs ? Boolean.valueOf((bound != 0) == fact.truth()) : ofZero(fact, bound);
        if (ifEmpty != null && ifEmpty != fact.truth()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns what a comparison of a length with a bound gives if the length is 0. */
  private static @Nullable Boolean ofZero(Fact fact, int bound) {
    return switch (fact.formula().nativeName()) {
      case "Naturals!<" -> 0 < bound;
      case "Naturals!>" -> 0 > bound;
      case "Naturals!\\leq" -> 0 <= bound;
      case "Naturals!\\geq" -> 0 >= bound;
      default -> null;
    };
  }
}
