package fathom.tla.analysis;

import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.ModelValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Infers the {@link Shape} of every expression, in any reachable state. A variable has the shape of
 * all that is assigned to it. Whatever looks like an assignment counts as one, wherever it stands.
 */
final class ShapeAnalysis extends AbstractInterpreter<ShapeAnalysis.Typed> {
  private final Predicate<String> isMoved;

  /** By a variable's index, or by the subroutine that replaces an instance's variable. */
  private final Map<Object, Shape> assigned = new HashMap<>();

  private final IdentityHashMap<Node, Shape> shapes = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Object> domains = new IdentityHashMap<>();

  /** A shape, and the variable that the expression is, as a key of {@link #assigned}. */
  record Typed(Shape shape, @Nullable Object variable, boolean isPrimed) {
    Typed(Shape shape) {
      this(shape, null, false);
    }
  }

  /** Where unprimed variables are assigned, a call has other effects than elsewhere. */
  private final boolean isInitial;

  private ShapeAnalysis(FreeNames freeNames, Predicate<String> isMoved, boolean isInitial) {
    super(freeNames);
    this.isMoved = isMoved;
    this.isInitial = isInitial;
  }

  /**
   * Analyses a spec.
   *
   * @param isMoved whether the symmetry moves the model value of a name
   */
  static ShapeAnalysis of(ResolvedSpec spec, FreeNames freeNames, Predicate<String> isMoved) {
    ShapeAnalysis initial = new ShapeAnalysis(freeNames, isMoved, true);
    initial.infer(spec.initial());
    ShapeAnalysis later = new ShapeAnalysis(freeNames, isMoved, false);
    later.assigned.putAll(initial.assigned);
    later.domains.putAll(initial.domains);
    later.shapes.putAll(initial.shapes);
    later.infer(spec.afterInitial());
    return later;
  }

  private void infer(List<Node> formulas) {
    fixpoint(() -> formulas.stream().map(formula -> evaluate(formula, Locals.none())).toList());
  }

  /** Returns the shape of a node, over all the calls that reach it. */
  Shape shapeOf(Node node) {
    return shapes.getOrDefault(node, Shape.ANY);
  }

  @Override
  Typed bottom() {
    return new Typed(Shape.NONE);
  }

  @Override
  Typed join(Typed a, Typed b) {
    return new Typed(a.shape().join(b.shape()));
  }

  @Override
  Typed returned(Subroutine target, Typed result, List<Typed> arguments) {
    if (!target.replacesVariable() || result.variable() != null) {
      return result;
    }
    return new Typed(result.shape().join(assigned.getOrDefault(target, Shape.NONE)), target, false);
  }

  @Override
  Typed evaluate(Node node, Locals<Typed> locals) {
    Typed result = super.evaluate(node, locals);
    shapes.merge(node, result.shape(), Shape::join);
    return result;
  }

  private Shape shape(Node node, Locals<Typed> locals) {
    return evaluate(node, locals).shape();
  }

  @Override
  Typed transfer(Node node, Locals<Typed> locals) {
    if (node instanceof Node.Variable variable) {
      return new Typed(
          assigned.getOrDefault(variable.index(), Shape.NONE), variable.index(), false);
    } else if (node instanceof Node.Builtin builtin) {
      List<Typed> operands = new ArrayList<>();
      builtin.arguments().forEach(argument -> operands.add(evaluate(argument, locals)));
      if (builtin.operator() == Operator.PRIME) {
        return new Typed(operands.get(0).shape(), operands.get(0).variable(), true);
      }
      noteAssignment(builtin.operator(), operands);
      return new Typed(builtin(builtin, operands.stream().map(Typed::shape).toList()));
    } else if (node instanceof Node.Literal literal) {
      return new Typed(literal(literal.expr()));
    } else if (node instanceof Node.Native operator) {
      return new Typed(library(operator, locals));
    } else if (node instanceof Node.Binding binding) {
      return new Typed(binding(binding, locals));
    } else if (node instanceof Node.Except except) {
      return new Typed(updated(shape(except.base(), locals), except, 0, locals));
    }
    return new Typed(node instanceof Node.Level ? Shape.INTEGER : Shape.ANY);
  }

  private void noteAssignment(Operator operator, List<Typed> operands) {
    Shape value =
        switch (operator) {
          case EQUAL -> operands.get(1).shape();
          case IN -> operands.get(1).shape().elements();
          case SUBSET_OR_EQUAL -> Shape.setOf(operands.get(1).shape().elements());
          default -> null;
        };
    Object variable = value == null ? null : operands.get(0).variable();
    if (value != null && variable != null && (isInitial || operands.get(0).isPrimed())) {
      Shape old = assigned.getOrDefault(variable, Shape.NONE);
      Shape both = old.join(value);
      if (!both.equals(old)) {
        assigned.put(variable, both);
        revised();
      }
    }
  }

  private Shape literal(Expr expr) {
    if (expr instanceof Expr.ModelValue model) {
      boolean moves = isMoved.test(model.name());
      return ModelValue.isTyped(model.name()) ? Shape.unknown(moves) : Shape.modelValue(moves);
    }
    return expr instanceof Expr.Int
        ? Shape.INTEGER
        : expr instanceof Expr.Text ? Shape.STRING : Shape.NONE;
  }

  private static Shape builtin(Node.Builtin node, List<Shape> operands) {
    return switch (node.operator()) {
      case BOOLEAN -> Shape.setOf(Shape.BOOLEAN);
      case STRING -> Shape.setOf(Shape.STRING);
      case IF -> operands.get(1).join(operands.get(2));
      case CASE -> {
        Shape arms = operands.get(operands.size() - 1);
        for (int i = 1; i < operands.size(); i += 2) {
          arms = arms.join(operands.get(i));
        }
        yield arms;
      }
      case CUP, CAP -> Shape.setOf(Shape.union(elements(operands)));
      case SET_MINUS -> Shape.setOf(operands.get(0).elements());
      case POWER_SET -> Shape.setOf(Shape.setOf(operands.get(0).elements()));
      case UNION -> Shape.setOf(operands.get(0).elements().elements());
      case PRODUCT -> Shape.setOf(Shape.tuple(elements(operands)));
      case SET -> Shape.setOf(Shape.union(operands));
      case TUPLE -> Shape.tuple(operands);
      case RECORD -> record(node, operands);
      case RECORD_SET -> Shape.setOf(record(node, elements(operands)));
      case FUNCTION_SET ->
          Shape.setOf(Shape.function(null, operands.get(0).elements(), operands.get(1).elements()));
      case APPLY -> operands.get(0).valuesAt(node.arguments().get(1).literal());
      case DOMAIN -> Shape.setOf(operands.get(0).keys());
      case PRIME -> operands.get(0);
      // The last operand of a connective may be any value.
      case AND, OR, IMPLIES ->
          operands.isEmpty()
              ? Shape.BOOLEAN
              : Shape.BOOLEAN.join(operands.get(operands.size() - 1));
      default -> Shape.BOOLEAN;
    };
  }

  private static List<Shape> elements(List<Shape> sets) {
    return sets.stream().map(Shape::elements).toList();
  }

  private static Shape record(Node.Builtin node, List<Shape> operands) {
    Map<Object, Shape> fields = new HashMap<>();
    for (int i = 0; i < operands.size(); i += 2) {
      Object name = Objects.requireNonNull(node.arguments().get(i).literal());
      fields.merge(name, operands.get(i + 1), Shape::join);
    }
    return Shape.record(fields);
  }

  private Shape updated(Shape base, Node.Except except, int depth, Locals<Typed> locals) {
    if (depth == except.path().size()) {
      return shape(except.value(), locals.with(except.at(), new Typed(base)));
    }
    evaluate(except.path().get(depth), locals);
    Object key = except.path().get(depth).literal();
    return base.with(key, updated(base.valuesAt(key), except, depth + 1, locals));
  }

  private Shape binding(Node.Binding binding, Locals<Typed> outer) {
    Locals<Typed> locals = outer;
    List<Shape> bound = new ArrayList<>();
    for (Node.Range range : binding.ranges()) {
      Shape element = range.set() == null ? Shape.ANY : shape(range.set(), locals).elements();
      bound.add(element);
      int position = 0;
      for (Symbol.Declared name : range.names()) {
        position++;
        locals =
            locals.with(name, new Typed(range.isTuple() ? element.valuesAt(position) : element));
      }
    }
    Shape key = bound.size() == 1 ? bound.get(0) : Shape.tuple(bound);
    if (binding.self() != null) {
      Shape function = Shape.NONE;
      for (Shape old = null; !function.equals(old); ) {
        old = function;
        Shape value = shape(binding.body(), locals.with(binding.self(), new Typed(old)));
        function = old.join(Shape.function(null, key, value));
      }
      return function;
    }
    Shape body = shape(binding.body(), locals);
    return switch (binding.binder()) {
      case CHOOSE -> key;
      case FILTER -> Shape.setOf(key);
      case MAP -> Shape.setOf(body);
      case FUNCTION -> Shape.function(constantDomain(binding), key, body);
      default -> Shape.BOOLEAN;
    };
  }

  private @Nullable Object constantDomain(Node.Binding function) {
    List<Object> sets = new ArrayList<>();
    for (Node.Range range : function.ranges()) {
      if (range.set() == null || !freeNames.isConstant(range.set())) {
        return null;
      }
      sets.add(domains.computeIfAbsent(range.set().unfolded(), set -> new Object()));
    }
    return sets;
  }

  private Shape library(Node.Native node, Locals<Typed> locals) {
    List<Shape> values = new ArrayList<>();
    for (Node argument : node.arguments()) {
      if (!isOperator(argument)) {
        values.add(shape(argument, locals));
      }
    }
    // A native has only the model values of its arguments, and of what its operators return.
    Shape anything = Shape.unknown(values.stream().anyMatch(Shape::hasMoved));
    for (Shape old = null; !anything.equals(old); ) {
      old = anything;
      for (Node argument : node.arguments()) {
        if (isOperator(argument)) {
          anything = anything.join(applyToAll(argument, locals, new Typed(old)).shape());
        }
      }
    }
    return switch (node.name()) {
      case "Naturals!+",
          "Naturals!-",
          "Naturals!*",
          "Naturals!^",
          "Naturals!%",
          "Naturals!\\div",
          "Integers!-.",
          "Sequences!Len",
          "FiniteSets!Cardinality",
          "FiniteSetsExt!Max",
          "FiniteSetsExt!Quantify",
          "Bags!CopiesIn",
          "Bags!BagCardinality" ->
          Shape.INTEGER;
      case "Naturals!<",
          "Naturals!>",
          "Naturals!\\leq",
          "Naturals!\\geq",
          "FiniteSets!IsFiniteSet",
          "Bags!BagIn",
          "TLC!PrintT",
          "TLC!Assert" ->
          Shape.BOOLEAN;
      case "Naturals!Nat", "Integers!Int", "Naturals!.." -> Shape.setOf(Shape.INTEGER);
      case "TLC!ToString" -> Shape.STRING;
      case "TLC!Print" -> values.get(1);
      case "TLC!TLCEval" -> values.get(0);
      case "TLC!Any", "TLCExt!TLCModelValue" -> Shape.ANY;
      case "TLC!:>" -> Shape.function(null, values.get(0), values.get(1));
      case "TLC!@@" -> values.get(0).join(values.get(1));
      case "Bags!\\oplus", "Bags!\\ominus" ->
          Shape.function(null, values.get(0).keys().join(values.get(1).keys()), Shape.INTEGER);
      case "Sequences!Seq" -> Shape.setOf(Shape.sequenceOf(values.get(0).elements()));
      case "Sequences!Head" -> values.get(0).valuesAt(1);
      case "Sequences!Append" -> Shape.sequenceOf(values.get(0).valuesAt(null).join(values.get(1)));
      case "Sequences!\\o" -> subsequence(values.get(0).join(values.get(1)));
      case "Sequences!Tail", "Sequences!SubSeq", "Sequences!SelectSeq", "TLC!SortSeq" ->
          subsequence(values.get(0));
      default -> anything;
    };
  }

  /** These operators take strings too. */
  private static Shape subsequence(Shape whole) {
    if (whole.isOnly(Shape.STRING)) {
      return whole;
    }
    Shape sequence = Shape.sequenceOf(whole.valuesAt(null));
    return whole.mayBeString() ? sequence.join(Shape.STRING) : sequence;
  }
}
