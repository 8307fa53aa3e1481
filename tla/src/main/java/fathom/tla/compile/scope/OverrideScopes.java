package fathom.tla.compile.scope;

import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Decides where the {@code Other} of a config's {@code Def <- Other} is read. It takes the place of
 * {@code Def}'s body, so inside an instance it is subject to that instance's substitutions.
 */
final class OverrideScopes {
  private final Map<Symbol, Expr> overrides;
  private final Scope root;
  private final Map<Symbol, Set<Symbol>> dependencies = new HashMap<>();

  OverrideScopes(Map<Symbol, Expr> overrides, Scope root) {
    this.overrides = overrides;
    this.root = root;
  }

  /**
   * Returns the scope of a replacement, given that of a use. One that no substitution can change is
   * read in the root module, so that it is compiled once and a constant has one value.
   */
  Scope of(Symbol replacement, Scope use) {
    if (replacement instanceof Definition definition && !definition.isTopLevel()) {
      return use;
    }
    Set<Symbol> reached = dependencies.computeIfAbsent(replacement, this::reachedFrom);
    return use.replacements().keySet().stream().anyMatch(reached::contains) ? use.module : root;
  }

  private Set<Symbol> reachedFrom(Symbol start) {
    Set<Symbol> reached = new HashSet<>();
    Deque<Expr> open = new ArrayDeque<>();
    open.add(new Expr.OperatorArgument(start, start.place()));
    while (!open.isEmpty()) {
      Expr expr = open.remove();
      open.addAll(SyntaxQueries.children(expr));
      if (expr instanceof Expr.Substitution instance) {
        open.add(instance.body());
        instance.replacements().forEach(replacement -> open.add(replacement.value()));
      }
      Symbol symbol = SyntaxQueries.symbol(expr);
      if (symbol != null && reached.add(symbol) && symbol instanceof Definition definition) {
        open.add(definition.body());
        if (overrides.containsKey(definition)) {
          open.add(overrides.get(definition));
        }
      }
    }
    return reached;
  }
}
