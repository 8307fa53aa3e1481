package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Locals;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.override.JavaOverride;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.stdlib.Library;
import fathom.tla.stdlib.LibraryOperator;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lowers the uses of names. TLA+ passes arguments by name, so an argument is evaluated only if and
 * where it is used; {@link Locals#bindLazy} and {@link IrBuilder#call} make that cheap.
 */
final class Calls {
  private static final Primitive APPLY =
      Primitive.of(Closure.class, "apply", CodeFacts.CHANGES_FRAME);
  private static final Primitive APPLY_TO_TWO =
      Primitive.of(Closure.class, "applyToTwo", CodeFacts.CHANGES_FRAME);

  private static final Primitive LEVEL =
      Primitive.of(EvalContext.class, "level", CodeFacts.STATEFUL | CodeFacts.READS_DEPTH);

  private final Lowering lowering;
  private final Map<Routine, Ir> constants = new HashMap<>();
  private int lowered;

  /** What a routine computes from a definition. */
  enum Form {
    VALUE,
    /** A function that is evaluated only where it is applied. */
    APPLIED,
    /** In how many ways a guard holds. */
    WAYS
  }

  private record Key(Binding.Defined defined, Form form) {}

  Calls(Lowering lowering) {
    this.lowering = lowering;
  }

  Ir apply(ScopedExpr term, Expr.Apply apply) {
    Binding meaning = lowering.resolver.meaning(apply.symbol(), term.scope());
    if (meaning instanceof Binding.Defined defined
        && lowering.externalCalls.mustCache(defined.definition(), term)) {
      return lowering.externalCalls.cached(term);
    }
    Ir json =
        meaning instanceof Binding.Defined defined
            ? lowering.externalCalls.jsonObject(defined.definition(), term)
            : null;
    if (json != null) {
      return json;
    }
    if (meaning instanceof Binding.Defined defined && needsArgumentText(defined, term)) {
      Resolver.Entered entered = lowering.resolver.inline(defined, term, EvaluationMode.VALUE);
      return entered.bind(lowering.value(entered.term()));
    }
    return isLevel(meaning, apply)
        ? IrBuilder.invoke(term.site(), LEVEL)
        : use(term.site(), meaning, arguments(term));
  }

  /** The depth is the one thing about the search that the memo can take as a read. */
  private boolean isLevel(Binding meaning, Expr.Apply apply) {
    LibraryOperator operator =
        meaning instanceof Binding.Defined defined
            ? lowering.library.operator(defined.definition())
            : null;
    return operator != null
        && operator.fullName().equals("TLC!TLCGet")
        && apply.arguments().get(apply.arguments().size() - 1) instanceof Expr.Text key
        && key.value().equals("level");
  }

  /**
   * Under {@code ENABLED}, an argument that is an action or a variable can assign. That of a
   * recursive operator is only evaluated there.
   */
  private boolean needsArgumentText(Binding.Defined defined, ScopedExpr use) {
    TraitAnalysis analysis = lowering.analysis;
    List<Expr> arguments = ((Expr.Apply) use.expr()).arguments();
    if (arguments.isEmpty() || !lowering.resolver.isInlinable(defined)) {
      return false;
    }
    if (!analysis.has(defined, TraitAnalysis.USES_ENABLED)) {
      return analysis.has(defined, TraitAnalysis.ACTION)
          && arguments.stream()
              .anyMatch(
                  a ->
                      a instanceof Expr.OperatorArgument
                          && analysis.has(use.at(a), TraitAnalysis.USES_ENABLED));
    }

    return analysis.anyArgumentHas(use, TraitAnalysis.NOT_CONSTANT);
  }

  List<Ir> arguments(ScopedExpr use) {
    List<Ir> arguments = new ArrayList<>();
    for (int i = 0; i < ((Expr.Apply) use.expr()).arguments().size(); i++) {
      arguments.add(lowering.partialFunctions.argument(use, i));
    }
    return arguments;
  }

  private Ir use(CodeSite site, Binding meaning, List<Ir> arguments) {
    if (meaning instanceof Binding.Bound bound) {
      return arguments.isEmpty() ? bound.code() : applyClosure(site, bound.code(), arguments);
    } else if (meaning instanceof Binding.Variable variable) {
      return Accesses.variable(site, variable.index());
    } else if (meaning instanceof Binding.Named named) {
      return useNamed(site, named, Form.VALUE);
    } else if (meaning instanceof Binding.Hidden hidden) {
      return IrBuilder.choice(
          site,
          IrBuilder.invoke(site, Primitives.IS_PRIMED),
          IrBuilder.invoke(site, Primitives.NEXT, IrBuilder.integer(hidden.index())),
          use(site, hidden.replacement(), arguments));
    }
    return call(site, (Binding.Defined) meaning, Form.VALUE, arguments);
  }

  /** Lowers a function that is about to be applied, as TLC does: only at that key, if it can. */
  Ir applied(ScopedExpr term) {
    Ir code = unevaluated(term);
    return term.binds(Expr.Binder.FUNCTION)
        ? code
        : lowering.partialFunctions.operand(term.site(), code);
  }

  private Ir unevaluated(ScopedExpr term) {
    Expr expr = term.expr();
    if (!isConstructor(term)) {
      return lowering.value(term);
    }
    if (expr instanceof Expr.Binding) {
      return IrBuilder.constantIfPure(term.site(), lowering.binders.lazyFunction(term));
    }
    if (expr instanceof Expr.Builtin) {
      return lowering.expressions.conditional(term, Value.class, this::unevaluated);
    }
    Binding meaning =
        expr instanceof Expr.Apply apply
            ? lowering.resolver.meaning(apply.symbol(), term.scope())
            : null;
    if (meaning instanceof Binding.Named named) {
      return useNamed(term.site(), named, Form.APPLIED);
    }
    if (meaning instanceof Binding.Defined defined) {
      return needsArgumentText(defined, term) || isRandom(term)
          ? lowering.value(term)
          : call(term.site(), defined, Form.APPLIED, arguments(term));
    }
    Resolver.Entered entered =
        Objects.requireNonNull(lowering.resolver.enter(term, EvaluationMode.VALUE));
    return entered.bind(unevaluated(entered.term()));
  }

  /** A function of random values must be the same one whether it is applied or used whole. */
  private boolean isRandom(ScopedExpr term) {
    Ir whole = lowering.value(term);
    CodeFacts facts = whole instanceof Ir.Constant known ? known.routine().facts() : whole.facts();
    return facts.has(CodeFacts.IMPURE);
  }

  private boolean isConstructor(ScopedExpr term) {
    if (term.isConditional()) {
      return term.operands().stream()
          .skip(1)
          .anyMatch(
              arm ->
                  arm.binds(Expr.Binder.FUNCTION)
                      || (arm.expr() instanceof Expr.Builtin && isConstructor(arm)));
    }
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    return entered == null ? term.binds(Expr.Binder.FUNCTION) : isConstructor(entered.term());
  }

  private Ir useNamed(CodeSite site, Binding.Named named, Form form) {
    if (named.definition != null && lowering.analysis.isRecursive(named.asDefined())) {
      return call(site, named.asDefined(), form, List.of());
    }
    Ir use = named.uses[form.ordinal()];
    if (use != null) {
      return use;
    }
    Ir code = form == Form.VALUE ? lowering.partialFunctions.named(named) : body(named.term, form);
    Ir value = IrBuilder.as(site, Value.class, code);
    if (IrBuilder.isTrivial(value)) {
      use = value;
    } else if (named.isByName) {
      use = lowering.resolver.variable(named.term) >= 0 ? value : IrBuilder.shared(site, value);
    } else {
      Var var = lowering.locals.lazy();
      named.pending.add(new Binding.Pending(var, value, site, lowered++));
      use = IrBuilder.local(var);
    }
    named.uses[form.ordinal()] = use;
    return use;
  }

  Ir call(CodeSite site, Binding.Defined defined, Form form, List<Ir> arguments) {
    Definition definition = defined.definition();
    Primitive primitive = lowering.resolver.nativeOf(definition);
    if (primitive != null) {
      if (Library.isRefusal(primitive)) {
        return Primitives.refuse(site, lowering.library.describe(definition));
      }
      List<Ir> own =
          arguments.subList(definition.arity() - definition.exportedArity(), arguments.size());
      return lowering.library.override(definition) instanceof JavaOverride.Call method
          ? callJava(site, primitive, method, own)
          : lowering.externalCalls.call(site, definition, primitive, own);
    }
    boolean isRecursive = lowering.analysis.isRecursive(defined);
    Routine plain = routine(defined, form);
    Routine routine =
        isRecursive || form == Form.APPLIED ? plain : lowering.caching.wrap(site, plain);
    if (!arguments.isEmpty() || form == Form.WAYS || isRecursive) {
      return IrBuilder.call(site, routine, arguments);
    }
    Ir call =
        IrBuilder.isTrivial(routine.body())
            ? routine.body()
            : IrBuilder.call(site, routine, arguments);
    // As in TLC, a module's constant has one value, even if it is chosen at random.
    Ir constant = definition.isTopLevel() ? IrBuilder.constantIfClosed(site, call) : call;
    return constant == call ? call : constants.computeIfAbsent(routine, key -> constant);
  }

  /** As in TLC, an override without arguments is a constant. */
  private static Ir callJava(
      CodeSite site, Primitive run, JavaOverride.Call method, List<Ir> arguments) {
    List<Ir> operands =
        arguments.stream()
            .map(it -> it.type() == Closure.class ? it : IrBuilder.as(site, Value.class, it))
            .toList();
    Ir all = IrBuilder.array(site, Object[].class, operands);
    Ir call = IrBuilder.invoke(site, run, IrBuilder.literal(method), all);
    return arguments.isEmpty() ? IrBuilder.constantIfClosed(site, call) : call;
  }

  private Routine routine(Binding.Defined defined, Form form) {
    Definition definition = defined.definition();
    Map<Symbol, Binding> bound = new HashMap<>();
    List<Var> parameters = new ArrayList<>();
    // Only a recursive operator gets here with arguments that an ENABLED must know to be stateful.
    boolean mayReadState =
        lowering.analysis.isRecursive(defined)
            && lowering.analysis.has(defined, TraitAnalysis.USES_ENABLED);
    int traits = mayReadState ? TraitAnalysis.STATE : 0;
    for (Symbol.Declared parameter : definition.parameters()) {
      parameters.add(parameter(parameter));
      bound.put(
          parameter, new Binding.Bound(IrBuilder.local(parameters.get(bound.size())), traits));
    }
    ScopedExpr body =
        new ScopedExpr(definition.body(), defined.scope().entering(definition, null).with(bound));
    Class<?> type = form == Form.WAYS ? int.class : Value.class;
    return lowering.routines.get(
        new Key(defined, form),
        parameters,
        type,
        () -> IrBuilder.as(body.site(), type, body(body, form)));
  }

  Var parameter(Symbol.Declared parameter) {
    return parameter.arity() == 0 ? lowering.locals.lazy() : lowering.locals.strict(Closure.class);
  }

  private Ir body(ScopedExpr term, Form form) {
    return switch (form) {
      case VALUE -> lowering.value(term);
      case APPLIED -> applied(term);
      case WAYS -> lowering.guards.ways(term);
    };
  }

  /** Lowers an operator that is passed as an argument. */
  Ir closure(ScopedExpr term, Symbol symbol) {
    Binding meaning = lowering.resolver.meaning(symbol, term.scope());
    if (symbol.arity() == 0) {
      return use(term.site(), meaning, List.of());
    }
    if (meaning instanceof Binding.Bound bound) {
      return bound.code();
    }
    List<Var> parameters = new ArrayList<>();
    List<Ir> arguments = new ArrayList<>();
    for (int i = 0; i < symbol.arity(); i++) {
      parameters.add(lowering.locals.lazy());
      arguments.add(IrBuilder.local(parameters.get(i)));
    }
    Ir body = IrBuilder.as(term.site(), Value.class, use(term.site(), meaning, arguments));
    return IrBuilder.closure(Routine.of(parameters, body));
  }

  private static Ir applyClosure(CodeSite site, Ir closure, List<Ir> arguments) {
    List<Ir> operands = new ArrayList<>(List.of(closure));
    for (Ir argument : arguments) {
      operands.add(IrBuilder.delayed(site, argument));
    }
    if (arguments.size() > 2) {
      Ir all = IrBuilder.array(site, Object[].class, operands.subList(1, operands.size()));
      return IrBuilder.invoke(site, APPLY, closure, all);
    }
    return IrBuilder.invoke(site, arguments.size() == 1 ? APPLY : APPLY_TO_TWO, operands);
  }
}
