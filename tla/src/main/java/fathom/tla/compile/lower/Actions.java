package fathom.tla.compile.lower;

import fathom.tla.compile.lower.CachedArguments.Cached;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EnabledScopes;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Composition;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Forks;
import fathom.tla.runtime.SetSampling;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Lowers actions and initial predicates, which assign variables as they go.
 *
 * <p>Each conjunct is given the code for everything after it, and runs that code once for each way
 * in which it holds. The result is true to stop the search, as {@code ENABLED} does at its first
 * step. A choice takes back the assignments of one branch before it tries the next.
 */
public record Actions(Lowering lowering) {
  private static final Primitive ASSIGN = Assignments.ASSIGN;
  private static final Primitive KEEP = Primitives.context("keep");
  private static final Primitive IS_ASSIGNED = Primitives.context("isAssigned");
  private static final Primitive IS_COMPLETE = Primitives.context("isComplete");
  private static final Primitive PASS_GUARD = Primitives.context("passGuard");
  private static final Primitive UNDO = Primitives.context("undo");
  private static final Primitive CANDIDATES = Primitives.context("candidates");
  private static final Primitive DISJUNCT =
      Primitive.of(Forks.class, "disjunct", CodeFacts.STATEFUL);
  private static final Primitive FORKS = Primitives.context("forks");
  private static final Primitive TAKES = Primitive.of(Forks.class, "takes");
  private static final Primitive ELEMENTS =
      Primitive.of(Forks.class, "elements", CodeFacts.STATEFUL);
  private static final Primitive ALL = Primitive.of(Forks.class, "all", CodeFacts.STATEFUL);
  private static final Primitive SAMPLE =
      Primitive.of(SetSampling.class, "ofStep", CodeFacts.STATEFUL | CodeFacts.IMPURE);
  private static final Primitive EMIT = Primitives.context("emit");
  private static final Primitive ENTER_ENABLED = Primitives.context("enterEnabled");
  private static final Primitive LEAVE_ENABLED =
      Primitive.of(
          EvalContext.class,
          "leaveEnabled",
          CodeFacts.STATEFUL | CodeFacts.CHANGES_FRAME | CodeFacts.TRIES_STEPS);
  private static final int COMPOSES =
      CodeFacts.STATEFUL | CodeFacts.CHANGES_FRAME | CodeFacts.TRIES_STEPS;
  private static final Primitive BEGIN = Primitive.of(Composition.class, "begin", COMPOSES);
  private static final Primitive FIRST = Primitive.of(Composition.class, "runFirst", COMPOSES);
  private static final Primitive SECOND = Primitive.of(Composition.class, "runSecond", COMPOSES);
  private static final Primitive RESUME = Primitive.of(Composition.class, "resume", COMPOSES);
  private static final Primitive INSTANCE_AT = Primitives.operation("instanceAt");
  private static final Primitive TUPLE_INSTANCE_AT = Primitives.operation("tupleInstanceAt");

  /** Lowers a conjunction so that it emits each state that satisfies it and passes a test. */
  public Ir generator(List<ScopedExpr> conjuncts, EvaluationMode mode, Ir test) {
    return conjunction(conjuncts, mode, emitIf(conjuncts.get(0).site(), test));
  }

  private static Ir emitIf(CodeSite site, Ir test) {
    return IrBuilder.and(site, test, IrBuilder.invoke(site, EMIT));
  }

  public Ir enabled(ScopedExpr action) {
    CodeSite site = action.site();
    Ir search =
        lower(
            EnabledScopes.insideEnabled(action, lowering.resolver, () -> lowering.nextSize++),
            EvaluationMode.ENABLED,
            IrBuilder.TRUE);
    Ir enter = IrBuilder.invoke(site, ENTER_ENABLED);
    return IrBuilder.invoke(
        site, LEAVE_ENABLED, enter, IrBuilder.invoke(site, Primitives.MARK), search);
  }

  /**
   * Lowers {@code A \cdot B}. Where only its truth is wanted, one state in the middle is enough.
   */
  Ir composition(ScopedExpr term, EvaluationMode mode, Ir rest) {
    CodeSite site = term.site();
    boolean assigns = mode != EvaluationMode.VALUE;
    EvaluationMode inner = assigns ? mode : EvaluationMode.ENABLED;
    return lowering.locals.with(
        site,
        IrBuilder.invoke(site, BEGIN, IrBuilder.truth(assigns)),
        it -> {
          Ir resumed = IrBuilder.invoke(site, RESUME, it, ActionCalls.asClosure(site, rest));
          Ir second = ActionCalls.asClosure(site, lower(term.operand(1), inner, resumed));
          Ir first = lower(term.operand(0), inner, IrBuilder.invoke(site, SECOND, it, second));
          return IrBuilder.invoke(site, FIRST, it, ActionCalls.asClosure(site, first));
        });
  }

  public Ir lower(ScopedExpr term, EvaluationMode mode, Ir rest) {
    return lowering.naming.lower(
        term,
        mode,
        () -> lowering.choices.lower(term, mode, () -> withNotes(term, mode, rest)),
        (call, code) -> lowering.explanations.called(term.site(), call, code));
  }

  /** Adds what a compilation that explains something needs. For the search it adds nothing. */
  private Ir withNotes(ScopedExpr term, EvaluationMode mode, Ir rest) {
    Ir code = lowering.probes.around(term, mode, rest, then -> dispatch(term, mode, then));
    return lowering.failedCalls.ofAction(term, lowering.explanations.flagged(term, mode, code));
  }

  private Ir dispatch(ScopedExpr term, EvaluationMode mode, Ir rest) {
    int branching =
        lowering.branchesOnGuards && mode == EvaluationMode.STEP ? TraitAnalysis.BRANCHES : 0;
    if (!lowering.analysis.has(term, mode.assigning | branching)) {
      return guard(term, mode, rest);
    }
    Cached cached =
        mode == EvaluationMode.ENABLED ? Cached.NEVER : lowering.cachedArguments.at(term);
    return switch (cached) {
      case NEVER, IF_PASSED -> assigning(term, mode, rest);
      case IF_TESTED -> guardOrAssigning(term, mode, IrBuilder.shared(term.site(), rest));
      case SURELY -> test(term, rest);
    };
  }

  /** Takes an argument as a guard if it has a value by now, and otherwise lets it assign. */
  private Ir guardOrAssigning(ScopedExpr term, EvaluationMode mode, Ir rest) {
    CodeSite site = term.site();
    Ir noValue = IrBuilder.integer(-1);
    return lowering.locals.with(
        site,
        lowering.locals.attempt(site, lowering.guards.ways(term), noValue),
        ways ->
            IrBuilder.choice(
                site,
                IrBuilder.invoke(site, Primitives.SAME_INT, ways, noValue),
                assigning(term, mode, rest),
                IrBuilder.and(site, IrBuilder.invoke(site, PASS_GUARD, ways), rest)));
  }

  private Ir assigning(ScopedExpr term, EvaluationMode mode, Ir rest) {
    Resolver.Entered entered = lowering.resolver.enter(term, mode);
    if (entered != null && lowering.actionCalls.mayInline(term)) {
      return entered.bind(lower(entered.term(), mode, rest));
    }
    Expr expr = term.expr();
    if (expr instanceof Expr.Builtin builtin) {
      return builtin(term, builtin.operator(), mode, rest);
    }
    if (expr instanceof Expr.Binding binding && SyntaxQueries.isBounded(binding)) {
      if (binding.binder() == Expr.Binder.EXISTS) {
        return afterMark(
            term.site(),
            undo ->
                lowering.binders.exists(
                    term,
                    set -> candidates(term.site(), mode, set, ELEMENTS),
                    body -> IrBuilder.and(term.site(), undo, lower(body, mode, rest))));
      }
      if (binding.binder() == Expr.Binder.FOR_ALL) {
        Ir shared = IrBuilder.shared(term.site(), rest);
        Ir conjunction = universal(term, mode, shared);
        // With nothing left to assign it is a loop, which needs no stack however large the set.
        return mode == EvaluationMode.ENABLED || lowering.analysis.has(term, TraitAnalysis.BRANCHES)
            ? conjunction
            : IrBuilder.choice(
                term.site(),
                IrBuilder.invoke(term.site(), IS_COMPLETE),
                test(term, shared),
                conjunction);
      }
    }
    if (lowering.resolver.applied(term) instanceof Binding.Defined defined
        && lowering.resolver.nativeOf(defined.definition()) == null) {
      return lowering.naming.withoutNaming(
          () -> lowering.actionCalls.call(term, defined, mode, rest));
    }
    return test(term, rest);
  }

  private Ir builtin(ScopedExpr term, Operator operator, EvaluationMode mode, Ir rest) {
    CodeSite site = term.site();
    return switch (operator) {
      case AND -> conjunction(term.operands(), mode, rest);
      case OR -> {
        Ir shared = IrBuilder.shared(site, rest);
        yield either(
            site, mode, term.operands().stream().map(t -> lower(t, mode, shared)).toList());
      }
      case IF, CASE -> {
        Ir shared = IrBuilder.shared(site, rest);
        yield lowering.expressions.conditional(term, boolean.class, t -> lower(t, mode, shared));
      }
      case IMPLIES -> {
        Ir shared = IrBuilder.shared(site, rest);
        Ir test = lowering.truth(term.operand(0));
        yield IrBuilder.choice(site, test, lower(term.operand(1), mode, shared), shared);
      }
      case EQUAL, IN, SUBSET_OR_EQUAL -> assignment(term, operator, mode, rest);
      case UNCHANGED -> unchanged(term.operand(0), rest);
      case COMPOSE -> composition(term, mode, rest);
      case BOX_ACTION -> {
        Ir shared = IrBuilder.shared(site, rest);
        Ir taken = lower(term.operand(0), mode, shared);
        yield either(site, mode, List.of(taken, unchanged(term.operand(1), shared)));
      }
      case ANGLE_ACTION -> {
        Ir changed = IrBuilder.not(site, lowering.accesses.unchanged(term.operand(1)));
        yield lower(term.operand(0), mode, IrBuilder.and(site, changed, rest));
      }
      case APPLY ->
          Objects.requireNonNullElseGet(
              lowering.applications.action(term, mode, rest), () -> test(term, rest));
      default -> test(term, rest);
    };
  }

  private Ir test(ScopedExpr term, Ir rest) {
    return IrBuilder.and(term.site(), lowering.truth(term), rest);
  }

  private Ir guard(ScopedExpr term, EvaluationMode mode, Ir rest) {
    if (mode == EvaluationMode.ENABLED || !lowering.analysis.has(term, TraitAnalysis.BRANCHES)) {
      return test(term, rest);
    }
    Ir passed = IrBuilder.invoke(term.site(), PASS_GUARD, lowering.guards.ways(term));
    return IrBuilder.and(term.site(), passed, rest);
  }

  /** Lowers the guards that stand before a choice between many actions. */
  public Ir sharedGuards(List<ScopedExpr> conjuncts) {
    Ir code = IrBuilder.TRUE;
    for (int i = conjuncts.size() - 1; i >= 0; i--) {
      ScopedExpr term = conjuncts.get(i);
      CodeSite site = term.site();
      Ir passed =
          lowering.analysis.has(term, TraitAnalysis.BRANCHES)
              ? IrBuilder.invoke(
                  site,
                  PASS_GUARD,
                  lowering.caching.wrapSharedGuard(site, lowering.guards.ways(term)))
              : lowering.caching.wrapSharedGuard(site, lowering.truth(term));
      code = IrBuilder.and(site, passed, code);
    }
    return code;
  }

  /** Returns the position of the first conjunct that is more than a guard, or their number. */
  public int firstAssigning(List<ScopedExpr> conjuncts, EvaluationMode mode) {
    int first = 0;
    while (first < conjuncts.size()
        && !lowering.analysis.has(conjuncts.get(first), mode.assigning)) {
      first++;
    }
    return first;
  }

  /** Lowers the last conjuncts of a step, which follow one that may have assigned variables. */
  public Ir tail(CodeSite site, List<ScopedExpr> conjuncts, Ir test) {
    Ir code = emitIf(site, test);
    for (int i = conjuncts.size() - 1; i >= 0; i--) {
      code = afterAssignments(conjuncts.get(i), EvaluationMode.STEP, code);
    }
    return code;
  }

  public Ir conjunction(List<ScopedExpr> conjuncts, EvaluationMode mode, Ir rest) {
    int first = firstAssigning(conjuncts, mode);
    Ir code = rest;
    for (int i = conjuncts.size() - 1; i >= 0; i--) {
      ScopedExpr conjunct = conjuncts.get(i);
      code = i > first ? afterAssignments(conjunct, mode, code) : lower(conjunct, mode, code);
    }
    return code;
  }

  /** Once every variable has a value, TLC stops branching and tests the remaining conjuncts. */
  private Ir afterAssignments(ScopedExpr term, EvaluationMode mode, Ir rest) {
    if (mode == EvaluationMode.ENABLED
        || lowering.probes.isOn()
        || !lowering.analysis.has(term, TraitAnalysis.BRANCHES)) {
      return lower(term, mode, rest);
    }
    CodeSite site = term.site();
    Ir shared = IrBuilder.shared(site, rest);
    Ir tested = IrBuilder.shared(site, test(term, shared));
    return IrBuilder.choice(
        site, IrBuilder.invoke(site, IS_COMPLETE), tested, lower(term, mode, shared));
  }

  private Ir afterMark(CodeSite site, UnaryOperator<Ir> withUndo) {
    return lowering.locals.with(
        site,
        IrBuilder.invoke(site, Primitives.MARK),
        mark -> withUndo.apply(IrBuilder.invoke(site, UNDO, mark)));
  }

  private Ir either(CodeSite site, EvaluationMode mode, List<Ir> branches) {
    if (mode != EvaluationMode.STEP) {
      return inTurn(site, branches);
    }
    return lowering.locals.with(
        site,
        IrBuilder.invoke(
            site, DISJUNCT, IrBuilder.invoke(site, FORKS), IrBuilder.integer(branches.size())),
        choice -> {
          List<Ir> guarded = new ArrayList<>();
          for (Ir branch : branches) {
            Ir isTaken = IrBuilder.invoke(site, TAKES, choice, IrBuilder.integer(guarded.size()));
            guarded.add(IrBuilder.and(site, isTaken, branch));
          }
          return inTurn(site, guarded);
        });
  }

  private Ir inTurn(CodeSite site, List<Ir> branches) {
    return afterMark(
        site,
        undo -> {
          Ir code = branches.get(branches.size() - 1);
          for (int i = branches.size() - 2; i >= 0; i--) {
            code = IrBuilder.or(site, branches.get(i), IrBuilder.and(site, undo, code));
          }
          return code;
        });
  }

  private int target(ScopedExpr term, EvaluationMode mode) {
    Resolver resolver = lowering.resolver;
    return mode == EvaluationMode.INITIAL ? resolver.variable(term) : resolver.primedVariable(term);
  }

  private Ir assignment(ScopedExpr term, Operator operator, EvaluationMode mode, Ir rest) {
    int variable = target(term.operand(0), mode);
    if (variable < 0) {
      return test(term, rest);
    }
    CodeSite site = term.site();
    Ir index = IrBuilder.integer(variable);
    ScopedExpr right = term.operand(1);
    if (operator == Operator.EQUAL) {
      Ir value =
          mode == EvaluationMode.INITIAL
              ? IrBuilder.as(site, Value.class, lowering.value(right))
              : lowering.accesses.assigned(variable, right);
      boolean mayDefer =
          mode == EvaluationMode.STEP
              && lowering.resolver.isOfState(variable)
              && !lowering.explanations.explains();
      return IrBuilder.and(
          site,
          mayDefer
              ? Assignments.deferrable(site, index, value)
              : IrBuilder.invoke(site, ASSIGN, index, value),
          rest);
    }
    Ir set = lowering.value(right);
    Ir choices = operator == Operator.IN ? set : IrBuilder.invoke(site, Primitives.POWER_SET, set);
    Ir shared = IrBuilder.shared(site, rest);
    return lowering.locals.with(
        site, choices, known -> chooseFrom(site, mode, index, known, shared));
  }

  /**
   * Returns the elements to try. A simulation may draw an initial state or a step, where a search
   * lists them all.
   *
   * @param fork what to ask of {@link Forks} in a step
   */
  private Ir candidates(CodeSite site, EvaluationMode mode, Ir set, Primitive fork) {
    if (mode == EvaluationMode.STEP && lowering.samplesLargeSets) {
      return IrBuilder.invoke(site, SAMPLE, set, IrBuilder.literal(site.place().toString()));
    } else if (mode == EvaluationMode.STEP) {
      return IrBuilder.invoke(site, fork, IrBuilder.invoke(site, FORKS), set);
    }
    return mode == EvaluationMode.INITIAL ? IrBuilder.invoke(site, CANDIDATES, set) : set;
  }

  private Ir chooseFrom(CodeSite site, EvaluationMode mode, Ir variable, Ir set, Ir rest) {
    Ir current = IrBuilder.invoke(site, Primitives.NEXT, variable);
    Ir tested =
        IrBuilder.and(site, IrBuilder.invoke(site, Primitives.CONTAINS, current, set), rest);
    Var var = lowering.locals.strict(Value.class);
    Ir assigned =
        IrBuilder.and(site, IrBuilder.invoke(site, ASSIGN, variable, IrBuilder.local(var)), rest);
    Ir tried = candidates(site, mode, set, ALL);
    Ir each =
        afterMark(
            site, undo -> IrBuilder.exists(site, var, tried, IrBuilder.and(site, undo, assigned)));
    return IrBuilder.choice(site, IrBuilder.invoke(site, IS_ASSIGNED, variable), tested, each);
  }

  private Ir unchanged(ScopedExpr term, Ir rest) {
    CodeSite site = term.site();
    Resolver resolver = lowering.resolver;
    List<ScopedExpr> components = resolver.components(term);
    int[] variables = new int[components.size()];
    for (int i = 0; i < variables.length; i++) {
      variables[i] = resolver.variable(components.get(i));
    }
    Ir code = rest;
    for (int end = variables.length; end > 0; ) {
      int start = end - 1;
      Ir holds;
      if (resolver.isOfState(variables[start])) {
        while (start > 0 && resolver.isOfState(variables[start - 1])) {
          start--;
        }
        holds =
            IrBuilder.invoke(
                site, KEEP, IrBuilder.literal(Arrays.copyOfRange(variables, start, end)));
      } else if (variables[start] >= 0) {
        Ir value = IrBuilder.as(site, Value.class, lowering.value(components.get(start)));
        holds = IrBuilder.invoke(site, ASSIGN, IrBuilder.integer(variables[start]), value);
      } else {
        holds = lowering.accesses.unchanged(components.get(start));
      }
      code = IrBuilder.and(site, holds, code);
      end = start;
    }
    return code;
  }

  /** Lowers {@code \A} as a conjunction of unknown length: a routine that calls itself. */
  private Ir universal(ScopedExpr term, EvaluationMode mode, Ir rest) {
    CodeSite site = term.site();
    Ir whole = lowering.binders.domain(term);
    Ir domain = hasOneBound(term) ? IrBuilder.invoke(site, Primitives.ENUMERATED, whole) : whole;
    return lowering.locals.with(
        site,
        domain,
        set ->
            IrBuilder.call(site, instances(term, mode, set, rest), List.of(IrBuilder.integer(0))));
  }

  private static boolean hasOneBound(ScopedExpr term) {
    return ((Expr.Binding) term.expr()).bounds().size() == 1;
  }

  private Routine instances(ScopedExpr term, EvaluationMode mode, Ir set, Ir rest) {
    CodeSite site = term.site();
    Var index = lowering.locals.strict(int.class);
    Ir now = IrBuilder.local(index);
    return lowering.routines.loop(
        index,
        self -> {
          Ir later =
              IrBuilder.call(
                  site,
                  self,
                  List.of(IrBuilder.invoke(site, Primitives.ADD_WAYS, now, IrBuilder.integer(1))));
          Ir instance =
              lowering.locals.with(
                  site,
                  IrBuilder.invoke(
                      site, hasOneBound(term) ? INSTANCE_AT : TUPLE_INSTANCE_AT, set, now),
                  element ->
                      lowering.binders.atElement(
                          term, element, body -> afterAssignments(body, mode, later)));
          Ir size = IrBuilder.invoke(site, Primitives.SIZE, set);
          return IrBuilder.choice(
              site, IrBuilder.invoke(site, Primitives.SAME_INT, now, size), rest, instance);
        });
  }
}
