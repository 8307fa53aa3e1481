package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.runtime.Laziness;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets a function fail at keys where it is never applied, wherever TLC does: in the {@code f} of
 * {@code f[key]}, and in each argument or {@code LET} value that such an {@code f} uses. See {@link
 * Laziness} for how.
 */
final class PartialFunctions {
  private static final Primitive KEEPS_LAZY = Primitive.of(Laziness.class, "keepsFunctionsLazy");
  private static final Primitive WITH_LAZY = Primitive.of(Laziness.class, "withLazyFunctions");

  private final Lowering lowering;
  private final Map<Symbol, Boolean> applied = new HashMap<>();

  PartialFunctions(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Takes the code of something that is about to be applied. */
  Ir operand(CodeSite site, Ir code) {
    return code.facts().has(CodeFacts.TABULATES) ? withSecondTry(site, code) : code;
  }

  /** Lowers an argument of an operator that is called. */
  Ir argument(ScopedExpr use, int index) {
    Expr.Apply apply = (Expr.Apply) use.expr();
    ScopedExpr argument = use.at(apply.arguments().get(index));
    return argument.expr() instanceof Expr.OperatorArgument
        ? lowering.value(argument)
        : lower(argument, () -> new Search(use.scope()).appliesArgument(apply, index));
  }

  /** Lowers the value of a {@code LET} name, or an argument of an operator that is inlined. */
  Ir named(Binding.Named named) {
    Binding.Declaration declared = named.declaration;
    return lower(
        named.term,
        () ->
            declared != null
                && applied.computeIfAbsent(
                    declared.symbol(),
                    symbol -> new Search(named.term.scope()).applies(symbol, declared.region())));
  }

  private Ir lower(ScopedExpr term, BooleanSupplier isApplied) {
    Ir code = lowering.value(term);
    return code.facts().has(CodeFacts.TABULATES) && isApplied.getAsBoolean()
        ? withSecondTry(term.site(), code)
        : code;
  }

  private Ir withSecondTry(CodeSite site, Ir code) {
    Ir eager = IrBuilder.shared(site, IrBuilder.as(site, Value.class, code));
    Ir lazy = IrBuilder.invoke(site, WITH_LAZY, ActionCalls.asClosure(site, eager));
    // Inside a second try, a third would change nothing, and nested ones would multiply.
    Ir isLazy = IrBuilder.invoke(site, KEEPS_LAZY);
    return IrBuilder.constantIfPure(
        site, IrBuilder.choice(site, isLazy, eager, lowering.locals.attempt(site, eager, lazy)));
  }

  /** Follows a name through the operators and local definitions that it is handed to. */
  private final class Search {
    private final Scope scope;
    private final Set<Symbol> seen = new HashSet<>();
    private final Set<Symbol> found = new HashSet<>();

    Search(Scope scope) {
      this.scope = scope;
    }

    boolean applies(Symbol name, Expr region) {
      if (seen.add(name) && isAppliedIn(name, region)) {
        found.add(name);
      }
      return found.contains(name);
    }

    boolean appliesArgument(Expr.Apply use, int index) {
      if (!(lowering.resolver.find(use.symbol(), scope) instanceof Binding.Defined defined)) {
        return true;
      }
      Definition definition = defined.definition();
      return lowering.resolver.nativeOf(definition) == null
          && applies(definition.parameters().get(index), definition.body());
    }

    private boolean isAppliedIn(Symbol name, Expr expr) {
      if (expr instanceof Expr.Builtin builtin
          && builtin.operator() == Operator.APPLY
          && uses(builtin.arguments().get(0), name)) {
        return true;
      }
      if (expr instanceof Expr.Let let) {
        for (Definition local : let.definitions()) {
          if (uses(local.body(), name)
              && (isAppliedIn(name, local.body()) || applies(local, let))) {
            return true;
          }
        }
      }
      List<Expr> parts = SyntaxQueries.parts(expr);
      for (int i = 0; i < parts.size(); i++) {
        if (isAppliedIn(name, parts.get(i))
            || (expr instanceof Expr.Apply use
                && uses(parts.get(i), name)
                && appliesArgument(use, i))) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean uses(Expr expr, Symbol name) {
    return SyntaxQueries.symbol(expr) == name
        || (expr instanceof Expr.Let let
            && let.definitions().stream().anyMatch(local -> uses(local.body(), name)))
        || SyntaxQueries.parts(expr).stream().anyMatch(part -> uses(part, name));
  }
}
