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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls an action that is not inlined. It takes the code after it as a closure. */
final class ActionCalls {
  private static final Primitive RUN = Primitive.of(Closure.class, "run", Facts.STATEFUL);

  /** Actions that each use the one before twice would otherwise take exponential space. */
  private static final int MAX_INLINED = 256;

  private final Lowering lowering;
  private final Map<Definition, Integer> inlined = new HashMap<>();

  /** The actions that are being compiled, and the arguments that have been compiled into any. */
  private final List<Definition> open = new ArrayList<>();

  private final Set<Meaning> texts = new HashSet<>();

  /** An action is compiled once for each way in which its arguments are passed. */
  private record Key(Meaning.Defined defined, Goal goal, List<Passing> arguments) {}

  /**
   * How an argument is passed.
   *
   * @param variable the variable that it is, or -1
   * @param primed the variable that it is the primed form of, or -1
   * @param text the argument itself, if it is compiled into the action, where it can assign
   * @param isByName whether assignments can change it, so that each use evaluates it again
   */
  private record Passing(
      int variable, int primed, Meaning.@Nullable Named text, boolean isByName) {}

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
      Passing passing = passing(argument, goal, open.contains(definition));
      passings.add(passing);
      if (passing.variable() >= 0 || passing.primed() >= 0) {
        bound.put(parameter, new Meaning.Named(argument, true));
      } else if (passing.text() != null) {
        bound.put(parameter, passing.text());
      } else if (passing.isByName() && parameter.arity() == 0) {
        Var var = lowering.locals.strict(Closure.class);
        parameters.add(var);
        arguments.add(asClosure(site, lowering.value(argument)));
        Ir again = Build.invoke(site, RUN, Build.local(var));
        bound.put(parameter, new Meaning.Bound(again, goal.assigning));
      } else {
        Var var = lowering.calls.parameter(parameter);
        parameters.add(var);
        arguments.add(lowering.partialFunctions.argument(use, passings.size() - 1));
        int traits = passing.isByName() ? goal.assigning : 0;
        bound.put(parameter, new Meaning.Bound(Build.local(var), traits));
      }
    }
    Var after = lowering.locals.strict(Closure.class);
    parameters.add(after);
    arguments.add(asClosure(site, rest));
    Term body = new Term(definition.body(), defined.scope().entering(definition, null).with(bound));
    open.add(definition);
    Routine routine =
        lowering.routines.get(
            new Key(defined, goal, passings),
            parameters,
            boolean.class,
            () -> lowering.actions.lower(body, goal, goOn(site, after)));
    open.remove(open.size() - 1);
    return Build.call(site, routine, arguments);
  }

  private Passing passing(Term argument, Goal goal, boolean recurses) {
    int variable = lowering.resolver.variable(argument);
    int primed = lowering.resolver.primedVariable(argument);
    boolean isByName = lowering.analysis.has(argument, goal.assigning);
    Meaning.Named text = variable >= 0 || primed >= 0 ? null : text(argument, isByName, recurses);
    return new Passing(variable, primed, text, isByName);
  }

  /** A recursion only hands such an argument on: a new one at each level would never end. */
  private Meaning.@Nullable Named text(Term argument, boolean isByName, boolean recurses) {
    Symbol symbol = Syntax.symbol(argument.expr());
    if (symbol != null
        && Syntax.children(argument.expr()).isEmpty()
        && argument.scope().find(symbol) instanceof Meaning.Named named
        && texts.contains(named)) {
      return named;
    }
    if (recurses || !isByName) {
      return null;
    }
    Meaning.Named named = new Meaning.Named(argument, true);
    texts.add(named);
    return named;
  }

  static Ir asClosure(Site site, Ir code) {
    return Build.closure(Routine.of(List.of(), Build.as(site, Value.class, code)));
  }

  static Ir goOn(Site site, Var closure) {
    return Build.as(site, boolean.class, Build.invoke(site, RUN, Build.local(closure)));
  }
}
