package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.syntax.Symbol;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Copies a scope for the inside of an {@code ENABLED}, where some of an instance's variables are
 * {@link Meaning.Hidden}. Whatever was named in the instance on the way there, as a {@code LET} or
 * an argument, must speak of the hidden variables too.
 */
final class Hiding {
  private final Analysis analysis;

  /** What takes the place of the replacement of each of those variables. */
  private final Map<Meaning, Meaning> hidden;

  private final Map<Scope, Scope> scopes = new HashMap<>();

  private Hiding(Analysis analysis, Map<Meaning, Meaning> hidden) {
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
   */
  static Term insideEnabled(Term action, Lowering lowering) {
    Map<Symbol, Meaning.Named> own = new LinkedHashMap<>();
    action
        .scope()
        .replacements()
        .forEach(
            (symbol, meaning) -> {
              if (((Symbol.Declared) symbol).kind() == Symbol.Kind.VARIABLE
                  && meaning instanceof Meaning.Named named) {
                own.put(symbol, named);
              }
            });
    Map<Meaning, Meaning> hidden = new HashMap<>();
    Set<Integer> taken = new HashSet<>();
    Boolean readsOthers = null;
    for (Map.Entry<Symbol, Meaning.Named> entry : own.entrySet()) {
      int variable = lowering.resolver.variable(entry.getValue().term);
      boolean shares = variable >= 0;
      if (shares && !hasName(variable, entry.getKey().name(), lowering)) {
        if (readsOthers == null) {
          readsOthers = readsOtherVariables(action, own.values(), lowering.analysis);
        }
        shares = !readsOthers;
      }
      if (!shares || !taken.add(variable)) {
        hidden.put(entry.getValue(), new Meaning.Hidden(lowering.nextSize++, entry.getValue()));
      }
    }
    return hidden.isEmpty() ? action : new Hiding(lowering.analysis, hidden).copy(action);
  }

  private static boolean hasName(int variable, String name, Lowering lowering) {
    return lowering.resolver.isOfState(variable) && lowering.variables.get(variable).equals(name);
  }

  /** Whether an action would still read the state if the given variables were constants. */
  private static boolean readsOtherVariables(
      Term action, Collection<Meaning.Named> own, Analysis analysis) {
    Map<Meaning, Meaning> constants = new HashMap<>();
    own.forEach(variable -> constants.put(variable, new Meaning.Bound(Build.TRUE)));
    return analysis.has(new Hiding(analysis, constants).copy(action), Analysis.STATE);
  }

  private Term copy(Term term) {
    return new Term(term.expr(), copy(term.scope()));
  }

  private Scope copy(Scope scope) {
    Scope copy = scopes.get(scope);
    if (copy != null) {
      return copy;
    }
    Scope parent = scope.parent();
    if (parent == null) {
      Map<Symbol, Meaning> replacements = new LinkedHashMap<>(scope.replacements());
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
    Map<Symbol, Meaning> names = new HashMap<>();
    Scope moved = scope.movedTo(outer, module, names);
    scopes.put(scope, moved);
    scope.ownNames().forEach((symbol, meaning) -> names.put(symbol, copy(meaning)));
    return moved;
  }

  private Meaning copy(Meaning meaning) {
    if (meaning instanceof Meaning.Defined local) {
      return new Meaning.Defined(local.definition(), copy(local.scope()));
    }
    if (!(meaning instanceof Meaning.Named named)
        || !analysis.has(named.term, Analysis.NOT_CONSTANT)
        || copy(named.term.scope()) == named.term.scope()) {
      return meaning;
    }
    // No owner would bind a lazy name for the copy, so each use evaluates it.
    Meaning.Named again = new Meaning.Named(copy(named.term), true);
    again.definition = named.definition;
    return again;
  }
}
