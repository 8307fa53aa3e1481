package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Primitive;
import fathom.model.ir.Routine;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.runtime.Closure;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Symbol;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Calls an action that is not inlined. It takes the code after it as a closure. */
final class ActionCalls {
  private static final Primitive RUN = Primitive.of(Closure.class, "run", Facts.STATEFUL);

  /** Actions that each use the one before twice would otherwise take exponential space. */
  private static final int MAX_INLINED = 256;

  private final Lowering lowering;
  private final Map<Definition, Integer> inlined = new HashMap<>();

  /** An action is compiled once for each way in which its arguments are passed. */
  private record Key(Meaning.Defined defined, Goal goal, List<Passing> arguments) {}

  /**
   * How an argument is passed.
   *
   * @param variable the variable that it is, or -1
   * @param primed the variable that it is the primed form of, or -1
   * @param isByName whether assignments can change it, so that each use evaluates it again
   */
  private record Passing(int variable, int primed, boolean isByName) {}

  ActionCalls(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Counts a use of a definition, and says whether its body is to take the place of this one. */
  boolean mayInline(Term use) {
    if (!(use.expr() instanceof Expr.Apply apply
        && lowering.resolver.find(apply.symbol(), use.scope())
            instanceof Meaning.Defined defined)) {
      return true;
    }
    return inlined.merge(defined.definition(), 1, Integer::sum) <= MAX_INLINED
        || lowering.analysis.has(defined, Analysis.USES_ENABLED)
        || apply.arguments().stream()
            .anyMatch(
                a -> lowering.analysis.has(use.at(a), Analysis.NOT_CONSTANT | Analysis.BRANCHES));
  }

  Ir call(Term use, Meaning.Defined defined, Goal goal, Ir rest) {
    Site site = use.site();
    Definition definition = defined.definition();
    Map<Symbol, Meaning> bound = new HashMap<>();
    List<Passing> passings = new ArrayList<>();
    List<Var> parameters = new ArrayList<>();
    List<Ir> arguments = new ArrayList<>();
    for (Symbol.Declared parameter : definition.parameters()) {
      Term argument = use.at(((Expr.Apply) use.expr()).arguments().get(bound.size()));
      Passing passing = passing(argument, goal);
      passings.add(passing);
      if (passing.variable() >= 0 || passing.primed() >= 0) {
        bound.put(parameter, new Meaning.Named(argument, true));
      } else if (passing.isByName() && parameter.arity() == 0) {
        Var var = lowering.locals.strict(Closure.class);
        parameters.add(var);
        arguments.add(asClosure(site, lowering.value(argument)));
        Ir again = Build.invoke(site, RUN, Build.local(var));
        bound.put(parameter, new Meaning.Bound(again, goal.assigning));
      } else {
        Var var = lowering.calls.parameter(parameter);
        parameters.add(var);
        arguments.add(lowering.value(argument));
        int traits = passing.isByName() ? goal.assigning : 0;
        bound.put(parameter, new Meaning.Bound(Build.local(var), traits));
      }
    }
    Var after = lowering.locals.strict(Closure.class);
    parameters.add(after);
    arguments.add(asClosure(site, rest));
    Term body = new Term(definition.body(), defined.scope().entering(definition, null).with(bound));
    Routine routine =
        lowering.routines.get(
            new Key(defined, goal, passings),
            parameters,
            boolean.class,
            () -> lowering.actions.lower(body, goal, goOn(site, after)));
    return Build.call(site, routine, arguments);
  }

  private Passing passing(Term argument, Goal goal) {
    return new Passing(
        lowering.resolver.variable(argument),
        lowering.resolver.primedVariable(argument),
        lowering.analysis.has(argument, goal.assigning));
  }

  static Ir asClosure(Site site, Ir code) {
    return Build.closure(Routine.of(List.of(), Build.as(site, Value.class, code)));
  }

  static Ir goOn(Site site, Var closure) {
    return Build.as(site, boolean.class, Build.invoke(site, RUN, Build.local(closure)));
  }
}
