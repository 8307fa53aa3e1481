package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a conjunction that wraps an action, in guards or bookkeeping, from one that is an action
 * and uses helpers. An action sets or keeps most of the variables, and a helper only a few. The
 * wrapped conjunct is called the principal.
 */
final class PrincipalActions {
  private final Resolver resolver;
  private final int variableCount;
  private final Map<Definition, BitSet> variablesByDefinition = new HashMap<>();

  PrincipalActions(Resolver resolver, int variableCount) {
    this.resolver = resolver;
    this.variableCount = variableCount;
  }

  /**
   * Returns the conjunct that a conjunction wraps, if there is one.
   *
   * @param isDisjunct whether the conjunction has no name of its own
   */
  @Nullable ScopedExpr of(ScopedExpr conjunction, boolean isDisjunct) {
    List<ScopedExpr> parts = actions(conjunction);
    if (parts.size() == 1) {
      return parts.get(0);
    }
    boolean isAlone = parts.stream().filter(part -> !part.is(Operator.UNCHANGED)).count() == 1;
    for (ScopedExpr part : parts) {
      boolean wraps =
          isChoice(part)
              ? isAlone || coversMostVariables(part)
              : isDisjunct && !calls(part).isEmpty() && coversMostVariables(part);
      if (wraps) {
        return part;
      }
    }
    return null;
  }

  /** Returns the definition that a term is a use of, if it is one. */
  @Nullable Definition definition(ScopedExpr term) {
    Binding meaning = resolver.applied(term);
    if (meaning instanceof Binding.Defined defined) {
      return resolver.nativeOf(defined.definition()) == null ? defined.definition() : null;
    }
    return meaning instanceof Binding.Named named ? named.definition : null;
  }

  private List<ScopedExpr> actions(ScopedExpr junction) {
    return junction.operands().stream()
        .filter(operand -> resolver.analysis.has(operand, TraitAnalysis.ACTION))
        .toList();
  }

  /** Whether a term chooses between different named actions. */
  private boolean isChoice(ScopedExpr term) {
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.STEP);
    return entered != null ? isChoice(entered.term()) : calls(term).size() > 1;
  }

  /** Returns the definitions that are, but for guards and quantifiers, a term's disjuncts. */
  private Set<Definition> calls(ScopedExpr term) {
    Set<Definition> found = new HashSet<>();
    Definition definition = definition(term);
    if (definition != null) {
      found.add(definition);
    } else if (term.binds(Expr.Binder.EXISTS)) {
      found.addAll(calls(term.body()));
    } else if (term.is(Operator.OR) || (term.is(Operator.AND) && actions(term).size() == 1)) {
      actions(term).forEach(operand -> found.addAll(calls(operand)));
    }
    return found;
  }

  private boolean coversMostVariables(ScopedExpr term) {
    return 2 * variables(term).cardinality() > variableCount;
  }

  /** Returns the variables that a term may set or keep. */
  private BitSet variables(ScopedExpr term) {

    Definition definition = definition(term);
    BitSet found = definition == null ? null : variablesByDefinition.get(definition);
    if (found != null) {
      return found;
    }
    found = new BitSet();
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.STEP);
    if (!resolver.analysis.has(term, TraitAnalysis.ACTION)) {
      return found;
    } else if (entered != null) {
      found.or(variables(entered.term()));
    } else if (term.is(Operator.UNCHANGED) || term.is(Operator.PRIME)) {
      resolver.components(term.operand(0)).stream()
          .mapToInt(resolver::variable)
          .filter(resolver::isOfState)
          .forEach(found::set);
    } else if (term.is(Operator.EQUAL) || term.is(Operator.IN)) {
      found.or(term.operand(0).is(Operator.PRIME) ? variables(term.operand(0)) : found);
    } else {
      for (Expr child : SyntaxQueries.children(term.expr())) {
        found.or(variables(term.at(child)));
      }
    }
    if (definition != null) {
      variablesByDefinition.put(definition, found);
    }
    return found;
  }
}
