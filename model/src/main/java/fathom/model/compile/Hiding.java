package fathom.model.compile;

import fathom.model.syntax.Symbol;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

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

  Hiding(Analysis analysis, Map<Meaning, Meaning> hidden) {
    this.analysis = analysis;
    this.hidden = hidden;
  }

  Scope copy(Scope scope) {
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
    Meaning.Named again =
        new Meaning.Named(new Term(named.term.expr(), copy(named.term.scope())), true);
    again.definition = named.definition;
    return again;
  }
}
