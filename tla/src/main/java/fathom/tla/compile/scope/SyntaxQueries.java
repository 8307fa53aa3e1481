package fathom.tla.compile.scope;

import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about an expression that need no scope. */
public final class SyntaxQueries {
  private SyntaxQueries() {}

  /** Returns the expressions directly inside one, without the definitions of a {@code LET}. */
  public static List<Expr> children(Expr expr) {
    if (expr instanceof Expr.Apply apply) {
      return apply.arguments();
    } else if (expr instanceof Expr.Builtin builtin) {
      return builtin.arguments();
    } else if (expr instanceof Expr.Binding binding) {
      return setsAndBody(binding.bounds(), binding.body());
    } else if (expr instanceof Expr.RecursiveFunction function) {
      return setsAndBody(function.bounds(), function.body());
    } else if (expr instanceof Expr.Let let) {
      return List.of(let.body());
    } else if (expr instanceof Expr.Except except) {
      List<Expr> all = new ArrayList<>(List.of(except.base()));
      for (Expr.Update update : except.updates()) {
        all.addAll(update.path());
        all.add(update.value());
      }
      return all;
    }
    return List.of();
  }

  private static List<Expr> setsAndBody(List<Expr.Bound> bounds, Expr body) {
    List<Expr> all = new ArrayList<>();
    for (Expr.Bound bound : bounds) {
      if (bound.set() != null) {
        all.add(bound.set());
      }
    }
    all.add(body);
    return all;
  }

  /** Returns the symbol that an expression applies or passes, if it does. */
  public static @Nullable Symbol symbol(Expr expr) {
    return expr instanceof Expr.Apply apply
        ? apply.symbol()
        : expr instanceof Expr.OperatorArgument operator ? operator.symbol() : null;
  }

  /** Whether an expression surely uses only names that the top level of its module has. */
  static boolean isTopLevel(Expr expr) {
    Symbol symbol = symbol(expr);
    boolean isLocal =
        (symbol instanceof Definition definition && !definition.isTopLevel())
            || (symbol instanceof Symbol.Declared name && name.kind() == Symbol.Kind.PARAMETER)
            || expr instanceof Expr.At
            || expr instanceof Expr.Substitution;
    return !isLocal && children(expr).stream().allMatch(SyntaxQueries::isTopLevel);
  }

  /** Whether an expression uses a symbol, itself or through a local definition or a LAMBDA. */
  public static boolean mentions(Expr expr, Symbol symbol) {
    return mentions(expr, symbol, new HashSet<>());
  }

  private static boolean mentions(Expr expr, Symbol symbol, Set<Definition> visited) {
    Symbol used = symbol(expr);
    if (used == symbol
        || (used instanceof Definition local
            && !local.isTopLevel()
            && visited.add(local)
            && mentions(local.body(), symbol, visited))) {
      return true;
    }
    List<Expr> inside = expr instanceof Expr.Substitution ? parts(expr) : children(expr);
    return inside.stream().anyMatch(part -> mentions(part, symbol, visited));
  }

  public static boolean isBounded(Expr.Binding binding) {
    return binding.bounds().stream().allMatch(bound -> bound.set() != null);
  }

  /** Returns the children of an expression, with the body of a {@code LAMBDA} or an instance. */
  public static List<Expr> parts(Expr expr) {
    if (expr instanceof Expr.OperatorArgument operator
        && operator.symbol() instanceof Definition lambda
        && lambda.name().equals("LAMBDA")) {
      return List.of(lambda.body());
    }
    if (expr instanceof Expr.Substitution instance) {
      return Stream.concat(
              instance.replacements().stream().map(Expr.Replacement::value),
              Stream.of(instance.body()))
          .toList();
    }
    return children(expr);
  }
}
