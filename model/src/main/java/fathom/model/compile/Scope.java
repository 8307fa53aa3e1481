package fathom.model.compile;

import fathom.model.ir.Site;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Symbol;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What names mean at a point of a spec. Scopes are immutable, and compared by identity. */
final class Scope {
  private final @Nullable Scope parent;
  private final Map<Symbol, Meaning> names;

  /** What the constants and variables of an instantiated module stand for. */
  private final Map<Symbol, Meaning> replacements;

  /** The scope of the module's top-level definitions. */
  final Scope module;

  /** The definition that is being compiled. */
  final String definition;

  private final @Nullable Site caller;

  private Scope(
      @Nullable Scope parent,
      Map<Symbol, Meaning> names,
      Map<Symbol, Meaning> replacements,
      @Nullable Scope module,
      String definition,
      @Nullable Site caller) {
    this.parent = parent;
    this.names = names;
    this.replacements = replacements;
    this.module = module == null ? this : module;
    this.definition = definition;
    this.caller = caller;
  }

  static Scope ofModule(Map<Symbol, Meaning> replacements) {
    return new Scope(null, Map.of(), replacements, null, "", null);
  }

  /** Adds names. The map may be filled afterwards, for definitions that see each other. */
  Scope with(Map<Symbol, Meaning> added) {
    return new Scope(this, added, replacements, module, definition, caller);
  }

  /** Keeps the local names, which an instance's parameters are among, in another module. */
  Scope in(Scope otherModule) {
    return new Scope(this, Map.of(), otherModule.replacements, otherModule, definition, caller);
  }

  /** Returns this scope with another parent, module and names of its own. */
  Scope movedTo(Scope otherParent, Scope otherModule, Map<Symbol, Meaning> otherNames) {
    return new Scope(
        otherParent, otherNames, otherModule.replacements, otherModule, definition, caller);
  }

  /** Returns the scope around it, which a module's has not. */
  @Nullable Scope parent() {
    return parent;
  }

  Map<Symbol, Meaning> ownNames() {
    return names;
  }

  /** Enters a definition, to compile it by itself or into the place that uses it. */
  Scope entering(Definition entered, @Nullable Site use) {
    return new Scope(this, Map.of(), replacements, module, entered.name(), use);
  }

  @Nullable Meaning find(Symbol symbol) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Meaning meaning = scope.names.get(symbol);
      if (meaning != null) {
        return meaning;
      }
    }
    return replacements.get(symbol);
  }

  Map<Symbol, Meaning> replacements() {
    return replacements;
  }

  Site site(Expr expr) {
    return new Site(expr.place(), definition, caller);
  }
}
