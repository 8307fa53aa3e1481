package fathom.tla.compile.scope;

import fathom.tla.ir.Ir;
import fathom.tla.stdlib.Library;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Steps through definitions, {@code LET} and instances to what they stand for. */
public final class Resolver extends NameLookup {
  public final TraitAnalysis analysis;

  /**
   * The body that {@link #enter} reached, and the arguments or {@code LET} names that it may use.
   */
  public record Entered(ScopedExpr term, List<Binding.Named> names) {
    /** Binds the names around the code that was lowered from the term. */
    public Ir bind(Ir code) {
      return Binding.bind(names, code);
    }
  }

  public Resolver(Spec spec, Library library) {
    super(spec, library);
    analysis = new TraitAnalysis(this);
  }

  /** Whether the definition's body can take the place of a use. */
  public boolean isInlinable(Binding.Defined defined) {
    return nativeOf(defined.definition()) == null && !analysis.isRecursive(defined);
  }

  /**
   * Takes one step into a {@code LET}, an instance, a name or an operator's body. Returns null at
   * anything else, and at a native or recursive operator.
   */
  public @Nullable Entered enter(ScopedExpr term, EvaluationMode mode) {
    Expr expr = term.expr();
    if (expr instanceof Expr.Let let) {
      return enterLet(let, term.scope(), mode);
    }
    if (expr instanceof Expr.Substitution substitution) {
      Scope inner = instance(substitution, term.scope());
      return new Entered(new ScopedExpr(substitution.body(), inner), List.of());
    }
    Binding meaning = applied(term);
    if (meaning instanceof Binding.Named named) {
      boolean recurses = named.definition != null && analysis.isRecursive(named.asDefined());
      return recurses ? null : new Entered(named.term, List.of());
    }
    return meaning instanceof Binding.Defined defined && isInlinable(defined)
        ? inline(defined, term, mode)
        : null;
  }

  public Entered inline(Binding.Defined defined, ScopedExpr use, EvaluationMode mode) {
    Definition definition = defined.definition();
    List<Expr> arguments = ((Expr.Apply) use.expr()).arguments();
    Map<Symbol, Binding> bound = new HashMap<>();
    List<Binding.Named> names = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      names.add(name(use.at(arguments.get(i)), mode, use));
      Symbol parameter = definition.parameters().get(i);
      names.get(i).declaration = new Binding.Declaration(parameter, definition.body());
      bound.put(parameter, names.get(i));
    }
    Scope inner = defined.scope().entering(definition, use.site()).with(bound);
    return new Entered(new ScopedExpr(definition.body(), inner), names);
  }

  private Entered enterLet(Expr.Let let, Scope outer, EvaluationMode mode) {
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
      // An instance can bring in a native, whose body is only a placeholder.
      if (definition.arity() == 0 && nativeOf(definition) == null) {
        Binding.Named named =
            name(new ScopedExpr(definition.body(), inner), mode, new ScopedExpr(let, outer));
        named.definition = definition;
        named.declaration = new Binding.Declaration(definition, let);
        names.add(named);
        bound.put(definition, named);
      }
    }
    return new Entered(new ScopedExpr(let.body(), inner), names);
  }

  /** Even where only a value is wanted, an {@code ENABLED} in the user of the name assigns. */
  private Binding.Named name(ScopedExpr term, EvaluationMode mode, ScopedExpr user) {
    boolean isByName =
        mode == EvaluationMode.VALUE
            ? analysis.has(user, TraitAnalysis.USES_ENABLED)
                && analysis.has(term, TraitAnalysis.ACTION)
            : analysis.has(term, mode.assigning);
    return new Binding.Named(term, isByName);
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
    Binding meaning = applied(unfoldThroughLets(term));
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
