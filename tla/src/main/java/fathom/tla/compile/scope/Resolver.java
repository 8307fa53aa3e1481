package fathom.tla.compile.scope;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.ir.Primitive;
import fathom.tla.stdlib.Library;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Looks names up, and steps through definitions, {@code LET} and instances to what they stand for.
 */
public final class Resolver {
  public final Scope root = Scope.ofModule(Map.of());
  public final TraitAnalysis analysis;

  private final Spec spec;
  private final Library library;
  private final OverrideScopes overrideScopes;
  private final Map<Symbol, Binding> globals = new HashMap<>();
  private final IdentityHashMap<List<Expr.Replacement>, Map<Scope, Scope>> instances =
      new IdentityHashMap<>();

  /** An expression that others stood for, and the names that were bound on the way to it. */
  public record Entered(ScopedExpr term, List<Binding.Named> names) {}

  public Resolver(Spec spec, Library library) {
    this.spec = spec;
    this.library = library;
    overrideScopes = new OverrideScopes(spec.overrides(), root);
    analysis = new TraitAnalysis(this);
    for (int i = 0; i < spec.variables().size(); i++) {
      globals.put(spec.variables().get(i), new Binding.Variable(i));
    }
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

  /** Whether the definition's body can take the place of a use. */
  public boolean isInlinable(Binding.Defined defined) {
    return nativeOf(defined.definition()) == null && !analysis.isRecursive(defined);
  }

  /**
   * Takes one step into a {@code LET}, an instance, a name or an operator's body. Returns null at
   * anything else, and at a native or recursive operator.
   */
  public @Nullable Entered enter(ScopedExpr term, EvaluationMode goal) {
    Expr expr = term.expr();
    if (expr instanceof Expr.Let let) {
      return enterLet(let, term.scope(), goal);
    }
    if (expr instanceof Expr.Substitution substitution) {
      Scope inner = instance(substitution, term.scope());
      return new Entered(new ScopedExpr(substitution.body(), inner), List.of());
    }
    if (!(expr instanceof Expr.Apply apply)) {
      return null;
    }
    Binding meaning = find(apply.symbol(), term.scope());
    if (meaning instanceof Binding.Named named) {
      boolean recurses = named.definition != null && analysis.isRecursive(asDefined(named));
      return recurses ? null : new Entered(named.term, List.of());
    }
    return meaning instanceof Binding.Defined defined && isInlinable(defined)
        ? inline(defined, term, goal)
        : null;
  }

  public static Binding.Defined asDefined(Binding.Named named) {
    return new Binding.Defined(Objects.requireNonNull(named.definition), named.term.scope());
  }

  public Entered inline(Binding.Defined defined, ScopedExpr use, EvaluationMode goal) {
    Definition definition = defined.definition();
    List<Expr> arguments = ((Expr.Apply) use.expr()).arguments();
    Map<Symbol, Binding> bound = new HashMap<>();
    List<Binding.Named> names = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      names.add(name(use.at(arguments.get(i)), goal, use));
      Symbol parameter = definition.parameters().get(i);
      names.get(i).declaration = new Binding.Declaration(parameter, definition.body());
      bound.put(parameter, names.get(i));
    }
    Scope inner = defined.scope().entering(definition, use.site()).with(bound);
    return new Entered(new ScopedExpr(definition.body(), inner), names);
  }

  private Entered enterLet(Expr.Let let, Scope outer, EvaluationMode goal) {
    Map<Symbol, Binding> bound = new HashMap<>();
    Scope inner = outer.with(bound);
    // A config can replace a definition that an instance brings into a LET.
    List<Definition> definitions =
        let.definitions().stream().filter(local -> !spec.overrides().containsKey(local)).toList();
    for (Definition definition : definitions) {
      bound.put(definition, new Binding.Defined(definition, inner));
    }
    List<Binding.Named> names = new ArrayList<>();
    for (Definition definition : definitions) {
      if (definition.arity() == 0) {
        Binding.Named named =
            name(new ScopedExpr(definition.body(), inner), goal, new ScopedExpr(let, outer));
        named.definition = definition;
        named.declaration = new Binding.Declaration(definition, let);
        names.add(named);
        bound.put(definition, named);
      }
    }
    return new Entered(new ScopedExpr(let.body(), inner), names);
  }

  /** Even where only a value is wanted, an {@code ENABLED} in the user of the name assigns. */
  private Binding.Named name(ScopedExpr term, EvaluationMode goal, ScopedExpr user) {
    boolean isByName =
        goal == EvaluationMode.VALUE
            ? analysis.has(user, TraitAnalysis.USES_ENABLED)
                && analysis.has(term, TraitAnalysis.ACTION)
            : analysis.has(term, goal.assigning);
    return new Binding.Named(term, isByName);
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

  /** Steps through names without arguments and through instances, which bind nothing. */
  public ScopedExpr unfold(ScopedExpr term) {
    Entered entered = enterWithoutBinding(term);
    return entered == null ? term : unfold(entered.term());
  }

  /** Takes one step of {@link #unfold}, or returns null. */
  public @Nullable Entered enterWithoutBinding(ScopedExpr term) {
    boolean bindsNothing =
        term.expr() instanceof Expr.Substitution
            || (term.expr() instanceof Expr.Apply apply && apply.arguments().isEmpty());
    return bindsNothing ? enter(term, EvaluationMode.VALUE) : null;
  }

  /** The result is only to be looked at: nothing binds the names of the {@code LET}s. */
  private ScopedExpr unfoldThroughLets(ScopedExpr term) {
    ScopedExpr plain = unfold(term);
    return plain.expr() instanceof Expr.Let let
        ? unfoldThroughLets(enterLet(let, plain.scope(), EvaluationMode.VALUE).term())
        : plain;
  }

  /** Returns the index of the variable that an expression is, or -1. */
  public int variable(ScopedExpr term) {
    ScopedExpr plain = unfoldThroughLets(term);
    Binding meaning =
        plain.expr() instanceof Expr.Apply apply ? find(apply.symbol(), plain.scope()) : null;
    if (meaning instanceof Binding.Variable variable) {
      return variable.index();
    }
    return meaning instanceof Binding.Hidden hidden ? hidden.index() : -1;
  }

  /** Returns the index of the variable that an expression is the primed form of, or -1. */
  public int primedVariable(ScopedExpr term) {
    ScopedExpr plain = unfoldThroughLets(term);
    return plain.is(Operator.PRIME) ? variable(plain.operand(0)) : -1;
  }

  /** Whether the index is that of one of the root module's variables. */
  public boolean isOfState(int variable) {
    return variable >= 0 && variable < spec.variables().size();
  }

  /** Whether a subscript is every variable of the root module. */
  public boolean isWholeState(ScopedExpr subscript) {
    return components(subscript).stream()
            .map(this::variable)
            .filter(this::isOfState)
            .distinct()
            .count()
        == spec.variables().size();
  }

  /** Lists what {@code UNCHANGED} applies to, through tuples and their names. */
  public List<ScopedExpr> components(ScopedExpr term) {
    ScopedExpr plain = unfold(term);
    if (!plain.is(Operator.TUPLE)) {
      return List.of(term);
    }
    List<ScopedExpr> all = new ArrayList<>();
    for (ScopedExpr item : plain.operands()) {
      all.addAll(components(item));
    }
    return all;
  }
}
