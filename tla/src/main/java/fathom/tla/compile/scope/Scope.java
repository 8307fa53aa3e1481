package fathom.tla.compile.scope;

import fathom.tla.ir.CodeSite;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What names mean at a point of a spec. Scopes are immutable, and compared by identity. */
public final class Scope {
  private final @Nullable Scope parent;
  private final Map<Symbol, Binding> names;

  /** What the constants and variables of an instantiated module stand for. */
  private final Map<Symbol, Binding> replacements;

  /** The scope of the module's top-level definitions. */
  public final Scope module;

  /** The definition that is being compiled. */
  private final @Nullable Definition definition;

  private final @Nullable CodeSite caller;

  private Scope(
      @Nullable Scope parent,
      Map<Symbol, Binding> names,
      Map<Symbol, Binding> replacements,
      @Nullable Scope module,
      @Nullable Definition definition,
      @Nullable CodeSite caller) {
    this.parent = parent;
    this.names = names;
    this.replacements = replacements;
    this.module = module == null ? this : module;
    this.definition = definition;
    this.caller = caller;
  }

  static Scope ofModule(Map<Symbol, Binding> replacements) {
    return new Scope(null, Map.of(), replacements, null, null, null);
  }

  /** Adds names. The map may be filled afterwards, for definitions that see each other. */
  public Scope with(Map<Symbol, Binding> added) {
    return new Scope(this, added, replacements, module, definition, caller);
  }

  /** Keeps the local names, which an instance's parameters are among, in another module. */
  Scope in(Scope otherModule) {
    return new Scope(this, Map.of(), otherModule.replacements, otherModule, definition, caller);
  }

  /** Returns this scope with another parent, module and names of its own. */
  Scope movedTo(Scope otherParent, Scope otherModule, Map<Symbol, Binding> otherNames) {
    return new Scope(
        otherParent, otherNames, otherModule.replacements, otherModule, definition, caller);
  }

  /** Returns the scope around it, which a module's has not. */
  @Nullable Scope parent() {
    return parent;
  }

  Map<Symbol, Binding> ownNames() {
    return names;
  }

  /** Enters a definition, to compile it by itself or into the place that uses it. */
  public Scope entering(Definition entered, @Nullable CodeSite use) {
    return new Scope(this, Map.of(), replacements, module, entered, use);
  }

  public @Nullable Binding find(Symbol symbol) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Binding meaning = scope.names.get(symbol);
      if (meaning != null) {
        return meaning;
      }
    }
    return replacements.get(symbol);
  }

  public Map<Symbol, Binding> replacements() {
    return replacements;
  }

  public CodeSite site(Expr expr) {
    return new CodeSite(expr.place(), definition == null ? "" : definition.name(), caller);
  }

  public @Nullable Definition definition() {
    return definition;
  }
}
