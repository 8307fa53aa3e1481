package fathom.tla.compile.lower;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.value.Atom;
import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.InfiniteSet;
import fathom.tla.value.Sets;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lowers the language's own operators for their value. */
final class Builtins {
  private static final Primitive EQUALS_STRING = Primitive.of(ValueOrder.class, "equalsString");
  private static final Primitive EQUALS_INT = Primitives.operation("equalsInt");
  private static final Primitive SAME_TRUTH = Primitives.operation("sameTruth");
  private static final Primitive SET_OF = Primitives.operation("setOf");
  private static final Primitive RECORD = Primitives.operation("record");
  private static final Primitive FUNCTION_SET = Primitives.operation("functionSet");
  private static final Primitive WITH_VALUES = Primitive.of(FunctionValue.class, "withValues");
  private static final Primitive DOMAIN = Primitive.of(Functions.class, "domain");
  private static final Primitive IS_SUBSET = Primitive.of(Sets.class, "isSubset");
  private static final Primitive CUP = Primitive.of(Sets.class, "cup");
  private static final Primitive CAP = Primitive.of(Sets.class, "cap");
  private static final Primitive MINUS = Primitive.of(Sets.class, "minus");
  private static final Primitive UNION = Primitive.of(Sets.class, "union");
  private static final Primitive UNION_OF = Primitive.of(Sets.class, "unionOf");

  /** Up to this size, membership in a written-out set is a series of comparisons. */
  private static final int MAX_COMPARISONS = 8;

  private final Lowering lowering;

  /** Records with the same fields share one domain, which makes them quick to compare. */
  private final Map<FiniteSet, FunctionValue> shapes = new HashMap<>();

  Builtins(Lowering lowering) {
    this.lowering = lowering;
  }

  Ir lower(ScopedExpr term, Operator operator) {
    CodeSite site = term.site();
    return switch (operator) {
      case TRUE -> IrBuilder.TRUE;
      case FALSE -> IrBuilder.FALSE;
      case BOOLEAN -> IrBuilder.literal(FiniteSet.of(BoolValue.FALSE, BoolValue.TRUE));
      case STRING -> IrBuilder.literal(InfiniteSet.STRING);
      case AND, OR -> junction(term, operator == Operator.AND);
      case NOT -> IrBuilder.not(site, truth(term, 0));
      case IMPLIES -> IrBuilder.choice(site, truth(term, 0), truth(term, 1), IrBuilder.TRUE);
      case EQUIVALENT -> strict(term, SAME_TRUTH);
      case EQUAL -> equal(site, value(term, 0), value(term, 1));
      case NOT_EQUAL -> IrBuilder.not(site, equal(site, value(term, 0), value(term, 1)));
      case IF, CASE -> lowering.expressions.conditional(term, Value.class, lowering::value);
      case IN -> member(term);
      case NOT_IN -> IrBuilder.not(site, member(term));
      case SUBSET_OR_EQUAL -> isSubset(site, value(term, 0), value(term, 1));
      case CUP -> strict(term, CUP);
      case CAP -> strict(term, CAP);
      case SET_MINUS -> strict(term, MINUS);
      case POWER_SET -> strict(term, Primitives.POWER_SET);
      case UNION -> union(term);
      case PRODUCT ->
          IrBuilder.invoke(site, Primitives.PRODUCT, tuple(site, values(term.operands())));
      case SET -> setOf(site, values(term.operands()));
      case TUPLE -> tuple(site, values(term.operands()));
      case RECORD -> record(term);
      case RECORD_SET -> IrBuilder.invoke(site, Primitives.PRODUCT, record(term));
      case FUNCTION_SET -> strict(term, FUNCTION_SET);
      case APPLY -> lowering.accesses.apply(term);
      case DOMAIN -> strict(term, DOMAIN);
      case PRIME -> lowering.accesses.primed(term.operand(0));
      case UNCHANGED -> lowering.accesses.unchanged(term.operand(0));
      case ENABLED -> lowering.actions.enabled(term.operand(0));
      case BOX_ACTION ->
          IrBuilder.or(site, truth(term, 0), lowering.accesses.unchanged(term.operand(1)));
      case ANGLE_ACTION ->
          IrBuilder.and(
              site,
              truth(term, 0),
              IrBuilder.not(site, lowering.accesses.unchanged(term.operand(1))));
      case COMPOSE -> lowering.actions.composition(term, EvaluationMode.VALUE, IrBuilder.TRUE);
      case ALWAYS, EVENTUALLY, LEADS_TO, WHILE_PLUS, WEAK_FAIRNESS, STRONG_FAIRNESS ->
          Primitives.fail(site, "a temporal formula has no value in a state or a step");
    };
  }

  private Ir value(ScopedExpr term, int operand) {
    return lowering.value(term.operand(operand));
  }

  private Ir truth(ScopedExpr term, int operand) {
    return lowering.truth(term.operand(operand));
  }

  private List<Ir> values(List<ScopedExpr> terms) {
    List<Ir> values = new ArrayList<>();
    for (ScopedExpr term : terms) {
      values.add(IrBuilder.as(term.site(), Value.class, lowering.value(term)));
    }
    return values;
  }

  private Ir strict(ScopedExpr term, Primitive primitive) {
    return IrBuilder.invoke(term.site(), primitive, values(term.operands()));
  }

  private Ir junction(ScopedExpr term, boolean isAnd) {
    List<ScopedExpr> operands = term.operands();
    int last = operands.size() - 1;
    CodeSite site = term.site();
    Ir rest = last < 0 ? IrBuilder.truth(isAnd) : lowering.truth(operands.get(last));
    for (int i = last - 1; i >= 0; i--) {
      Ir first = lowering.truth(operands.get(i));
      rest = isAnd ? IrBuilder.and(site, first, rest) : IrBuilder.or(site, first, rest);
    }
    return rest;
  }

  private static Ir equal(CodeSite site, Ir left, Ir right) {
    Ir a = IrBuilder.unboxed(left);
    Ir b = IrBuilder.unboxed(right);
    if (b.type() == int.class) {
      return IrBuilder.invoke(site, a.type() == int.class ? Primitives.SAME_INT : EQUALS_INT, a, b);
    }
    boolean isString =
        b instanceof Ir.Literal literal
            && literal.value() instanceof StringValue string
            && string.rank != Atom.UNRANKED;
    return IrBuilder.invoke(site, isString ? EQUALS_STRING : Primitives.EQUAL, a, b);
  }

  private Ir isSubset(CodeSite site, Ir set, Ir other) {
    UnaryOperator<Ir> plain = known -> IrBuilder.invoke(site, IS_SUBSET, known, other);
    return other instanceof Ir.Constant && FlatLoops.mayBeFlat(set)
        ? lowering.flatLoops.isSubset(site, set, other, plain)
        : plain.apply(set);
  }

  private Ir member(ScopedExpr term) {
    Ir variable = lowering.externalCalls.member(term);
    if (variable != null) {
      return variable;
    }
    CodeSite site = term.site();
    ScopedExpr set = term.operand(1);
    if (set.is(Operator.POWER_SET)) {
      return isSubset(site, value(term, 0), value(set, 0));
    }
    if (!set.is(Operator.SET) || set.operands().size() > MAX_COMPARISONS) {
      return strict(term, Primitives.CONTAINS);
    }
    List<Ir> items = values(set.operands());
    if (!items.stream().allMatch(Ir.Literal.class::isInstance)) {
      return IrBuilder.invoke(site, Primitives.CONTAINS, value(term, 0), setOf(site, items));
    }
    return lowering.locals.with(
        site,
        value(term, 0),
        element -> {
          Ir any = IrBuilder.FALSE;
          for (int i = items.size() - 1; i >= 0; i--) {
            any = IrBuilder.or(site, equal(site, element, items.get(i)), any);
          }
          return any;
        });
  }

  /** The sets under a {@code UNION} stay symbolic, which they could not as elements of a set. */
  private Ir union(ScopedExpr term) {
    ScopedExpr sets = lowering.resolver.unfold(term.operand(0));
    if (sets.is(Operator.SET)) {
      return IrBuilder.invoke(
          term.site(), UNION_OF, IrBuilder.values(term.site(), values(sets.operands())));
    }
    return sets.binds(Expr.Binder.MAP)
        ? IrBuilder.invoke(term.site(), UNION_OF, lowering.binders.images(sets))
        : strict(term, UNION);
  }

  static Ir setOf(CodeSite site, Ir array) {
    return IrBuilder.invoke(site, SET_OF, array);
  }

  private static Ir setOf(CodeSite site, List<Ir> items) {
    return items.isEmpty()
        ? IrBuilder.literal(FiniteSet.EMPTY)
        : setOf(site, IrBuilder.values(site, items));
  }

  static Ir tuple(CodeSite site, List<Ir> items) {
    Value[] known = literals(items);
    return known != null
        ? IrBuilder.literal(known.length == 0 ? FunctionValue.EMPTY : FunctionValue.tuple(known))
        : IrBuilder.invoke(site, Primitives.TUPLE, IrBuilder.values(site, items));
  }

  private static Value @Nullable [] literals(List<Ir> items) {
    Value[] values = new Value[items.size()];
    for (int i = 0; i < values.length; i++) {
      if (!(items.get(i) instanceof Ir.Literal literal && literal.value() instanceof Value value)) {
        return null;
      }
      values[i] = value;
    }
    return values;
  }

  private Ir record(ScopedExpr term) {
    CodeSite site = term.site();
    List<ScopedExpr> operands = term.operands();
    Value[] fields = new Value[operands.size() / 2];
    List<ScopedExpr> terms = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      fields[i] = lowering.names.string(((Expr.Text) operands.get(2 * i).expr()).value());
      terms.add(operands.get(2 * i + 1));
    }
    FiniteSet domain = FiniteSet.of(fields.clone());
    if (domain.size() < fields.length) {
      return Primitives.fail(site, "a record has the same field twice");
    }
    FunctionValue shape = shapes.computeIfAbsent(domain, d -> FunctionValue.of(d, d.elements));
    int[] positions = new int[fields.length];
    Arrays.setAll(positions, i -> domain.indexOf(fields[i]));
    Ir values = IrBuilder.values(site, values(terms));
    return Arrays.equals(fields, domain.elements)
        ? IrBuilder.invoke(site, WITH_VALUES, IrBuilder.literal(shape), values)
        : IrBuilder.invoke(
            site, RECORD, IrBuilder.literal(shape), IrBuilder.literal(positions), values);
  }
}
