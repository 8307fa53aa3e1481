package fathom.tla.compile.scope;

import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Symbol;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * Copies a scope for the inside of an {@code ENABLED}, where some of an instance's variables are
 * {@link Binding.Hidden}. The instance's {@code LET} names and arguments that are in scope there
 * are copied too, so that they refer to the hidden variables.
 */
public final class EnabledScopes {
  private final TraitAnalysis analysis;

  /** What takes the place of the replacement of each of those variables. */
  private final Map<Binding, Binding> hidden;

  private final Map<Scope, Scope> scopes = new HashMap<>();

  private EnabledScopes(TraitAnalysis analysis, Map<Binding, Binding> hidden) {
    this.analysis = analysis;
    this.hidden = hidden;
  }

  /**
   * Returns the operand of an {@code ENABLED}, which inside an instance ranges over the
   * instantiated module's own variables.
   *
   * <p>One that simply stands for a variable of the root module can share that variable's place in
   * the next state, unless the action also gets at the state in another way, as through an
   * argument. Even then, as in TLC, two variables of one name are the same.
   *
   * @param newVariable gives the index for each variable that cannot share a place
   */
  public static ScopedExpr insideEnabled(
      ScopedExpr action, Resolver resolver, IntSupplier newVariable) {
    Map<Symbol, Binding.Named> own = new LinkedHashMap<>();
    for (var entry : action.scope().replacements().entrySet()) {
      if (((Symbol.Declared) entry.getKey()).kind() == Symbol.Kind.VARIABLE
          && entry.getValue() instanceof Binding.Named named) {
        own.put(entry.getKey(), named);
      }
    }
    Map<Binding, Binding> hidden = new HashMap<>();
    Set<Integer> taken = new HashSet<>();
    Boolean readsOthers = null;
    for (Map.Entry<Symbol, Binding.Named> entry : own.entrySet()) {
      int variable = resolver.variable(entry.getValue().term);
      boolean shares = variable >= 0;
      if (shares && !hasName(variable, entry.getKey().name(), resolver)) {
        if (readsOthers == null) {
          readsOthers = readsOtherVariables(action, own.values(), resolver.analysis);
        }
        shares = !readsOthers;
      }
      if (!shares || !taken.add(variable)) {
        hidden.put(entry.getValue(), new Binding.Hidden(newVariable.getAsInt(), entry.getValue()));
      }
    }
    return hidden.isEmpty() ? action : new EnabledScopes(resolver.analysis, hidden).copy(action);
  }

  private static boolean hasName(int variable, String name, Resolver resolver) {
    return resolver.isOfState(variable)
        && resolver.spec.variables().get(variable).name().equals(name);
  }

  /** Whether an action would still read the state if the given variables were constants. */
  private static boolean readsOtherVariables(
      ScopedExpr action, Collection<Binding.Named> own, TraitAnalysis analysis) {
    Map<Binding, Binding> constants = new HashMap<>();
    own.forEach(variable -> constants.put(variable, new Binding.Bound(IrBuilder.TRUE)));
    return analysis.has(new EnabledScopes(analysis, constants).copy(action), TraitAnalysis.STATE);
  }

  private ScopedExpr copy(ScopedExpr term) {
    return new ScopedExpr(term.expr(), copy(term.scope()));
  }

  private Scope copy(Scope scope) {
    Scope copy = scopes.get(scope);
    if (copy != null) {
      return copy;
    }
    Scope parent = scope.parent();
    if (parent == null) {
      Map<Symbol, Binding> replacements = new LinkedHashMap<>(scope.replacements());
      replacements.replaceAll((symbol, meaning) -> hidden.getOrDefault(meaning, meaning));
      copy = replacements.equals(scope.replacements()) ? scope : Scope.ofModule(replacements);
      scopes.put(scope, copy);
      return copy;
    }
    Scope outer = copy(parent);
    Scope module = copy(scope.module);
    if (outer == parent && module == scope.module) {
      scopes.put(scope, scope);
      return scope;
    }
    // The names of a LET stand in the very scope that has them.
    Map<Symbol, Binding> names = new HashMap<>();
    Scope moved = scope.movedTo(outer, module, names);
    scopes.put(scope, moved);
    scope.ownNames().forEach((symbol, meaning) -> names.put(symbol, copy(meaning)));
    return moved;
  }

  private Binding copy(Binding meaning) {
    if (meaning instanceof Binding.Defined local) {
      return new Binding.Defined(local.definition(), copy(local.scope()));
    }
    if (!(meaning instanceof Binding.Named named)
        || analysis.isConstant(named.term)
        || copy(named.term.scope()) == named.term.scope()) {
      return meaning;
    }
    // No owner would bind a lazy name for the copy, so each use evaluates it.
    Binding.Named again = new Binding.Named(copy(named.term), true);
    again.definition = named.definition;
    return again;
  }
}
