package fathom.tla.compile;

import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Var;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a recursive operator that gives a temporal formula. No constant has a value yet, so its
 * body is lowered once, with names for its arguments, and {@link QuantifierExpansion} unfolds it.
 *
 * <p>A constant argument is passed as a value. Any other is compiled into the body, as long as the
 * recursion hands it on unchanged. One that the recursion builds up is passed as a formula.
 */
final class Unfolding {
  private final Lowering lowering;
  private final Splitter splitter;
  private final Splitter.Step temporals;

  /** The operators whose bodies are being lowered. */
  private final Map<Key, Formula.Recursive> open = new HashMap<>();

  /** The arguments that are compiled into a body, by the name that they have there. */
  private final IdentityHashMap<Binding, Passing> texts = new IdentityHashMap<>();

  private final IdentityHashMap<Binding, Formula.Parameter> formulas = new IdentityHashMap<>();

  private record Key(Binding.Defined defined, List<Passing> arguments) {}

  /** How an argument is passed: as the given text, or else as a formula or a value. */
  private record Passing(Binding.@Nullable Named text, boolean isFormula) {}

  Unfolding(Lowering lowering, Splitter splitter, Splitter.Step temporals) {
    this.lowering = lowering;
    this.splitter = splitter;
    this.temporals = temporals;
  }

  /** Lowers a use of a recursive operator, or of a parameter of one that stands for a formula. */
  Formula apply(ScopedExpr use, Expr.Apply apply) {
    Binding meaning = lowering.resolver.meaning(apply.symbol(), use.scope());
    Formula.Parameter parameter = formulas.get(meaning);
    if (parameter != null) {
      return parameter;
    }
    Binding callee = meaning instanceof Binding.Named named ? named.asDefined() : meaning;
    if (!(callee instanceof Binding.Defined defined)
        || lowering.resolver.nativeOf(defined.definition()) != null) {
      throw use.unsupported("a temporal formula in the native " + apply.symbol().name());
    }
    boolean recurses =
        open.keySet().stream().anyMatch(key -> key.defined().definition() == defined.definition());
    List<Passing> passings = new ArrayList<>();
    List<Formula> arguments = new ArrayList<>();
    for (Expr expr : apply.arguments()) {
      ScopedExpr argument = use.at(expr);
      Passing passing = passing(argument, recurses);
      passings.add(passing);
      if (passing.isFormula()) {
        arguments.add(temporals.split(argument));
      } else if (passing.text() == null) {
        arguments.add(splitter.leaf(Part.Role.STATE_ATOM, "", argument));
      }
    }
    Key key = new Key(defined, passings);
    Formula.Recursive known = open.get(key);
    return new Formula.Call(known != null ? known : lower(key), arguments, use.expr().place());
  }

  private Passing passing(ScopedExpr argument, boolean recurses) {
    Symbol symbol = SyntaxQueries.symbol(argument.expr());
    if (symbol != null && SyntaxQueries.children(argument.expr()).isEmpty()) {
      Passing handedOn = texts.get(argument.scope().find(symbol));
      if (handedOn != null) {
        return handedOn;
      }
    }
    boolean isOperator = argument.expr() instanceof Expr.OperatorArgument;
    if (!isOperator && lowering.analysis.isConstant(argument)) {
      return new Passing(null, false);
    }
    if (recurses && isOperator) {
      throw argument.unsupported("a new operator argument in a recursive temporal formula");
    }
    if (recurses) {
      return new Passing(null, true);
    }
    Binding.Named text = new Binding.Named(argument, true);
    texts.put(text, new Passing(text, false));
    return Objects.requireNonNull(texts.get(text));
  }

  private Formula.Recursive lower(Key key) {
    Binding.Defined defined = key.defined();
    Map<Symbol, Binding> bound = new HashMap<>();
    List<Formula.Parameter> parameters = new ArrayList<>();
    for (Symbol.Declared name : defined.definition().parameters()) {
      Passing passing = key.arguments().get(bound.size());
      Binding meaning = passing.text();
      if (meaning == null) {
        Var var = lowering.locals.strict(Value.class);
        Formula.Parameter parameter = new Formula.Parameter(var, name.name(), passing.isFormula());
        parameters.add(parameter);
        meaning =
            new Binding.Bound(
                IrBuilder.local(var), passing.isFormula() ? TraitAnalysis.TEMPORAL : 0);
        if (passing.isFormula()) {
          formulas.put(meaning, parameter);
        }
      }
      bound.put(name, meaning);
    }
    Formula.Recursive operator = new Formula.Recursive(defined.definition().name(), parameters);
    Scope scope = defined.scope().entering(defined.definition(), null).with(bound);
    open.put(key, operator);
    operator.define(temporals.split(new ScopedExpr(defined.definition().body(), scope)));
    open.remove(key);
    return operator;
  }
}
