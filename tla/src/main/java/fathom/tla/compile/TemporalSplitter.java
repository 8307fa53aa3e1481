package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.lower.Primitives;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes a temporal formula apart into a {@link Formula}. Its leaves, the atoms, are its largest
 * parts that are not temporal, so that each is evaluated from left to right as it is written.
 */
final class TemporalSplitter {
  /** The most operators and atoms of all temporal formulas, with their quantifiers written out. */
  static final int MAX_SIZE = 50_000;

  private final Lowering lowering;
  private final Resolver resolver;
  private final Splitter splitter;
  private final Unfolding unfolding;
  private final Binding.@Nullable Defined next;

  /** A definition without parameters gives the same atoms wherever it is used. */
  private final Map<Binding.Defined, Formula> definitions = new HashMap<>();

  private int size;

  /**
   * Makes the lowering of one spec's temporal formulas.
   *
   * @param next the next-state relation, if the search takes all its steps
   */
  TemporalSplitter(Lowering lowering, Splitter splitter, @Nullable ScopedExpr next) {
    this.lowering = lowering;
    this.splitter = splitter;
    resolver = lowering.resolver;
    this.next = next == null ? null : definition(next);
    unfolding = new Unfolding(lowering, splitter, this::lower);
  }

  static SpecException tooLarge() {
    String message =
        "the temporal formulas are too large: with their quantifiers written out, they have more than "
            + MAX_SIZE
            + " parts";
    return new SpecException(Outcome.UNSUPPORTED, message, null);
  }

  /** Whether any formula has been lowered, without which fairness bears on nothing. */
  boolean isUsed() {
    return size > 0;
  }

  Formula fairness(SpecificationFormula behaviour) {
    return Splitter.all(
        behaviour.fairness,
        conjunct -> splitter.inside(new Resolver.Entered(conjunct, behaviour.names), this::lower));
  }

  Formula lower(ScopedExpr term) {
    if (++size > MAX_SIZE) {
      throw tooLarge();
    }
    Binding.Defined defined = definition(term);
    Formula formula = defined == null ? null : definitions.get(defined);
    if (formula == null) {
      formula = lowering.analysis.has(term, TraitAnalysis.TEMPORAL) ? temporal(term) : atom(term);
    }
    if (defined != null) {
      definitions.put(defined, formula);
    }
    return formula;
  }

  /** Returns the last definition of a module that a name leads to through other names, if any. */
  private Binding.@Nullable Defined definition(ScopedExpr term) {
    Resolver.Entered entered = resolver.enterWithoutBinding(term);
    if (entered == null) {
      return null;
    }
    Binding.Defined inner = definition(entered.term());
    return inner == null
            && resolver.applied(term) instanceof Binding.Defined defined
            && defined.definition().isTopLevel()
        ? defined
        : inner;
  }

  private Formula temporal(ScopedExpr term) {
    // In this mode every name that depends on a state is evaluated at each use.
    Resolver.Entered entered = resolver.enter(term, EvaluationMode.INITIAL);
    if (entered != null) {
      return splitter.inside(entered, this::lower);
    } else if (term.expr() instanceof Expr.Builtin builtin) {
      return builtin(term, builtin.operator());
    } else if (term.binds(Expr.Binder.FOR_ALL) || term.binds(Expr.Binder.EXISTS)) {
      return quantified(term);
    } else if (term.binds(Expr.Binder.TEMPORAL_EXISTS)
        || term.binds(Expr.Binder.TEMPORAL_FOR_ALL)) {
      throw term.unsupported("a temporal quantifier");
    } else if (term.expr() instanceof Expr.Apply apply) {
      return unfolding.apply(term, apply);
    }
    throw term.unsupported("a temporal formula inside a value");
  }

  private Formula builtin(ScopedExpr term, Operator operator) {
    return switch (operator) {
      case AND -> Splitter.all(term.operands(), this::lower);
      case OR -> not(Splitter.all(term.operands(), operand -> not(lower(operand))));
      case NOT -> not(operand(term, 0));
      case IMPLIES -> implies(operand(term, 0), operand(term, 1));
      case EQUIVALENT -> {
        Formula left = operand(term, 0);
        Formula right = operand(term, 1);
        yield choice(left, right, not(right));
      }
      case IF -> choice(operand(term, 0), operand(term, 1), operand(term, 2));
      case ALWAYS -> new Formula.Always(operand(term, 0));
      case EVENTUALLY -> eventually(operand(term, 0));
      case LEADS_TO -> new Formula.Always(implies(operand(term, 0), eventually(operand(term, 1))));
      case WEAK_FAIRNESS, STRONG_FAIRNESS -> fair(term, operator == Operator.STRONG_FAIRNESS);
      case WHILE_PLUS -> throw term.unsupported("the operator -+->");
      case CASE -> cases(term);
      default -> throw term.unsupported("a temporal formula inside a value");
    };
  }

  /** The first arm whose test is true applies. */
  private Formula cases(ScopedExpr term) {
    List<Formula> operands = term.operands().stream().map(this::lower).toList();
    int guarded = operands.size() / 2 * 2;
    Formula rest =
        guarded < operands.size()
            ? operands.get(guarded)
            : leaf(
                Part.Role.STATE_ATOM,
                term,
                Primitives.fail(term.site(), "no arm of a CASE is true"));
    for (int i = guarded - 2; i >= 0; i -= 2) {
      rest = choice(operands.get(i), operands.get(i + 1), rest);
    }
    return rest;
  }

  private Formula operand(ScopedExpr term, int index) {
    return lower(term.operand(index));
  }

  private Formula quantified(ScopedExpr term) {
    boolean isAll = term.binds(Expr.Binder.FOR_ALL);
    if (!splitter.isOverConstants(term, isAll ? Expr.Binder.FOR_ALL : Expr.Binder.EXISTS)) {
      throw term.unsupported("a temporal formula under a quantifier whose set is not a constant");
    }
    Formula each =
        splitter.each(
            term, Part.Role.STATE_ATOM, "", null, body -> isAll ? lower(body) : not(lower(body)));
    return isAll ? each : not(each);
  }

  private Formula atom(ScopedExpr term) {
    if (term.is(Operator.NOT)) {
      return not(operand(term, 0));
    }
    if (!lowering.analysis.has(term, TraitAnalysis.ACTION)) {
      return leaf(Part.Role.STATE_ATOM, term, lowering.truth(term));
    }
    // The subscript comes first, so that no action is evaluated on a stuttering step.
    ScopedExpr plain = resolver.unfold(term);
    CodeSite site = plain.site();
    Ir code;
    if (plain.is(Operator.ANGLE_ACTION)) {
      code = IrBuilder.and(site, changes(plain.operand(1)), lowering.truth(plain.operand(0)));
    } else if (plain.is(Operator.BOX_ACTION)) {
      code =
          IrBuilder.choice(
              site, changes(plain.operand(1)), lowering.truth(plain.operand(0)), IrBuilder.TRUE);
    } else {
      code = lowering.truth(term);
    }
    return leaf(Part.Role.STEP_ATOM, term, code);
  }

  private Ir changes(ScopedExpr subscript) {
    return IrBuilder.not(subscript.site(), lowering.accesses.unchanged(subscript));
  }

  private Formula fair(ScopedExpr term, boolean isStrong) {
    ScopedExpr subscript = term.operand(0);
    ScopedExpr action = term.operand(1);
    Expr angled =
        new Expr.Builtin(
            Operator.ANGLE_ACTION, List.of(action.expr(), subscript.expr()), term.expr().place());
    int variables = lowering.nextSize;
    Ir enabled = lowering.actions.enabled(term.at(angled));
    // Under a refinement mapping, ENABLED ranges over states that the root module does not have.
    boolean isListed = lowering.nextSize == variables && seesEveryVariable(term.scope());
    boolean isNext = isListed && next != null && next.equals(definition(action));
    Ir taken = IrBuilder.and(term.site(), changes(subscript), lowering.truth(action));
    return new Formula.Fair(
        isStrong,
        leaf(Part.Role.ENABLED_ATOM, action, enabled),
        leaf(Part.Role.TAKEN_ATOM, action, taken),
        isListed && !isNext ? steps(action) : null,
        isNext,
        !isListed || resolver.isWholeState(subscript)
            ? null
            : leaf(Part.Role.STEP_ATOM, subscript, changes(subscript)));
  }

  private boolean seesEveryVariable(Scope scope) {
    long replaced =
        scope.replacements().keySet().stream()
            .filter(symbol -> ((Symbol.Declared) symbol).kind() == Symbol.Kind.VARIABLE)
            .count();
    return replaced == 0 || replaced >= lowering.variables.size();
  }

  /** Splits an action, so that each part is memoized on the little that it reads. */
  private Formula steps(ScopedExpr action) {
    Resolver.Entered entered = resolver.enter(action, EvaluationMode.STEP);
    if (entered != null) {
      return splitter.inside(entered, this::steps);
    } else if (action.is(Operator.OR)
        || (action.is(Operator.AND) && action.operands().size() == 1)) {
      return Splitter.all(action.operands(), this::steps);
    } else if (splitter.isOverConstants(action, Expr.Binder.EXISTS)) {
      return splitter.each(action, Part.Role.ACTION, "", null, this::steps);
    }
    return leaf(
        Part.Role.ACTION,
        action,
        lowering.actions.generator(List.of(action), EvaluationMode.STEP, IrBuilder.TRUE));
  }

  private Formula.Leaf leaf(Part.Role role, ScopedExpr term, Ir code) {
    return splitter.leaf(role, "", term.site(), code);
  }

  private static Formula not(Formula formula) {
    return new Formula.Not(formula);
  }

  private static Formula implies(Formula antecedent, Formula consequent) {
    return not(new Formula.All(List.of(antecedent, not(consequent))));
  }

  private static Formula eventually(Formula formula) {
    return not(new Formula.Always(not(formula)));
  }

  private static Formula choice(Formula test, Formula then, Formula otherwise) {
    return new Formula.All(List.of(implies(test, then), implies(not(test), otherwise)));
  }
}
