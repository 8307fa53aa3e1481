package fathom.model.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import fathom.model.syntax.Spec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the initial predicate and the next-state relation in a config and its specification. */
final class Behaviour {
  final List<Term> initial = new ArrayList<>();

  /** The other temporal conjuncts. {@link SpecConjuncts} has what they ask of single steps. */
  final List<Term> fairness = new ArrayList<>();

  /** The names that were bound on the way to the parts. */
  final List<Meaning.Named> names = new ArrayList<>();

  String initialName = "Init";
  @Nullable Term next;

  private final Lowering lowering;
  private @Nullable Term subscript;

  Behaviour(Lowering lowering, Spec spec) {
    this.lowering = lowering;
    Spec.Config config = spec.config();
    Scope root = lowering.resolver.root;
    if (config.specification() != null) {
      take(new Term(config.specification().expr(), root));
      if (initial.isEmpty() && isOnlyAssumptions(spec)) {
        next = null;
      } else if (initial.isEmpty() || next == null) {
        String missing = initial.isEmpty() ? "initial predicate" : "[][Next]_vars";
        throw error(new Term(config.specification().expr(), root), "has no " + missing);
      }
    } else if (config.init() != null && config.next() != null) {
      Term init = new Term(config.init().expr(), root);
      if (lowering.analysis.has(init, Analysis.TEMPORAL)) {
        String message =
            "INIT needs a state predicate, but %s is a temporal formula: name it as SPECIFICATION"
                .formatted(config.init().name());
        throw new SpecException(Outcome.CONFIG_ERROR, message, init.expr().place());
      }
      take(init);
      next = new Term(config.next().expr(), root);
    }
  }

  private static boolean isOnlyAssumptions(Spec spec) {
    return spec.variables().isEmpty()
        && spec.config().invariants().isEmpty()
        && spec.config().properties().isEmpty();
  }

  /** Whether the next-state relation gives every step that changes a variable. */
  boolean subscriptHasAllVariables() {
    return subscript == null || lowering.resolver.isWholeState(subscript);
  }

  /** Returns the conjuncts that name a constant. If one is false, no search means anything. */
  List<Term> constantConjuncts() {
    List<Term> found = new ArrayList<>();
    Deque<Term> open = new ArrayDeque<>(initial);
    while (!open.isEmpty()) {
      Term term = open.remove();
      if (term.is(Operator.AND)) {
        open.addAll(term.operands());
      } else if (isConstantName(term)) {
        found.add(term);
      }
    }
    return found;
  }

  private boolean isConstantName(Term term) {
    boolean isName = term.expr() instanceof Expr.Apply apply && apply.arguments().isEmpty();
    return (isName || term.is(Operator.FALSE))
        && !lowering.analysis.has(term, Analysis.NOT_CONSTANT);
  }

  private void take(Term term) {
    Analysis analysis = lowering.analysis;
    if (!analysis.has(term, Analysis.ACTION | Analysis.TEMPORAL)) {
      if (initial.isEmpty() && term.expr() instanceof Expr.Apply apply) {
        initialName = apply.symbol().name();
      }
      initial.add(term);
      return;
    }
    // With this goal every name that depends on a state is evaluated at each use.
    Resolver.Entered entered = lowering.resolver.enter(term, Goal.INITIAL);
    if (entered != null) {
      names.addAll(entered.names());
      take(entered.term());
    } else if (term.is(Operator.AND)) {
      term.operands().forEach(this::take);
    } else if (term.is(Operator.ALWAYS)) {
      takeAlways(term, lowering.resolver.unfold(term.operand(0)));
    } else if (term.binds(Expr.Binder.TEMPORAL_EXISTS)
        || term.binds(Expr.Binder.TEMPORAL_FOR_ALL)) {
      throw new SpecException(
          Outcome.UNSUPPORTED, "a temporal quantifier is not supported", term.expr().place());
    } else if (!analysis.has(term, Analysis.TEMPORAL)) {
      throw error(term, "has an action outside [][Next]_vars");
    } else {
      fairness.add(term);
    }
  }

  private void takeAlways(Term term, Term always) {
    if (always.is(Operator.BOX_ACTION)) {
      if (next != null) {
        throw error(term, "has more than one [][Next]_vars");
      }
      next = always.operand(0);
      subscript = always.operand(1);
    } else if (!lowering.analysis.has(always, Analysis.ACTION | Analysis.TEMPORAL)) {
      throw error(term, "has a conjunct []P, which belongs in a CONSTRAINT");
    } else {
      fairness.add(term);
    }
  }

  private static SpecException error(Term term, String fault) {
    return new SpecException(
        Outcome.CONFIG_ERROR, "the specification " + fault, term.expr().place());
  }
}
