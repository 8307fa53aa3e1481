package fathom.model.compile;

import fathom.model.compile.CachedArguments.Cached;
import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Primitive;
import fathom.model.ir.Routine;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.runtime.Context;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import fathom.model.value.Value;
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
final class Actions {
  private static final Primitive ASSIGN = Primitives.context("assign");
  private static final Primitive KEEP = Primitives.context("keep");
  private static final Primitive IS_ASSIGNED = Primitives.context("isAssigned");
  private static final Primitive IS_COMPLETE = Primitives.context("isComplete");
  private static final Primitive PASS_GUARD = Primitives.context("passGuard");
  private static final Primitive UNDO = Primitives.context("undo");
  private static final Primitive CANDIDATES = Primitives.context("candidates");
  private static final Primitive EMIT = Primitives.context("emit");
  private static final Primitive ENTER_ENABLED = Primitives.context("enterEnabled");
  private static final Primitive LEAVE_ENABLED =
      Primitive.of(
          Context.class, "leaveEnabled", Facts.STATEFUL | Facts.CHANGES_FRAME | Facts.TRIES_STEPS);
  private static final Primitive AT_TURN = Primitives.operation("atTurn");
  private static final Primitive TUPLE_AT_TURN = Primitives.operation("tupleAtTurn");
  private static final Primitive ADD = Primitives.operation("addWays");

  private final Lowering lowering;

  Actions(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Lowers a conjunction so that it hands over each state that satisfies it and passes a test. */
  Ir generator(List<Term> conjuncts, Goal goal, Ir test) {
    return conjunction(conjuncts, goal, emitIf(conjuncts.get(0).site(), test));
  }

  private static Ir emitIf(Site site, Ir test) {
    return Build.and(site, test, Build.invoke(site, EMIT));
  }

  Ir enabled(Term action) {
    Site site = action.site();
    Ir search = lower(Hiding.insideEnabled(action, lowering), Goal.ENABLED, Build.TRUE);
    Ir enter = Build.invoke(site, ENTER_ENABLED);
    return Build.invoke(site, LEAVE_ENABLED, enter, Build.invoke(site, Primitives.MARK), search);
  }

  Ir lower(Term term, Goal goal, Ir rest) {
    return lowering.naming.lower(term, goal, () -> dispatch(term, goal, rest));
  }

  private Ir dispatch(Term term, Goal goal, Ir rest) {
    if (!lowering.analysis.has(term, goal.assigning)) {
      return guard(term, goal, rest);
    }
    Cached cached = goal == Goal.ENABLED ? Cached.NEVER : lowering.cachedArguments.at(term);
    return switch (cached) {
      case NEVER, IF_PASSED -> assigning(term, goal, rest);
      case IF_TESTED -> guardOrAssigning(term, goal, Build.shared(term.site(), rest));
      case SURELY -> test(term, rest);
    };
  }

  /** Takes an argument as a guard if it has a value by now, and otherwise lets it assign. */
  private Ir guardOrAssigning(Term term, Goal goal, Ir rest) {
    Site site = term.site();
    Ir noValue = Build.integer(-1);
    return lowering.locals.with(
        site,
        lowering.locals.attempt(site, lowering.guards.ways(term), noValue),
        ways ->
            Build.choice(
                site,
                Build.invoke(site, Primitives.SAME_INT, ways, noValue),
                assigning(term, goal, rest),
                Build.and(site, Build.invoke(site, PASS_GUARD, ways), rest)));
  }

  private Ir assigning(Term term, Goal goal, Ir rest) {
    Resolver.Entered entered = lowering.resolver.enter(term, goal);
    if (entered != null && lowering.actionCalls.mayInline(term)) {
      return Calls.bind(entered.names(), lower(entered.term(), goal, rest));
    }
    Expr expr = term.expr();
    if (expr instanceof Expr.Builtin builtin) {
      return builtin(term, builtin.operator(), goal, rest);
    }
    if (expr instanceof Expr.Binding binding && Syntax.isBounded(binding)) {
      if (binding.binder() == Expr.Binder.EXISTS) {
        return afterMark(
            term.site(),
            undo ->
                lowering.binders.exists(
                    term,
                    set -> candidates(term.site(), goal, set),
                    body -> Build.and(term.site(), undo, lower(body, goal, rest))));
      }
      if (binding.binder() == Expr.Binder.FOR_ALL) {
        Ir shared = Build.shared(term.site(), rest);
        Ir conjunction = universal(term, goal, shared);
        // With nothing left to assign it is a loop, which needs no stack however large the set.
        return goal == Goal.ENABLED || lowering.analysis.has(term, Analysis.BRANCHES)
            ? conjunction
            : Build.choice(
                term.site(),
                Build.invoke(term.site(), IS_COMPLETE),
                test(term, shared),
                conjunction);
      }
    }
    if (expr instanceof Expr.Apply apply
        && lowering.resolver.find(apply.symbol(), term.scope()) instanceof Meaning.Defined defined
        && lowering.resolver.nativeOf(defined.definition()) == null) {
      return lowering.naming.apart(() -> lowering.actionCalls.call(term, defined, goal, rest));
    }
    return test(term, rest);
  }

  private Ir builtin(Term term, Operator operator, Goal goal, Ir rest) {
    Site site = term.site();
    return switch (operator) {
      case AND -> conjunction(term.operands(), goal, rest);
      case OR -> {
        Ir shared = Build.shared(site, rest);
        yield either(site, term.operands().stream().map(t -> lower(t, goal, shared)).toList());
      }
      case IF, CASE -> {
        Ir shared = Build.shared(site, rest);
        yield lowering.expressions.conditional(term, boolean.class, t -> lower(t, goal, shared));
      }
      case IMPLIES -> {
        Ir shared = Build.shared(site, rest);
        Ir test = lowering.truth(term.operand(0));
        yield Build.choice(site, test, lower(term.operand(1), goal, shared), shared);
      }
      case EQUAL, IN, SUBSET_OR_EQUAL -> assignment(term, operator, goal, rest);
      case UNCHANGED -> unchanged(term.operand(0), rest);
      case BOX_ACTION -> {
        Ir shared = Build.shared(site, rest);
        Ir taken = lower(term.operand(0), goal, shared);
        yield either(site, List.of(taken, unchanged(term.operand(1), shared)));
      }
      case ANGLE_ACTION -> {
        Ir changed = Build.not(site, lowering.accesses.unchanged(term.operand(1)));
        yield lower(term.operand(0), goal, Build.and(site, changed, rest));
      }
      case APPLY ->
          Objects.requireNonNullElseGet(
              lowering.applications.action(term, goal, rest), () -> test(term, rest));
      default -> test(term, rest);
    };
  }

  private Ir test(Term term, Ir rest) {
    return Build.and(term.site(), lowering.truth(term), rest);
  }

  private Ir guard(Term term, Goal goal, Ir rest) {
    if (goal == Goal.ENABLED || !lowering.analysis.has(term, Analysis.BRANCHES)) {
      return test(term, rest);
    }
    Ir passed = Build.invoke(term.site(), PASS_GUARD, lowering.guards.ways(term));
    return Build.and(term.site(), passed, rest);
  }

  /** Returns the position of the first conjunct that is more than a guard, or their number. */
  int firstAssigning(List<Term> conjuncts, Goal goal) {
    int first = 0;
    while (first < conjuncts.size()
        && !lowering.analysis.has(conjuncts.get(first), goal.assigning)) {
      first++;
    }
    return first;
  }

  /** Lowers the last conjuncts of a step, which follow one that may have assigned variables. */
  Ir ending(Site site, List<Term> conjuncts, Ir test) {
    Ir code = emitIf(site, test);
    for (int i = conjuncts.size() - 1; i >= 0; i--) {
      code = afterAssignments(conjuncts.get(i), Goal.STEP, code);
    }
    return code;
  }

  Ir conjunction(List<Term> conjuncts, Goal goal, Ir rest) {
    int first = firstAssigning(conjuncts, goal);
    Ir code = rest;
    for (int i = conjuncts.size() - 1; i >= 0; i--) {
      Term conjunct = conjuncts.get(i);
      code = i > first ? afterAssignments(conjunct, goal, code) : lower(conjunct, goal, code);
    }
    return code;
  }

  /** Once every variable has a value, TLC stops branching and tests the remaining conjuncts. */
  private Ir afterAssignments(Term term, Goal goal, Ir rest) {
    if (goal == Goal.ENABLED || !lowering.analysis.has(term, Analysis.BRANCHES)) {
      return lower(term, goal, rest);
    }
    Site site = term.site();
    Ir shared = Build.shared(site, rest);
    Ir tested = Build.shared(site, test(term, shared));
    return Build.choice(site, Build.invoke(site, IS_COMPLETE), tested, lower(term, goal, shared));
  }

  private Ir afterMark(Site site, UnaryOperator<Ir> withUndo) {
    return lowering.locals.with(
        site,
        Build.invoke(site, Primitives.MARK),
        mark -> withUndo.apply(Build.invoke(site, UNDO, mark)));
  }

  private Ir either(Site site, List<Ir> branches) {
    return afterMark(
        site,
        undo -> {
          Ir code = branches.get(branches.size() - 1);
          for (int i = branches.size() - 2; i >= 0; i--) {
            code = Build.or(site, branches.get(i), Build.and(site, undo, code));
          }
          return code;
        });
  }

  private int target(Term term, Goal goal) {
    Resolver resolver = lowering.resolver;
    return goal == Goal.INITIAL ? resolver.variable(term) : resolver.primedVariable(term);
  }

  private Ir assignment(Term term, Operator operator, Goal goal, Ir rest) {
    int variable = target(term.operand(0), goal);
    if (variable < 0) {
      return test(term, rest);
    }
    Site site = term.site();
    Ir index = Build.integer(variable);
    Term right = term.operand(1);
    if (operator == Operator.EQUAL) {
      Ir value =
          goal == Goal.INITIAL
              ? Build.as(site, Value.class, lowering.value(right))
              : lowering.accesses.assigned(variable, right);
      return Build.and(site, Build.invoke(site, ASSIGN, index, value), rest);
    }
    Ir set = lowering.value(right);
    Ir choices = operator == Operator.IN ? set : Build.invoke(site, Primitives.POWER_SET, set);
    Ir shared = Build.shared(site, rest);
    return lowering.locals.with(
        site, choices, known -> chooseFrom(site, goal, index, known, shared));
  }

  /** A simulation may draw an initial state, where a search lists them all. */
  private static Ir candidates(Site site, Goal goal, Ir set) {
    return goal == Goal.INITIAL ? Build.invoke(site, CANDIDATES, set) : set;
  }

  private Ir chooseFrom(Site site, Goal goal, Ir variable, Ir set, Ir rest) {
    Ir current = Build.invoke(site, Primitives.NEXT, variable);
    Ir tested = Build.and(site, Build.invoke(site, Primitives.CONTAINS, current, set), rest);
    Var var = lowering.locals.strict(Value.class);
    Ir assigned = Build.and(site, Build.invoke(site, ASSIGN, variable, Build.local(var)), rest);
    Ir tried = candidates(site, goal, set);
    Ir each =
        afterMark(site, undo -> Build.exists(site, var, tried, Build.and(site, undo, assigned)));
    return Build.choice(site, Build.invoke(site, IS_ASSIGNED, variable), tested, each);
  }

  private Ir unchanged(Term term, Ir rest) {
    Site site = term.site();
    Resolver resolver = lowering.resolver;
    List<Term> components = resolver.components(term);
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
        holds = Build.invoke(site, KEEP, Build.literal(Arrays.copyOfRange(variables, start, end)));
      } else if (variables[start] >= 0) {
        Ir value = Build.as(site, Value.class, lowering.value(components.get(start)));
        holds = Build.invoke(site, ASSIGN, Build.integer(variables[start]), value);
      } else {
        holds = lowering.accesses.unchanged(components.get(start));
      }
      code = Build.and(site, holds, code);
      end = start;
    }
    return code;
  }

  /** Lowers {@code \A} as a conjunction of unknown length: a routine that calls itself. */
  private Ir universal(Term term, Goal goal, Ir rest) {
    Site site = term.site();
    Ir whole = lowering.binders.domain(term);
    Ir domain = hasOneBound(term) ? Build.invoke(site, Primitives.ENUMERATED, whole) : whole;
    return lowering.locals.with(
        site,
        domain,
        set -> Build.call(site, turns(term, goal, set, rest), List.of(Build.integer(0))));
  }

  private static boolean hasOneBound(Term term) {
    return ((Expr.Binding) term.expr()).bounds().size() == 1;
  }

  private Routine turns(Term term, Goal goal, Ir set, Ir rest) {
    Site site = term.site();
    Var turn = lowering.locals.strict(int.class);
    Ir now = Build.local(turn);
    return lowering.routines.loop(
        turn,
        self -> {
          Ir later =
              Build.call(site, self, List.of(Build.invoke(site, ADD, now, Build.integer(1))));
          Ir instance =
              lowering.locals.with(
                  site,
                  Build.invoke(site, hasOneBound(term) ? AT_TURN : TUPLE_AT_TURN, set, now),
                  element ->
                      lowering.binders.atElement(
                          term, element, body -> afterAssignments(body, goal, later)));
          Ir size = Build.invoke(site, Primitives.SIZE, set);
          return Build.choice(
              site, Build.invoke(site, Primitives.SAME_INT, now, size), rest, instance);
        });
  }
}
