package fathom.tla.compile.lower;

import fathom.model.Place;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Locals;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Var;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.ExceptUpdate;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Functions;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Lowers reads and updates of variables and functions, so that they touch as little as they can.
 */
public final class Accesses {
  /** Definitions that each use the one before in two arms would double the code at each link. */
  private static final int MAX_INLINED_TERMS = 256;

  private static final int IN_OTHER_FRAME = CodeFacts.STATEFUL | CodeFacts.CHANGES_FRAME;
  private static final Primitive VARIABLE = Primitives.context("variable");
  private static final Primitive PART = Primitives.context("part");
  private static final Primitive NEXT_PART = Primitives.context("nextPart");
  private static final Primitive IS_UNCHANGED = Primitives.context("isUnchanged");
  static final Primitive START_EXCEPT = Primitives.context("startExcept");
  private static final Primitive ENTER_PRIME = Primitives.context("enterPrime");
  private static final Primitive LEAVE_PRIME =
      Primitive.of(EvalContext.class, "leavePrime", IN_OTHER_FRAME);
  private static final Primitive APPLY = Primitive.of(Functions.class, "apply");
  private static final Primitive FIELD = Primitive.of(Functions.class, "field");
  private static final Primitive FIND = Primitive.of(Functions.class, "find");
  private static final Primitive WITH = Primitive.of(Functions.class, "with");
  static final Primitive UPDATE_FIND = Primitive.of(ExceptUpdate.class, "find");
  private static final Primitive UPDATE_HAS = Primitive.of(ExceptUpdate.class, "has");
  private static final Primitive UPDATE_WITH = Primitive.of(ExceptUpdate.class, "with");

  private final Lowering lowering;

  /** The name under which an {@code EXCEPT} binds its {@code @}. */
  private final Symbol at =
      new Symbol.Declared(Symbol.Kind.PARAMETER, "@", 0, new Place("", 0, 0, 0, 0));

  Accesses(Lowering lowering) {
    this.lowering = lowering;
  }

  static Ir variable(CodeSite site, int index) {
    return IrBuilder.invoke(site, VARIABLE, IrBuilder.integer(index));
  }

  /** Lowers {@code f[key]}. */
  Ir apply(ScopedExpr term) {
    CodeSite site = term.site();
    ScopedExpr function = term.operand(0);
    Ir key = IrBuilder.unboxed(lowering.value(term.operand(1)));
    Resolver resolver = lowering.resolver;
    int variable = resolver.variable(function);
    if (resolver.isOfState(variable)) {
      return IrBuilder.invoke(site, PART, IrBuilder.integer(variable), key);
    }
    int primed = resolver.primedVariable(function);
    if (resolver.isOfState(primed)) {
      return IrBuilder.invoke(site, NEXT_PART, IrBuilder.integer(primed), key);
    }
    Ir ofEnvironment = lowering.externalCalls.variable(term, key);
    if (ofEnvironment != null) {
      return ofEnvironment;
    }
    boolean isField = key instanceof Ir.Literal literal && literal.value() instanceof StringValue;
    Primitive primitive = isField ? FIELD : key.type() == int.class ? Primitives.ITEM : APPLY;
    return lowering.logCalls.apply(term, primitive, lowering.calls.applied(function), key);
  }

  public Ir primed(ScopedExpr term) {
    CodeSite site = term.site();
    int variable = lowering.resolver.variable(term);
    return variable >= 0
        ? IrBuilder.invoke(site, Primitives.NEXT, IrBuilder.integer(variable))
        : underPrime(site, lowering.value(term));
  }

  static Ir underPrime(CodeSite site, Ir code) {
    return IrBuilder.invoke(site, LEAVE_PRIME, IrBuilder.invoke(site, ENTER_PRIME), code);
  }

  /** Lowers {@code UNCHANGED} as a test. */
  public Ir unchanged(ScopedExpr term) {
    CodeSite site = term.site();
    List<ScopedExpr> components = lowering.resolver.components(term);
    Ir all = IrBuilder.TRUE;
    for (int i = components.size() - 1; i >= 0; i--) {
      ScopedExpr component = components.get(i);
      int variable = lowering.resolver.variable(component);
      Ir same =
          lowering.resolver.isOfState(variable)
              ? IrBuilder.invoke(site, IS_UNCHANGED, IrBuilder.integer(variable))
              : IrBuilder.invoke(
                  site, Primitives.EQUAL, lowering.value(component), primed(component));
      all = IrBuilder.and(site, same, all);
    }
    return all;
  }

  Ir except(ScopedExpr term, Expr.Except except) {
    return updateAll(term, except, lowering.value(term.at(except.base())));
  }

  Ir oldValue(ScopedExpr term) {
    return ((Binding.Bound) lowering.resolver.meaning(at, term.scope())).code();
  }

  /**
   * Lowers the right side of {@code variable' = term}. Where that is the variable itself, or an
   * {@code EXCEPT} on it, the code gives {@link EvalContext#SAME} or an {@link ExceptUpdate}.
   */
  Ir assigned(int variable, ScopedExpr term) {
    Resolver resolver = lowering.resolver;
    if (!resolver.isOfState(variable) || !startsFrom(variable, term)) {
      return IrBuilder.as(term.site(), Value.class, lowering.value(term));
    }
    if (resolver.variable(term) == variable) {
      return IrBuilder.literal(EvalContext.SAME);
    }
    if (term.expr() instanceof Expr.Except except) {
      return updateAll(
          term, except, IrBuilder.invoke(term.site(), START_EXCEPT, IrBuilder.integer(variable)));
    }
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.VALUE);
    return entered != null
        ? entered.bind(assigned(variable, entered.term()))
        : lowering.expressions.conditional(term, Value.class, arm -> assigned(variable, arm));
  }

  /** Whether some arm of the term is the variable or an update of it, and the arms are few. */
  private boolean startsFrom(int variable, ScopedExpr term) {
    Resolver resolver = lowering.resolver;
    Deque<ScopedExpr> pending = new ArrayDeque<>(List.of(term));
    boolean isFound = false;
    for (int seen = 0; seen < MAX_INLINED_TERMS && !pending.isEmpty(); seen++) {
      ScopedExpr next = pending.pop();
      if (next.expr() instanceof Expr.Except except) {
        isFound |= resolver.variable(next.at(except.base())) == variable;
      } else if (next.isConditional()) {
        next.operands().stream().skip(1).forEach(pending::push);
      } else {
        Resolver.Entered entered = resolver.enter(next, EvaluationMode.VALUE);
        if (entered == null) {
          isFound |= resolver.variable(next) == variable;
        } else {
          pending.push(entered.term());
        }
      }
    }
    return isFound && pending.isEmpty();
  }

  private Ir updateAll(ScopedExpr term, Expr.Except except, Ir base) {
    Ir result = base;
    for (Expr.Update update : except.updates()) {
      result = lowering.locals.with(term.site(), result, old -> update(term, update, 0, old));
    }
    return result;
  }

  /** A key outside the domain leaves the function as it is, and the new value unevaluated. */
  private Ir update(ScopedExpr term, Expr.Update update, int depth, Ir old) {
    if (depth == update.path().size()) {
      Scope scope = term.scope().with(Map.of(at, new Binding.Bound(old)));
      return lowering.value(new ScopedExpr(update.value(), scope));
    }
    CodeSite site = term.site();
    Locals locals = lowering.locals;
    boolean isOfVariable = old.type() == ExceptUpdate.class;
    return locals.with(
        site,
        IrBuilder.as(site, Value.class, lowering.value(term.at(update.path().get(depth)))),
        key -> {
          Var part = locals.strict(Value.class);
          Ir changed = update(term, update, depth + 1, IrBuilder.local(part));
          Ir updated = IrBuilder.invoke(site, isOfVariable ? UPDATE_WITH : WITH, old, key, changed);
          if (isOfVariable && !changed.facts().free().contains(part)) {
            return IrBuilder.choice(
                site, IrBuilder.invoke(site, UPDATE_HAS, old, key), updated, old);
          }
          Ir isAbsent = IrBuilder.invoke(site, Primitives.IS_ABSENT, IrBuilder.local(part));
          return IrBuilder.let(
              site,
              part,
              IrBuilder.invoke(site, isOfVariable ? UPDATE_FIND : FIND, old, key),
              IrBuilder.choice(site, isAbsent, old, updated));
        });
  }
}
