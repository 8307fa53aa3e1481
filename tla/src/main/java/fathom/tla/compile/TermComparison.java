package fathom.tla.compile;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares two expressions as they are written, once their definitions and instances are put in.
 * Layout and the names of bound variables do not count.
 */
final class TermComparison {
  /** Putting definitions in can take exponential time. What is not compared counts as equal. */
  private static final int MAX_STEPS = 100_000;

  /** How two expressions differ. */
  enum Difference {
    NONE,
    /** In one number or string, and in nothing else. */
    ONE_LITERAL,
    MORE
  }

  private final Resolver resolver;
  private final Map<Symbol, Symbol> boundNames = new HashMap<>();
  private int steps;
  private int literals;

  private TermComparison(Resolver resolver) {
    this.resolver = resolver;
  }

  static Difference of(ScopedExpr first, ScopedExpr second, Resolver resolver) {
    TermComparison comparison = new TermComparison(resolver);
    if (!comparison.haveOneShape(first, second) || comparison.literals > 1) {
      return Difference.MORE;
    }
    return comparison.literals == 0 ? Difference.NONE : Difference.ONE_LITERAL;
  }

  private boolean haveOneShape(ScopedExpr first, ScopedExpr second) {
    if (++steps > MAX_STEPS) {
      return true;
    }
    ScopedExpr left = expanded(first);
    ScopedExpr right = expanded(second);
    List<Expr> leftParts = SyntaxQueries.children(left.expr());
    List<Expr> rightParts = SyntaxQueries.children(right.expr());
    if (leftParts.size() != rightParts.size() || !haveOneHead(left, right)) {
      return false;
    }
    for (int i = 0; i < leftParts.size(); i++) {
      if (!haveOneShape(left.at(leftParts.get(i)), right.at(rightParts.get(i)))) {
        return false;
      }
    }
    return true;
  }

  private ScopedExpr expanded(ScopedExpr term) {
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.VALUE);
    if (entered != null) {
      return expanded(entered.term());
    }
    boolean isList = term.is(Operator.AND) || term.is(Operator.OR);
    return (isList && term.operands().size() == 1) ? expanded(term.operand(0)) : term;
  }

  private boolean haveOneHead(ScopedExpr left, ScopedExpr right) {
    Expr a = left.expr();
    Expr b = right.expr();
    Symbol one = SyntaxQueries.symbol(a);
    Symbol other = SyntaxQueries.symbol(b);
    if (one != null && other != null) {
      // The operators that are left are native, recursive, or passed as arguments.
      return boundNames.get(one) == other || one.name().equals(other.name());
    } else if (a instanceof Expr.Builtin x && b instanceof Expr.Builtin y) {
      return x.operator() == y.operator();
    } else if (a instanceof Expr.Binding x && b instanceof Expr.Binding y) {
      return x.binder() == y.binder() && pair(x.bounds(), y.bounds());
    } else if (a instanceof Expr.RecursiveFunction x && b instanceof Expr.RecursiveFunction y) {
      boundNames.put(x.self(), y.self());
      return pair(x.bounds(), y.bounds());
    } else if (a instanceof Expr.Int x && b instanceof Expr.Int y) {
      literals += x.value() == y.value() ? 0 : 1;
    } else if (a instanceof Expr.Text x && b instanceof Expr.Text y) {
      literals += x.value().equals(y.value()) ? 0 : 1;
    } else if (a instanceof Expr.ModelValue x && b instanceof Expr.ModelValue y) {
      literals += x.name().equals(y.name()) ? 0 : 1;
    }
    return a.getClass() == b.getClass();
  }

  private boolean pair(List<Expr.Bound> left, List<Expr.Bound> right) {
    List<Symbol.Declared> ours = left.stream().flatMap(it -> it.names().stream()).toList();
    List<Symbol.Declared> theirs = right.stream().flatMap(it -> it.names().stream()).toList();
    for (int i = 0; i < Math.min(ours.size(), theirs.size()); i++) {
      boundNames.put(ours.get(i), theirs.get(i));
    }
    return ours.size() == theirs.size();
  }
}
