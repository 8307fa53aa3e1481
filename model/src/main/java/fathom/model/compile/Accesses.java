package fathom.model.compile;

import fathom.model.Place;
import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Locals;
import fathom.model.ir.Primitive;
import fathom.model.ir.Site;
import fathom.model.runtime.Context;
import fathom.model.state.Draft;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import fathom.model.syntax.Symbol;
import fathom.model.value.Functions;
import fathom.model.value.StringValue;
import fathom.model.value.Value;
import java.util.List;
import java.util.Map;

/**
 * Lowers reads and updates of variables and functions, so that they touch as little as they can.
 */
final class Accesses {
  private static final int IN_OTHER_FRAME = Facts.STATEFUL | Facts.CHANGES_FRAME;
  private static final Primitive VARIABLE = Primitives.context("variable");
  private static final Primitive PART = Primitives.context("part");
  private static final Primitive NEXT_PART = Primitives.context("nextPart");
  private static final Primitive IS_UNCHANGED = Primitives.context("isUnchanged");
  private static final Primitive DRAFT = Primitives.context("draft");
  private static final Primitive ENTER_PRIME = Primitives.context("enterPrime");
  private static final Primitive LEAVE_PRIME =
      Primitive.of(Context.class, "leavePrime", IN_OTHER_FRAME);
  private static final Primitive APPLY = Primitive.of(Functions.class, "apply");
  private static final Primitive FIELD = Primitive.of(Functions.class, "field");
  private static final Primitive FIND = Primitive.of(Functions.class, "find");
  private static final Primitive WITH = Primitive.of(Functions.class, "with");
  private static final Primitive DRAFT_FIND = Primitive.of(Draft.class, "find");
  private static final Primitive DRAFT_WITH = Primitive.of(Draft.class, "with");
  private static final Primitive IS_ABSENT = Primitives.operation("isAbsent");

  private final Lowering lowering;

  /** The name under which an {@code EXCEPT} binds its {@code @}. */
  private final Symbol at =
      new Symbol.Declared(Symbol.Kind.PARAMETER, "@", 0, new Place("", 0, 0, 0, 0));

  Accesses(Lowering lowering) {
    this.lowering = lowering;
  }

  static Ir variable(Site site, int index) {
    return Build.invoke(site, VARIABLE, Build.integer(index));
  }

  /** Lowers {@code f[key]}. */
  Ir apply(Term term) {
    Site site = term.site();
    Term function = term.operand(0);
    Ir key = Build.unboxed(lowering.value(term.operand(1)));
    Resolver resolver = lowering.resolver;
    int variable = resolver.variable(function);
    if (resolver.isOfState(variable)) {
      return Build.invoke(site, PART, Build.integer(variable), key);
    }
    int primed = resolver.primedVariable(function);
    if (resolver.isOfState(primed)) {
      return Build.invoke(site, NEXT_PART, Build.integer(primed), key);
    }
    boolean isField = key instanceof Ir.Literal literal && literal.value() instanceof StringValue;
    Primitive primitive = isField ? FIELD : key.type() == int.class ? Primitives.ITEM : APPLY;
    return Build.invoke(site, primitive, lowering.calls.applied(function), key);
  }

  Ir primed(Term term) {
    Site site = term.site();
    int variable = lowering.resolver.variable(term);
    return variable >= 0
        ? Build.invoke(site, Primitives.NEXT, Build.integer(variable))
        : Build.invoke(site, LEAVE_PRIME, Build.invoke(site, ENTER_PRIME), lowering.value(term));
  }

  /** Lowers {@code UNCHANGED} as a test. */
  Ir unchanged(Term term) {
    Site site = term.site();
    List<Term> components = lowering.resolver.components(term);
    Ir all = Build.TRUE;
    for (int i = components.size() - 1; i >= 0; i--) {
      Term component = components.get(i);
      int variable = lowering.resolver.variable(component);
      Ir same =
          lowering.resolver.isOfState(variable)
              ? Build.invoke(site, IS_UNCHANGED, Build.integer(variable))
              : Build.invoke(site, Primitives.EQUAL, lowering.value(component), primed(component));
      all = Build.and(site, same, all);
    }
    return all;
  }

  Ir except(Term term, Expr.Except except) {
    return updateAll(term, except, lowering.value(term.at(except.base())));
  }

  Ir oldValue(Term term) {
    return ((Meaning.Bound) lowering.resolver.meaning(at, term.scope())).code();
  }

  /**
   * Lowers the right side of {@code variable' = term}. Where that is the variable itself, or an
   * {@code EXCEPT} on it, the code gives {@link Context#SAME} or a {@link Draft}.
   */
  Ir assigned(int variable, Term term) {
    Resolver resolver = lowering.resolver;
    if (!resolver.isOfState(variable) || !startsFrom(variable, term)) {
      return Build.as(term.site(), Value.class, lowering.value(term));
    }
    if (resolver.variable(term) == variable) {
      return Build.literal(Context.SAME);
    }
    if (term.expr() instanceof Expr.Except except) {
      return updateAll(term, except, Build.invoke(term.site(), DRAFT, Build.integer(variable)));
    }
    Resolver.Entered entered = resolver.enter(term, Goal.VALUE);
    return entered != null
        ? Calls.bind(entered.names(), assigned(variable, entered.term()))
        : lowering.expressions.conditional(term, Value.class, arm -> assigned(variable, arm));
  }

  private boolean startsFrom(int variable, Term term) {
    Resolver resolver = lowering.resolver;
    if (term.expr() instanceof Expr.Except except) {
      return resolver.variable(term.at(except.base())) == variable;
    }
    if (term.is(Operator.IF) || term.is(Operator.CASE)) {
      return term.operands().stream().skip(1).anyMatch(arm -> startsFrom(variable, arm));
    }
    Resolver.Entered entered = resolver.enter(term, Goal.VALUE);
    return entered == null
        ? resolver.variable(term) == variable
        : startsFrom(variable, entered.term());
  }

  private Ir updateAll(Term term, Expr.Except except, Ir base) {
    Ir result = base;
    for (Expr.Update update : except.updates()) {
      result = lowering.locals.with(term.site(), result, old -> update(term, update, 0, old));
    }
    return result;
  }

  /** A key outside the domain leaves the function as it is, and the new value unevaluated. */
  private Ir update(Term term, Expr.Update update, int depth, Ir old) {
    if (depth == update.path().size()) {
      Scope scope = term.scope().with(Map.of(at, new Meaning.Bound(old)));
      return lowering.value(new Term(update.value(), scope));
    }
    Site site = term.site();
    Locals locals = lowering.locals;
    boolean isDraft = old.type() == Draft.class;
    return locals.with(
        site,
        Build.as(site, Value.class, lowering.value(term.at(update.path().get(depth)))),
        key ->
            locals.with(
                site,
                Build.invoke(site, isDraft ? DRAFT_FIND : FIND, old, key),
                part -> {
                  Ir changed = update(term, update, depth + 1, part);
                  Ir updated = Build.invoke(site, isDraft ? DRAFT_WITH : WITH, old, key, changed);
                  return Build.choice(site, Build.invoke(site, IS_ABSENT, part), old, updated);
                }));
  }
}
