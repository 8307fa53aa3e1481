package fathom.tla.parse;

import fathom.model.Place;
import fathom.tla.parse.config.ConfigFile;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayList;
import java.util.List;

/** Makes operators out of a config's values, so that an override has the arity of its target. */
final class ConstantOperators {
  private ConstantOperators() {}

  /**
   * Returns an operator that ignores the leading arguments, for which the override has no place.
   */
  static Expr dropLeading(Symbol target, Expr override) {
    Place place = override.place();
    List<Declared> parameters = parameters(target, place);
    if (!(override instanceof Expr.OperatorArgument operator)) {
      return operator(target, parameters, override);
    }
    return operator(target, parameters, applied(operator, parameters));
  }

  /**
   * Returns the override of a definition's copy in an instance: the override of the original, under
   * the substitutions of the copy.
   */
  @SuppressWarnings("ReferenceEquality") // A copy shares the very body of its original.
  static Expr forCopy(Definition copy, Definition original, Expr override) {
    if (!(override instanceof Expr.OperatorArgument operator) || copy.body() == original.body()) {
      return copy.arity() == original.arity() ? override : dropLeading(copy, override);
    }
    Place place = override.place();
    Expr body = substituted(copy.body(), original.body(), applied(operator, copy.parameters()));
    String name = operator.symbol().name();
    return new Expr.OperatorArgument(
        new Definition(name, place.file(), copy.isTopLevel(), copy.parameters(), place, () -> body),
        place);
  }

  @SuppressWarnings("ReferenceEquality") // A copy shares the very body of its original.
  private static Expr substituted(Expr copy, Expr original, Expr replacement) {
    return copy != original && copy instanceof Expr.Substitution instance
        ? new Expr.Substitution(
            instance.replacements(),
            substituted(instance.body(), original, replacement),
            replacement.place())
        : replacement;
  }

  /** Applies an operator to as many of the last parameters as it takes. */
  private static Expr applied(Expr.OperatorArgument operator, List<Declared> parameters) {
    Place place = operator.place();
    int first = parameters.size() - operator.symbol().arity();
    List<Expr> kept = parameters.stream().skip(first).map(it -> it.asArgument(place)).toList();
    return new Expr.Apply(operator.symbol(), kept, place);
  }

  /**
   * Returns the operator that rows such as {@code Cost(1, a) = 5} spell out. The first match wins.
   */
  static Expr table(Symbol target, List<ConfigFile.Assignment> rows) {
    Place place = rows.get(0).name().place();
    List<Declared> parameters = parameters(target, place);
    List<Expr> arms = new ArrayList<>();
    for (ConfigFile.Assignment row : rows) {
      List<Expr> tests = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        Expr argument = new Expr.Apply(parameters.get(i), List.of(), place);
        tests.add(
            new Expr.Builtin(Operator.EQUAL, List.of(row.arguments().get(i), argument), place));
      }
      arms.add(new Expr.Builtin(Operator.AND, tests, place));
      arms.add(row.value());
    }
    arms.add(
        new Expr.Invalid(
            "The config gives " + target.name() + " no value for these arguments.", place));
    return operator(target, parameters, new Expr.Builtin(Operator.CASE, arms, place));
  }

  private static List<Declared> parameters(Symbol target, Place place) {
    List<Declared> parameters = new ArrayList<>();
    for (int i = 0; i < target.arity(); i++) {
      int arity =
          target instanceof Definition definition ? definition.parameters().get(i).arity() : 0;
      parameters.add(new Declared(Symbol.Kind.PARAMETER, "argument" + (i + 1), arity, place));
    }
    return parameters;
  }

  private static Expr operator(Symbol target, List<Declared> parameters, Expr body) {
    Place place = body.place();
    return new Expr.OperatorArgument(
        new Definition(target.name(), place.file(), true, parameters, place, () -> body), place);
  }
}
