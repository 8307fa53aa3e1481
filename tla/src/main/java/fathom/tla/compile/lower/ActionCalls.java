package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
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
import fathom.tla.runtime.Closure;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls an action that is not inlined. It takes the code after it as a closure. */
final class ActionCalls {
  private static final Primitive RUN = Primitive.of(Closure.class, "run", CodeFacts.STATEFUL);

  /** Actions that each use the one before twice would otherwise take exponential space. */
  private static final int MAX_INLINED = 256;

  private final Lowering lowering;
  private final Map<Definition, Integer> inlined = new HashMap<>();

  /** The actions that are being compiled, and the arguments that have been compiled into any. */
  private final List<Definition> open = new ArrayList<>();

  private final Set<Binding> texts = new HashSet<>();

  /** An action is compiled once for each way in which its arguments are passed. */
  private record Key(Binding.Defined defined, EvaluationMode mode, List<Passing> arguments) {}

  /**
   * How an argument is passed.
   *
   * @param variable the variable that it is, or -1
   * @param primed the variable that it is the primed form of, or -1
   * @param text the argument itself, if it is compiled into the action, where it can assign
   * @param isByName whether assignments can change it, so that each use evaluates it again
   */
  private record Passing(
      int variable, int primed, Binding.@Nullable Named text, boolean isByName) {}

  ActionCalls(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Counts a use of a definition, and says whether its body is to take the place of this one. */
  boolean mayInline(ScopedExpr use) {
    return !(lowering.resolver.applied(use) instanceof Binding.Defined defined)
        || inlined.merge(defined.definition(), 1, Integer::sum) <= MAX_INLINED
        || lowering.analysis.has(defined, TraitAnalysis.USES_ENABLED)
        || lowering.analysis.anyArgumentHas(
            use, TraitAnalysis.NOT_CONSTANT | TraitAnalysis.BRANCHES);
  }

  Ir call(ScopedExpr use, Binding.Defined defined, EvaluationMode mode, Ir rest) {
    CodeSite site = use.site();
    Definition definition = defined.definition();
    Map<Symbol, Binding> bound = new HashMap<>();
    List<Passing> passings = new ArrayList<>();
    List<Var> parameters = new ArrayList<>();
    List<Ir> arguments = new ArrayList<>();
    for (Symbol.Declared parameter : definition.parameters()) {
      ScopedExpr argument = use.arguments().get(bound.size());
      Passing passing = passing(argument, mode, open.contains(definition));
      passings.add(passing);
      if (passing.variable() >= 0 || passing.primed() >= 0) {
        bound.put(parameter, new Binding.Named(argument, true));
      } else if (passing.text() != null) {
        bound.put(parameter, passing.text());
      } else if (passing.isByName() && parameter.arity() == 0) {
        Var var = lowering.locals.strict(Closure.class);
        parameters.add(var);
        arguments.add(asClosure(site, lowering.value(argument)));
        Ir again = IrBuilder.invoke(site, RUN, IrBuilder.local(var));
        bound.put(parameter, new Binding.Bound(again, mode.assigning));
      } else {
        Var var = lowering.calls.parameter(parameter);
        parameters.add(var);
        arguments.add(lowering.partialFunctions.argument(use, passings.size() - 1));
        int traits = passing.isByName() ? mode.assigning : 0;
        bound.put(parameter, new Binding.Bound(IrBuilder.local(var), traits));
      }
    }
    Var after = lowering.locals.strict(Closure.class);
    parameters.add(after);
    arguments.add(asClosure(site, rest));
    ScopedExpr body =
        new ScopedExpr(definition.body(), defined.scope().entering(definition, null).with(bound));
    open.add(definition);
    Routine routine =
        lowering.routines.get(
            new Key(defined, mode, passings),
            parameters,
            boolean.class,
            () -> lowering.actions.lower(body, mode, callContinuation(site, after)));
    open.remove(open.size() - 1);
    return IrBuilder.call(site, routine, arguments);
  }

  private Passing passing(ScopedExpr argument, EvaluationMode mode, boolean recurses) {
    int variable = lowering.resolver.variable(argument);
    int primed = lowering.resolver.primedVariable(argument);
    boolean isByName = lowering.analysis.has(argument, mode.assigning);
    Binding.Named text = variable >= 0 || primed >= 0 ? null : text(argument, isByName, recurses);
    return new Passing(variable, primed, text, isByName);
  }

  /**
   * Returns the argument as an expression to compile into the action, or null to pass it at run
   * time. A recursive call may only pass on one that it got: a new one at each level would make
   * compilation endless.
   */
  private Binding.@Nullable Named text(ScopedExpr argument, boolean isByName, boolean recurses) {
    Symbol symbol = SyntaxQueries.symbol(argument.expr());
    if (symbol != null
        && SyntaxQueries.children(argument.expr()).isEmpty()
        && argument.scope().find(symbol) instanceof Binding.Named named
        && texts.contains(named)) {
      return named;
    }
    if (recurses || !isByName) {
      return null;
    }
    Binding.Named named = new Binding.Named(argument, true);
    texts.add(named);
    return named;
  }

  static Ir asClosure(CodeSite site, Ir code) {
    return IrBuilder.closure(Routine.of(List.of(), IrBuilder.as(site, Value.class, code)));
  }

  static Ir callContinuation(CodeSite site, Var closure) {
    return IrBuilder.as(site, boolean.class, IrBuilder.invoke(site, RUN, IrBuilder.local(closure)));
  }
}
