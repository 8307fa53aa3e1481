package fathom.model.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.ir.Primitive;
import fathom.model.library.Library;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import fathom.model.syntax.Spec;
import fathom.model.syntax.Symbol;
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
final class Resolver {
  final Scope root = Scope.ofModule(Map.of());
  final Analysis analysis;

  private final Spec spec;
  private final Library library;
  private final OverrideScopes overrideScopes;
  private final Map<Symbol, Meaning> globals = new HashMap<>();
  private final IdentityHashMap<List<Expr.Replacement>, Map<Scope, Scope>> instances =
      new IdentityHashMap<>();

  /** An expression that others stood for, and the names that were bound on the way to it. */
  record Entered(Term term, List<Meaning.Named> names) {}

  Resolver(Spec spec, Library library) {
    this.spec = spec;
    this.library = library;
    overrideScopes = new OverrideScopes(spec.overrides(), root);
    analysis = new Analysis(this);
    for (int i = 0; i < spec.variables().size(); i++) {
      globals.put(spec.variables().get(i), new Meaning.Variable(i));
    }
  }

  /** Returns a symbol's meaning, or null for a parameter that the scope does not bind. */
  @Nullable Meaning find(Symbol symbol, Scope scope) {
    Meaning meaning = scope.find(symbol);
    if (meaning == null
        && symbol instanceof Definition
        && spec.overrides().get(symbol) instanceof Expr.OperatorArgument other) {
      meaning = new Meaning.Named(new Term(other, overrideScopes.of(other.symbol(), scope)), true);
    }
    if (meaning == null) {
      meaning = global(symbol);
    }
    if (meaning == null && symbol instanceof Definition definition) {
      return new Meaning.Defined(definition, definition.isTopLevel() ? scope.module : scope);
    }
    if (meaning instanceof Meaning.Named named
        && named.term.expr() instanceof Expr.OperatorArgument operator) {
      return operator.symbol() == symbol && symbol instanceof Definition definition
          ? new Meaning.Defined(definition, named.term.scope().module)
          : find(operator.symbol(), named.term.scope());
    }
    return meaning;
  }

  Meaning meaning(Symbol symbol, Scope scope) {
    Meaning meaning = find(symbol, scope);
    if (meaning == null) {
      throw new SpecException(
          Outcome.CONFIG_ERROR, "no value is given to " + symbol.name(), symbol.place());
    }
    return meaning;
  }

  private @Nullable Meaning global(Symbol symbol) {
    Meaning meaning = globals.get(symbol);
    Expr override = spec.overrides().get(symbol);
    if (meaning == null && override != null) {
      meaning = new Meaning.Named(new Term(override, root), true);
      globals.put(symbol, meaning);
    }
    return meaning;
  }

  @Nullable Primitive nativeOf(Definition definition) {
    return library.find(definition);
  }

  /** Whether the definition's body can take the place of a use. */
  boolean isInlinable(Meaning.Defined defined) {
    return nativeOf(defined.definition()) == null && !analysis.isRecursive(defined);
  }

  /**
   * Takes one step into a {@code LET}, an instance, a name or an operator's body. Returns null at
   * anything else, and at a native or recursive operator.
   */
  @Nullable Entered enter(Term term, Goal goal) {
    Expr expr = term.expr();
    if (expr instanceof Expr.Let let) {
      return enterLet(let, term.scope(), goal);
    }
    if (expr instanceof Expr.Substitution substitution) {
      Scope inner = instance(substitution, term.scope());
      return new Entered(new Term(substitution.body(), inner), List.of());
    }
    if (!(expr instanceof Expr.Apply apply)) {
      return null;
    }
    Meaning meaning = find(apply.symbol(), term.scope());
    if (meaning instanceof Meaning.Named named) {
      boolean recurses = named.definition != null && analysis.isRecursive(asDefined(named));
      return recurses ? null : new Entered(named.term, List.of());
    }
    return meaning instanceof Meaning.Defined defined && isInlinable(defined)
        ? inline(defined, term, goal)
        : null;
  }

  static Meaning.Defined asDefined(Meaning.Named named) {
    return new Meaning.Defined(Objects.requireNonNull(named.definition), named.term.scope());
  }

  Entered inline(Meaning.Defined defined, Term use, Goal goal) {
    Definition definition = defined.definition();
    List<Expr> arguments = ((Expr.Apply) use.expr()).arguments();
    Map<Symbol, Meaning> bound = new HashMap<>();
    List<Meaning.Named> names = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      names.add(name(use.at(arguments.get(i)), goal, use));
      Symbol parameter = definition.parameters().get(i);
      names.get(i).declaration = new Meaning.Declaration(parameter, definition.body());
      bound.put(parameter, names.get(i));
    }
    Scope inner = defined.scope().entering(definition, use.site()).with(bound);
    return new Entered(new Term(definition.body(), inner), names);
  }

  private Entered enterLet(Expr.Let let, Scope outer, Goal goal) {
    Map<Symbol, Meaning> bound = new HashMap<>();
    Scope inner = outer.with(bound);
    // A config can replace a definition that an instance brings into a LET.
    List<Definition> definitions =
        let.definitions().stream().filter(local -> !spec.overrides().containsKey(local)).toList();
    for (Definition definition : definitions) {
      bound.put(definition, new Meaning.Defined(definition, inner));
    }
    List<Meaning.Named> names = new ArrayList<>();
    for (Definition definition : definitions) {
      if (definition.arity() == 0) {
        Meaning.Named named = name(new Term(definition.body(), inner), goal, new Term(let, outer));
        named.definition = definition;
        named.declaration = new Meaning.Declaration(definition, let);
        names.add(named);
        bound.put(definition, named);
      }
    }
    return new Entered(new Term(let.body(), inner), names);
  }

  /** Even where only a value is wanted, an {@code ENABLED} in the user of the name assigns. */
  private Meaning.Named name(Term term, Goal goal, Term user) {
    boolean isByName =
        goal == Goal.VALUE
            ? analysis.has(user, Analysis.USES_ENABLED) && analysis.has(term, Analysis.ACTION)
            : analysis.has(term, goal.assigning);
    return new Meaning.Named(term, isByName);
  }

  /** Returns the scope inside an instance. One without parameters is compiled only once. */
  Scope instance(Expr.Substitution substitution, Scope outer) {
    List<Expr.Replacement> replacements = substitution.replacements();
    if (replacements.isEmpty()) {
      return outer;
    }
    Map<Scope, Scope> known = instances.computeIfAbsent(replacements, key -> new HashMap<>());
    Scope module = known.get(outer.module);
    if (module == null) {
      boolean isFixed = replacements.stream().allMatch(r -> Syntax.isTopLevel(r.value()));
      Map<Symbol, Meaning> meanings = new LinkedHashMap<>();
      for (Expr.Replacement replacement : replacements) {
        Term value = new Term(replacement.value(), isFixed ? outer.module : outer);
        meanings.put(replacement.target(), new Meaning.Named(value, true));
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
  Term unfold(Term term) {
    Entered entered = enterWithoutBinding(term);
    return entered == null ? term : unfold(entered.term());
  }

  /** Takes one step of {@link #unfold}, or returns null. */
  @Nullable Entered enterWithoutBinding(Term term) {
    boolean bindsNothing =
        term.expr() instanceof Expr.Substitution
            || (term.expr() instanceof Expr.Apply apply && apply.arguments().isEmpty());
    return bindsNothing ? enter(term, Goal.VALUE) : null;
  }

  /** The result is only to be looked at: nothing binds the names of the {@code LET}s. */
  private Term unfoldThroughLets(Term term) {
    Term plain = unfold(term);
    return plain.expr() instanceof Expr.Let let
        ? unfoldThroughLets(enterLet(let, plain.scope(), Goal.VALUE).term())
        : plain;
  }

  /** Returns the index of the variable that an expression is, or -1. */
  int variable(Term term) {
    Term plain = unfoldThroughLets(term);
    Meaning meaning =
        plain.expr() instanceof Expr.Apply apply ? find(apply.symbol(), plain.scope()) : null;
    if (meaning instanceof Meaning.Variable variable) {
      return variable.index();
    }
    return meaning instanceof Meaning.Hidden hidden ? hidden.index() : -1;
  }

  /** Returns the index of the variable that an expression is the primed form of, or -1. */
  int primedVariable(Term term) {
    Term plain = unfoldThroughLets(term);
    return plain.is(Operator.PRIME) ? variable(plain.operand(0)) : -1;
  }

  /** Whether the index is that of one of the root module's variables. */
  boolean isOfState(int variable) {
    return variable >= 0 && variable < spec.variables().size();
  }

  /** Whether a subscript is every variable of the root module. */
  boolean isWholeState(Term subscript) {
    return components(subscript).stream()
            .map(this::variable)
            .filter(this::isOfState)
            .distinct()
            .count()
        == spec.variables().size();
  }

  /** Lists what {@code UNCHANGED} applies to, through tuples and their names. */
  List<Term> components(Term term) {
    Term plain = unfold(term);
    if (!plain.is(Operator.TUPLE)) {
      return List.of(term);
    }
    List<Term> all = new ArrayList<>();
    for (Term item : plain.operands()) {
      all.addAll(components(item));
    }
    return all;
  }
}
