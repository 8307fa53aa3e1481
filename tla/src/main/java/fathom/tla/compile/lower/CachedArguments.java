package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out where TLC already has the value of an argument that stands as a guard. It then takes
 * that value, and otherwise it branches on each disjunct. So in {@code (~g /\ A) \/ (g /\ B)}, the
 * second {@code g} holds at most once, and is not evaluated past its first true disjunct.
 */
final class CachedArguments {
  /** What is known of an argument's value where its name is used, from least to most. */
  enum Cached {
    NEVER,
    /** It is handed to an operator or a local definition, which may evaluate it. */
    IF_PASSED,
    /** The operator evaluates it somewhere, but perhaps not before this use. */
    IF_TESTED,
    SURELY
  }

  private final Resolver resolver;
  private final Map<Symbol, Uses> known = new HashMap<>();

  CachedArguments(Resolver resolver) {
    this.resolver = resolver;
  }

  Cached at(ScopedExpr term) {
    if (term.expr() instanceof Expr.Apply use
        && use.symbol() instanceof Symbol.Declared
        && resolver.find(use.symbol(), term.scope()) instanceof Binding.Named named
        && named.declaration != null) {
      Binding.Declaration declared = named.declaration;
      Uses uses = known.computeIfAbsent(declared.symbol(), it -> new Uses(it, declared.region()));
      return uses.afterEvaluation.contains(use) ? Cached.SURELY : uses.elsewhere;
    }
    return Cached.NEVER;
  }

  /** The uses of one parameter, found by going through its operator's body in TLC's order. */
  private static final class Uses {
    final Set<Expr> afterEvaluation = Collections.newSetFromMap(new IdentityHashMap<>());
    Cached elsewhere = Cached.NEVER;
    private final Symbol parameter;

    Uses(Symbol parameter, Expr body) {
      this.parameter = parameter;
      visit(body, Cached.NEVER, false);
    }

    /**
     * Notes the uses in an expression.
     *
     * @param effect what a use in this position does; {@code NEVER} stands for a guard's position
     * @param isCached whether the argument has surely been evaluated before it
     */
    private void visit(Expr expr, Cached effect, boolean isCached) {
      if (SyntaxQueries.symbol(expr) == parameter) {
        if (isCached) {
          afterEvaluation.add(expr);
        }
        elsewhere = max(elsewhere, effect);
        return;
      }
      if (isInOtherFrame(expr)) {
        return;
      }
      if (expr instanceof Expr.Let let) {
        for (Definition local : let.definitions()) {
          visit(local.body(), max(effect, Cached.IF_PASSED), isCached);
        }
      }
      List<Expr> parts = SyntaxQueries.parts(expr);
      boolean isCachedByNow = isCached;
      for (int i = 0; i < parts.size(); i++) {
        Cached position = max(effect, position(expr, i));
        visit(parts.get(i), position, isCachedByNow);
        boolean isValue = position == Cached.IF_TESTED;
        if (is(expr, Operator.AND)) {
          isCachedByNow |= evaluatesIfTrue(parts.get(i), isValue);
        } else if (is(expr, Operator.OR) || isEvaluatedFirst(expr, i)) {
          isCachedByNow |= evaluates(parts.get(i), isValue);
        }
      }
    }

    /** Whether going into the expression surely evaluates the argument. */
    private boolean evaluates(Expr expr, boolean isValue) {
      if (SyntaxQueries.symbol(expr) == parameter) {
        return isValue;
      }
      List<Expr> parts = SyntaxQueries.children(expr);
      for (int i = 0; i < parts.size() && !isInOtherFrame(expr); i++) {
        boolean isReached = isEvaluatedFirst(expr, i) || (is(expr, Operator.OR) && !isValue);
        if (isReached
            && evaluates(parts.get(i), isValue || position(expr, i) == Cached.IF_TESTED)) {
          return true;
        }
      }
      return false;
    }

    private boolean evaluatesIfTrue(Expr expr, boolean isValue) {
      if (is(expr, Operator.AND)) {
        return SyntaxQueries.children(expr).stream()
            .anyMatch(part -> evaluatesIfTrue(part, isValue));
      }
      // A later disjunct may evaluate it, but the branches of earlier ones do not see that.
      return is(expr, Operator.OR)
          ? evaluates(SyntaxQueries.children(expr).get(0), isValue)
          : evaluates(expr, isValue);
    }
  }

  /** Says whether a name is evaluated when it is the part of an expression at this index. */
  private static Cached position(Expr expr, int index) {
    boolean isLast = index == SyntaxQueries.parts(expr).size() - 1;
    boolean isGuard;
    if (expr instanceof Expr.Builtin builtin) {
      isGuard =
          switch (builtin.operator()) {
            case AND, OR -> true;
            case IF, IMPLIES -> index > 0;
            case CASE -> index % 2 == 1 || isLast;
            case APPLY, BOX_ACTION, ANGLE_ACTION -> index == 0;
            default -> false;
          };
    } else if (expr instanceof Expr.Binding binding) {
      isGuard =
          isLast
              && (binding.binder() == Expr.Binder.EXISTS
                  || binding.binder() == Expr.Binder.FOR_ALL);
    } else if (expr instanceof Expr.Let || expr instanceof Expr.Except) {
      isGuard = expr instanceof Expr.Let;
    } else {
      return Cached.IF_PASSED;
    }
    return isGuard ? Cached.NEVER : Cached.IF_TESTED;
  }

  /** Whether a part is always reached, and before the parts after it. */
  private static boolean isEvaluatedFirst(Expr expr, int index) {
    if (expr instanceof Expr.Builtin builtin) {
      return switch (builtin.operator()) {
        case AND, OR, IF, CASE, IMPLIES, BOX_ACTION, ANGLE_ACTION -> index == 0;
        case APPLY -> index > 0;
        default -> true;
      };
    }
    return expr instanceof Expr.Binding
        ? index < SyntaxQueries.children(expr).size() - 1
        : expr instanceof Expr.Let;
  }

  /** A value from under a prime or an {@code ENABLED} serves nowhere else. */
  private static boolean isInOtherFrame(Expr expr) {
    return is(expr, Operator.PRIME) || is(expr, Operator.UNCHANGED) || is(expr, Operator.ENABLED);
  }

  private static boolean is(Expr expr, Operator operator) {
    return expr instanceof Expr.Builtin builtin && builtin.operator() == operator;
  }

  private static Cached max(Cached a, Cached b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
