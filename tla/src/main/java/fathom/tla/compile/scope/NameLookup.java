package fathom.tla.compile.scope;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.ir.Primitive;
import fathom.tla.stdlib.Library;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what a name stands for in a scope, given the config's overrides and the instances. */
public class NameLookup {
  public final Scope root = Scope.ofModule(Map.of());
  final Spec spec;
  private final Library library;
  private final OverrideScopes overrideScopes;
  private final Map<Symbol, Binding> globals = new HashMap<>();
  private final IdentityHashMap<List<Expr.Replacement>, Map<Scope, Scope>> instances =
      new IdentityHashMap<>();

  NameLookup(Spec spec, Library library) {
    this.spec = spec;
    this.library = library;
    overrideScopes = new OverrideScopes(spec.overrides(), root);
    for (int i = 0; i < spec.variables().size(); i++) {
      globals.put(spec.variables().get(i), new Binding.Variable(i));
    }
  }

  /** Returns a formula that the config names, to be read in the root module. */
  public ScopedExpr inRoot(Spec.Named formula) {
    return new ScopedExpr(formula.expr(), root);
  }

  /** Returns the meaning of the symbol that a term applies, or null if it applies none. */
  public @Nullable Binding applied(ScopedExpr term) {
    return term.expr() instanceof Expr.Apply apply ? find(apply.symbol(), term.scope()) : null;
  }

  /** Returns a symbol's meaning, or null for a parameter that the scope does not bind. */
  public @Nullable Binding find(Symbol symbol, Scope scope) {
    Binding meaning = scope.find(symbol);
    if (meaning == null
        && symbol instanceof Definition
        && spec.overrides().get(symbol) instanceof Expr.OperatorArgument other) {
      meaning =
          new Binding.Named(new ScopedExpr(other, overrideScopes.of(other.symbol(), scope)), true);
    }
    if (meaning == null) {
      meaning = global(symbol);
    }
    if (meaning == null && symbol instanceof Definition definition) {
      return new Binding.Defined(definition, definition.isTopLevel() ? scope.module : scope);
    }
    if (meaning instanceof Binding.Named named
        && named.term.expr() instanceof Expr.OperatorArgument operator) {
      return operator.symbol() == symbol && symbol instanceof Definition definition
          ? new Binding.Defined(definition, named.term.scope().module)
          : find(operator.symbol(), named.term.scope());
    }
    return meaning;
  }

  public Binding meaning(Symbol symbol, Scope scope) {
    Binding meaning = find(symbol, scope);
    if (meaning == null) {
      throw new SpecException(
          Outcome.CONFIG_ERROR, "no value is given to " + symbol.name(), symbol.place());
    }
    return meaning;
  }

  private @Nullable Binding global(Symbol symbol) {
    Binding meaning = globals.get(symbol);
    Expr override = spec.overrides().get(symbol);
    if (meaning == null && override != null) {
      meaning = new Binding.Named(new ScopedExpr(override, root), true);
      globals.put(symbol, meaning);
    }
    return meaning;
  }

  public @Nullable Primitive nativeOf(Definition definition) {
    return library.find(definition);
  }

  /** Returns the scope inside an instance. One without parameters is compiled only once. */
  public Scope instance(Expr.Substitution substitution, Scope outer) {
    List<Expr.Replacement> replacements = substitution.replacements();
    if (replacements.isEmpty()) {
      return outer;
    }
    Map<Scope, Scope> known = instances.computeIfAbsent(replacements, key -> new HashMap<>());
    Scope module = known.get(outer.module);
    if (module == null) {
      boolean isFixed = replacements.stream().allMatch(r -> SyntaxQueries.isTopLevel(r.value()));
      Map<Symbol, Binding> meanings = new LinkedHashMap<>();
      for (Expr.Replacement replacement : replacements) {
        ScopedExpr value = new ScopedExpr(replacement.value(), isFixed ? outer.module : outer);
        meanings.put(replacement.target(), new Binding.Named(value, true));
      }
      // An inner module also sees the constants and variables of the module around it.
      outer.replacements().forEach(meanings::putIfAbsent);
      module = Scope.ofModule(meanings);
      if (isFixed) {
        known.put(outer.module, module);
      }
    }
    return outer.in(module);
  }
}
