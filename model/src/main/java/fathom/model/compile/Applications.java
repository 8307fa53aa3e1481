package fathom.model.compile;

import fathom.model.compile.CachedArguments.Cached;
import fathom.model.ir.Build;
import fathom.model.ir.Ir;
import fathom.model.ir.Primitive;
import fathom.model.ir.Routine;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.runtime.Closure;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code f[key]} as part of an action. Where f is written as a constructor or a function
 * definition, TLC goes on into its body as it would into an operator's: the body branches, and can
 * assign. In an initial predicate, it computes the whole function first if it can, and so does not.
 */
final class Applications {
  private static final Primitive REQUIRE_KEY = Primitives.operation("requireKey");
  private static final Primitive IS_PRIMED = Primitives.context("isPrimed");

  private final Lowering lowering;

  private record Key(Term function, Goal goal) {}

  Applications(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Counts the ways in which the application holds, or returns null if it is a plain test. */
  @Nullable Ir ways(Term application) {
    List<Meaning.Named> names = new ArrayList<>();
    Term function = constructor(application.operand(0), Goal.VALUE, names);
    if (function == null) {
      return null;
    }
    Var key = lowering.locals.strict(Value.class);
    Routine routine =
        lowering.routines.get(
            new Key(function, Goal.VALUE),
            List.of(key),
            int.class,
            () -> body(function, key, lowering.guards::ways));
    Site site = application.site();
    Ir ways = Build.call(site, routine, List.of(lowering.value(application.operand(1))));
    // Only an initial predicate counts its guards in a primed frame.
    Ir isTable = Build.and(site, Build.invoke(site, IS_PRIMED), isTable(function));
    Ir once = lowering.guards.once(application);
    Ir code = Calls.bind(names, Build.choice(site, isTable, once, ways));
    return mayBeCached(application.operand(0)) ? lowering.guards.orOnce(application, code) : code;
  }

  private Ir isTable(Term function) {
    return function.binds(Expr.Binder.FUNCTION)
        ? Binders.isTabulated(function, lowering.binders.domain(function))
        : Build.FALSE;
  }

  /** Whether a function is an argument that TLC may have computed for another use. */
  private boolean mayBeCached(Term function) {
    Resolver.Entered entered = lowering.resolver.enter(function, Goal.VALUE);
    return lowering.cachedArguments.at(function) != Cached.NEVER
        || (entered != null && mayBeCached(entered.term()));
  }

  /** Lowers the application as an action, or returns null if it is a plain test. */
  @Nullable Ir action(Term application, Goal goal, Ir rest) {
    List<Meaning.Named> names = new ArrayList<>();
    Term function = constructor(application.operand(0), goal, names);
    if (function == null) {
      return null;
    }
    Site site = application.site();
    Var key = lowering.locals.strict(Value.class);
    Var after = lowering.locals.strict(Closure.class);
    Routine routine =
        lowering.routines.get(
            new Key(function, goal),
            List.of(key, after),
            boolean.class,
            () ->
                body(
                    function,
                    key,
                    body -> lowering.actions.lower(body, goal, ActionCalls.goOn(site, after))));
    Ir shared = Build.shared(site, rest);
    List<Ir> arguments =
        List.of(lowering.value(application.operand(1)), ActionCalls.asClosure(site, shared));
    Ir code = Build.call(site, routine, arguments);
    if (goal == Goal.INITIAL) {
      Ir tested = Build.and(site, lowering.truth(application), shared);
      code = Build.choice(site, isTable(function), tested, code);
    }
    return Calls.bind(names, code);
  }

  private Ir body(Term function, Var key, Expressions.Arm arm) {
    Scope scope = function.scope();
    if (function.expr() instanceof Expr.RecursiveFunction recursive) {
      scope = scope.with(Map.of(recursive.self(), new Meaning.Named(function, true)));
    }
    Site site = function.site();
    Ir check = Build.invoke(site, REQUIRE_KEY, Build.local(key), lowering.binders.domain(function));
    Ir code = lowering.binders.atElement(new Term(function.expr(), scope), Build.local(key), arm);
    return lowering.locals.with(site, check, unused -> code);
  }

  /** A module's constants are left out, since TLC has computed them before the search. */
  private @Nullable Term constructor(Term term, Goal goal, List<Meaning.Named> names) {
    if (term.binds(Expr.Binder.FUNCTION) || term.expr() instanceof Expr.RecursiveFunction) {
      return term;
    }
    boolean isConstant =
        term.expr() instanceof Expr.Apply apply
            && apply.symbol() instanceof Definition definition
            && definition.isTopLevel()
            && definition.arity() == 0
            && !lowering.analysis.has(term, Analysis.NOT_CONSTANT);
    boolean isCached = goal != Goal.ENABLED && lowering.cachedArguments.at(term) == Cached.SURELY;
    Resolver.Entered entered = isConstant || isCached ? null : lowering.resolver.enter(term, goal);
    if (entered == null) {
      return null;
    }
    names.addAll(entered.names());
    return constructor(entered.term(), goal, names);
  }
}
