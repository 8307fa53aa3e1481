package fathom.tla.analysis;

import fathom.tla.analysis.Dependence.Form;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the {@link Footprint} of an action or a rule. A value that reaches an operation which can
 * fail on it is read. An operation cannot fail if the shapes of its operands rule that out; the
 * overflow of a sum does not count.
 */
final class FlowAnalysis extends AbstractInterpreter<Dependence> {
  private static final Dependence CONSTANT = Dependence.of(Uses.NONE, Uses.NONE, true);
  private static final Dependence PARTIAL = Dependence.of(Uses.NONE, Uses.NONE, false);

  private final ShapeAnalysis shapes;
  private final boolean trustsMovedDomains;

  /**
   * Makes the analysis of one spec.
   *
   * @param trustsMovedDomains whether the symmetry, if any, maps the domain of a function onto
   *     itself when that is the same in all reachable states
   */
  FlowAnalysis(ShapeAnalysis shapes, boolean trustsMovedDomains) {
    super(shapes.freeNames);
    this.shapes = shapes;
    this.trustsMovedDomains = trustsMovedDomains;
  }

  Footprint ofAction(Node action) {
    return of(action).asAction();
  }

  /** A rule assigns nothing: it is tested on a state or on a whole step. */
  Footprint ofRule(Node rule) {
    return of(rule).asTest();
  }

  /** Returns the parts in which two states agree if the expression has one value in both. */
  Set<StatePath> heldBy(Node expression) {
    return of(expression).holds();
  }

  private Dependence of(Node formula) {
    return fixpoint(() -> evaluate(formula, Locals.none()));
  }

  /** A recursion may not end. */
  @Override
  Dependence bottom() {
    return PARTIAL;
  }

  @Override
  Dependence join(Dependence a, Dependence b) {
    return Dependence.ofAll(List.of(a, b)).doing(a.asAction().or(b.asAction()));
  }

  @Override
  Dependence passed(Dependence argument) {
    return argument.map(Uses::asArgument);
  }

  @Override
  Dependence returned(Subroutine target, Dependence result, List<Dependence> arguments) {
    Uses given = Dependence.ofAll(arguments).all();
    return arguments.isEmpty() ? result : result.map(uses -> uses.placedBy(given));
  }

  @Override
  Dependence transfer(Node node, Locals<Dependence> locals) {
    if (node instanceof Node.Variable variable) {
      return input(new StatePath(variable.index()), node, Form.VARIABLE);
    } else if (node instanceof Node.Level) {
      return input(StatePath.LEVEL, node, Form.OTHER);
    } else if (node instanceof Node.Literal literal) {
      return literal.expr() instanceof Expr.Invalid ? PARTIAL : CONSTANT;
    } else if (node instanceof Node.Builtin builtin) {
      List<Dependence> operands = new ArrayList<>();
      builtin.arguments().forEach(argument -> operands.add(evaluate(argument, locals)));
      return withAction(builtin.operator(), operands, builtin(builtin, operands));
    } else if (node instanceof Node.Native operator) {
      return library(operator, locals);
    } else if (node instanceof Node.Binding binding) {
      return binding(binding, locals);
    } else if (node instanceof Node.Except except) {
      return except(except, locals);
    }
    Uses outside = Uses.of(StatePath.OUTSIDE, node.place());
    return Dependence.of(outside, outside, false);
  }

  private static Dependence input(StatePath path, Node node, Form form) {
    return Dependence.of(Uses.of(path, node.place()), Uses.NONE, true).as(form, Set.of(path));
  }

  private static Dependence failingUnless(boolean isSafe, Dependence result) {
    return isSafe ? result : result.failingOn(result);
  }

  private Dependence builtin(Node.Builtin node, List<Dependence> operands) {
    Dependence all = Dependence.ofAll(operands);
    List<Shape> types = node.arguments().stream().map(shapes::shapeOf).toList();
    Shape any =
        node.is(Operator.TUPLE) || node.is(Operator.RECORD) ? Shape.NONE : Shape.union(types);
    return switch (node.operator()) {
      case TRUE, FALSE, BOOLEAN -> all;
      case PRIME ->
          operands.get(0).form() == Form.VARIABLE ? all.as(Form.PRIMED_VARIABLE, Set.of()) : all;
      case TUPLE, RECORD -> {
        Set<StatePath> held = new HashSet<>();
        operands.forEach(operand -> held.addAll(operand.holds()));
        boolean isPlain = operands.stream().allMatch(Dependence::isVariables);
        yield all.as(isPlain && node.is(Operator.TUPLE) ? Form.VARIABLES : Form.OTHER, held);
      }
      // One operand decides whether another is evaluated, and so whether that can fail.
      case AND, OR, IMPLIES, NOT, EQUIVALENT ->
          failingUnless(all.isTotal() && any.isOnly(Shape.BOOLEAN), all);
      case IF ->
          all.isTotal() && types.get(0).isOnly(Shape.BOOLEAN)
              ? all
              : all.failingOn(operands.get(0));
      case CASE -> {
        Dependence result = all;
        for (int i = 0; i + 1 < operands.size(); i += 2) {
          result = result.failingOn(operands.get(i));
        }
        yield result;
      }
      case EQUAL, NOT_EQUAL, SET -> failingUnless(any.isComparable(), all);
      case CUP -> failingUnless(any.isSet() && any.isComparable(), all);
      // These need not evaluate all of their second operand.
      case CAP, SET_MINUS, SUBSET_OR_EQUAL ->
          failingUnless(all.isTotal() && any.isSet() && any.isComparable(), all);
      case IN, NOT_IN ->
          failingUnless(
              all.isTotal()
                  && types.get(1).isSet()
                  && types.get(1).elements().join(types.get(0)).isComparable(),
              all);
      case DOMAIN -> failingUnless(any.isFunction(), all);
      case APPLY ->
          select(all, operands.get(0), types.get(0), node.arguments().get(1), operands.get(1));
      case ENABLED -> {
        Uses enabling = operands.get(0).asAction().enabling();
        yield Dependence.of(enabling, enabling, false);
      }
      default -> failingUnless(false, all);
    };
  }

  /** Adds the failures of a lookup. If the domain is always the same, only the key decides. */
  private Dependence select(
      Dependence result, Dependence function, Shape shape, Node keyNode, Dependence key) {
    if (shape.alwaysHas(keyNode.literal())) {
      return result;
    }
    boolean isFixed = shape.hasOneDomain() && (trustsMovedDomains || !shape.keys().hasMoved());
    return isFixed ? result.failingOn(key) : result.failingOn(function).failingOn(key);
  }

  /** Follows {@code compile.Actions}, which decides where an expression assigns. */
  private static Dependence withAction(
      Operator operator, List<Dependence> operands, Dependence result) {
    Footprint action =
        switch (operator) {
          case AND ->
              operands.stream().map(Dependence::asAction).reduce(Footprint.NONE, Footprint::and);
          case OR ->
              operands.stream().map(Dependence::asAction).reduce(Footprint.NONE, Footprint::or);
          case IF, CASE, IMPLIES -> {
            Footprint arms = Footprint.NONE;
            for (int i = 0; i < operands.size(); i++) {
              boolean isTest =
                  operator == Operator.CASE ? i % 2 == 0 && i + 1 < operands.size() : i == 0;
              arms = arms.or(isTest ? operands.get(i).asTest() : operands.get(i).asAction());
            }
            yield arms;
          }
          case EQUAL, IN, SUBSET_OR_EQUAL ->
              operands.get(0).form() == Form.PRIMED_VARIABLE
                  ? assignment(operator, operands.get(0).value(), operands.get(1))
                  : null;
          case UNCHANGED -> unchanged(operands.get(0));
          case BOX_ACTION -> operands.get(0).asAction().or(unchanged(operands.get(1)));
          case ANGLE_ACTION -> operands.get(0).asAction().or(operands.get(1).asTest());
          default -> null;
        };
    return action == null ? result : result.doing(action);
  }

  private static Footprint assignment(Operator operator, Uses target, Dependence right) {
    if (operator != Operator.EQUAL) {
      // Whether there is a step depends on the set.
      return Footprint.writing(target, right.value(), right.all());
    }
    return right.form() == Form.VARIABLE && right.value().has(target.places().firstKey())
        ? Footprint.copying(target)
        : Footprint.writing(target, right.value(), right.failure());
  }

  private static Footprint unchanged(Dependence operand) {
    return operand.isVariables() ? Footprint.copying(operand.value()) : operand.asTest();
  }

  private Dependence except(Node.Except except, Locals<Dependence> locals) {
    Dependence base = evaluate(except.base(), locals);
    Dependence old = Dependence.ofAll(List.of(base));
    Shape shape = shapes.shapeOf(except.base());
    for (Node keyNode : except.path()) {
      Dependence key = evaluate(keyNode, locals);
      old = select(Dependence.ofAll(List.of(old, key)), old, shape, keyNode, key);
      shape = shape.valuesAt(keyNode.literal());
    }
    Dependence value = evaluate(except.value(), locals.with(except.at(), old));
    return Dependence.ofAll(List.of(old, value));
  }

  private Dependence binding(Node.Binding binding, Locals<Dependence> outer) {
    Locals<Dependence> locals = outer;
    List<Dependence> sets = new ArrayList<>();
    boolean isPlain = true;
    for (Node.Range range : binding.ranges()) {
      Dependence set = range.set() == null ? PARTIAL : evaluate(range.set(), locals);
      sets.add(set);
      isPlain &= !range.isTuple() && range.set() != null && shapes.shapeOf(range.set()).isSet();
      for (Symbol.Declared name : range.names()) {
        locals = locals.with(name, Dependence.of(set.value(), Uses.NONE, true));
      }
    }
    if (binding.self() != null) {
      locals = locals.with(binding.self(), PARTIAL);
    }
    Dependence range = Dependence.ofAll(sets);
    Dependence body = evaluate(binding.body(), locals);
    Dependence all = Dependence.ofAll(List.of(range, body));
    if (binding.binder() == Expr.Binder.FUNCTION && binding.self() == null) {
      return isPlain && all.isTotal() ? all : all.failingOn(range);
    }
    Dependence result = all.failingOn(all);
    return switch (binding.binder()) {
      case EXISTS -> result.doing(range.asTest().or(body.asAction()));
      case FOR_ALL -> result.doing(range.asTest().or(body.asAction().and(body.asAction())));
      default -> result;
    };
  }

  private Dependence library(Node.Native node, Locals<Dependence> locals) {
    List<Dependence> operands = new ArrayList<>();
    for (Node argument : node.arguments()) {
      // The native's other arguments are counted below, so only what the operator adds matters.
      operands.add(
          isOperator(argument)
              ? applyToAll(argument, locals, PARTIAL)
              : evaluate(argument, locals));
    }
    Dependence all = Dependence.ofAll(operands);
    List<Shape> types = node.arguments().stream().map(shapes::shapeOf).toList();
    return switch (node.name()) {
      case "Naturals!+",
          "Naturals!-",
          "Naturals!<",
          "Naturals!>",
          "Naturals!\\leq",
          "Naturals!\\geq" -> {
        Dependence result = all;
        for (int i = 0; i < 2; i++) {
          result = types.get(i).isOnly(Shape.INTEGER) ? result : result.failingOn(operands.get(i));
        }
        yield result;
      }
      case "Naturals!%", "Naturals!\\div" ->
          failingUnless(
              types.get(0).isOnly(Shape.INTEGER)
                  && node.arguments().get(1).literal() instanceof Integer divisor
                  && divisor > 0,
              all);
      case "Sequences!Len", "Sequences!Append" ->
          types.get(0).isSequence() ? all : all.failingOn(operands.get(0));
      case "Sequences!\\o" ->
          failingUnless(
              Shape.union(types).isSequence() || Shape.union(types).isOnly(Shape.STRING), all);
      case "FiniteSets!Cardinality" -> failingUnless(all.isTotal() && types.get(0).isSet(), all);
      case "TLC!:>", "TLC!ToString" -> all;
      case "TLC!@@" ->
          failingUnless(
              Shape.union(types).isFunction() && Shape.union(types).keys().isComparable(), all);
      // What is printed, and the message of an assertion, are no part of a verdict.
      case "TLC!PrintT" -> Dependence.of(Uses.NONE, all.failure(), all.isTotal());
      case "TLC!Print" -> Dependence.of(operands.get(1).value(), all.failure(), all.isTotal());
      case "TLC!Assert" ->
          Dependence.of(Uses.NONE, all.failure(), false).failingOn(operands.get(0));
      default -> failingUnless(false, all);
    };
  }
}
