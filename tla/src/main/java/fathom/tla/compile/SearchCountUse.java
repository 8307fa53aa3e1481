package fathom.tla.compile;

import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** Finds out whether a formula may ask {@code TLCGet} for a count that a simulation lacks. */
final class SearchCountUse {
  /** The keys, and the fields of {@code "stats"}. */
  private static final Set<String> COUNTS =
      Set.of(
          "distinct queue diameter initial distinctvalues retries actions behavior levelmean levelvariance"
              .split(" ", -1));

  private final Set<Definition> used = new HashSet<>();
  private final Set<String> strings = new HashSet<>();

  private SearchCountUse() {}

  static boolean isIn(Expr formula) {
    var use = new SearchCountUse();
    use.add(formula);
    return !Collections.disjoint(use.strings, COUNTS)
        && use.used.stream().anyMatch(it -> it.simpleName().equals("TLCGet"));
  }

  private void add(Expr expr) {
    if (expr instanceof Expr.Text text) {
      strings.add(text.value());
    } else if (SyntaxQueries.symbol(expr) instanceof Definition definition
        && used.add(definition)) {
      add(definition.body());
    }
    SyntaxQueries.parts(expr).forEach(this::add);
  }
}
