package fathom.tla.compile.lower;

import fathom.tla.compile.lower.CachedArguments.Cached;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Closure;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code f[key]} as part of an action. Where f is written as a constructor or a function
 * definition, TLC goes on into its body as it would into an operator's: the body branches, and can
 * assign. In an initial predicate, it computes the whole function first if it can, and so does not.
 */
record Applications(Lowering lowering) {
  private static final Primitive REQUIRE_KEY = Primitives.operation("requireKey");

  private record Key(ScopedExpr function, EvaluationMode mode) {}

  /** Counts the ways in which the application holds, or returns null if it is a plain test. */
  @Nullable Ir ways(ScopedExpr application) {
    List<Binding.Named> names = new ArrayList<>();
    ScopedExpr function = constructor(application.operand(0), EvaluationMode.VALUE, names);
    if (function == null) {
      return null;
    }
    Var key = lowering.locals.strict(Value.class);
    Routine routine =
        lowering.routines.get(
            new Key(function, EvaluationMode.VALUE),
            List.of(key),
            int.class,
            () -> body(function, key, lowering.guards::ways));
    CodeSite site = application.site();
    Ir ways = IrBuilder.call(site, routine, List.of(lowering.value(application.operand(1))));
    // Only an initial predicate counts its guards in a primed frame.
    Ir isTable =
        IrBuilder.and(site, IrBuilder.invoke(site, Primitives.IS_PRIMED), isTable(function));
    Ir once = lowering.guards.once(application);
    Ir code = Binding.bind(names, IrBuilder.choice(site, isTable, once, ways));
    return mayBeCached(application.operand(0)) ? lowering.guards.orOnce(application, code) : code;
  }

  private Ir isTable(ScopedExpr function) {
    return function.binds(Expr.Binder.FUNCTION)
        ? Binders.isTabulated(function, lowering.binders.domain(function))
        : IrBuilder.FALSE;
  }

  /** Whether a function is an argument that TLC may have computed for another use. */
  private boolean mayBeCached(ScopedExpr function) {
    Resolver.Entered entered = lowering.resolver.enter(function, EvaluationMode.VALUE);
    return lowering.cachedArguments.at(function) != Cached.NEVER
        || (entered != null && mayBeCached(entered.term()));
  }

  /** Lowers the application as an action, or returns null if it is a plain test. */
  @Nullable Ir action(ScopedExpr application, EvaluationMode mode, Ir rest) {
    List<Binding.Named> names = new ArrayList<>();
    ScopedExpr function = constructor(application.operand(0), mode, names);
    if (function == null) {
      return null;
    }
    CodeSite site = application.site();
    Var key = lowering.locals.strict(Value.class);
    Var after = lowering.locals.strict(Closure.class);
    Routine routine =
        lowering.routines.get(
            new Key(function, mode),
            List.of(key, after),
            boolean.class,
            () ->
                body(
                    function,
                    key,
                    body ->
                        lowering.actions.lower(
                            body, mode, ActionCalls.callContinuation(site, after))));
    Ir shared = IrBuilder.shared(site, rest);
    List<Ir> arguments =
        List.of(lowering.value(application.operand(1)), ActionCalls.asClosure(site, shared));
    Ir code = IrBuilder.call(site, routine, arguments);
    if (mode == EvaluationMode.INITIAL) {
      Ir tested = IrBuilder.and(site, lowering.truth(application), shared);
      code = IrBuilder.choice(site, isTable(function), tested, code);
    }
    return Binding.bind(names, code);
  }

  private Ir body(ScopedExpr function, Var key, Expressions.Arm arm) {
    Scope scope = function.scope();
    if (function.expr() instanceof Expr.RecursiveFunction recursive) {
      scope = scope.with(Map.of(recursive.self(), new Binding.Named(function, true)));
    }
    CodeSite site = function.site();
    Ir check =
        IrBuilder.invoke(
            site, REQUIRE_KEY, IrBuilder.local(key), lowering.binders.domain(function));
    Ir code =
        lowering.binders.atElement(
            new ScopedExpr(function.expr(), scope), IrBuilder.local(key), arm);
    return lowering.locals.with(site, check, unused -> code);
  }

  /** A module's constants are left out, since TLC has computed them before the search. */
  private @Nullable ScopedExpr constructor(
      ScopedExpr term, EvaluationMode mode, List<Binding.Named> names) {
    if (term.binds(Expr.Binder.FUNCTION) || term.expr() instanceof Expr.RecursiveFunction) {
      return term;
    }
    boolean isConstant =
        term.expr() instanceof Expr.Apply apply
            && apply.symbol() instanceof Definition definition
            && definition.isTopLevel()
            && definition.arity() == 0
            && lowering.analysis.isConstant(term);
    boolean isCached =
        mode != EvaluationMode.ENABLED && lowering.cachedArguments.at(term) == Cached.SURELY;
    Resolver.Entered entered = isConstant || isCached ? null : lowering.resolver.enter(term, mode);
    if (entered == null) {
      return null;
    }
    names.addAll(entered.names());
    return constructor(entered.term(), mode, names);
  }
}
