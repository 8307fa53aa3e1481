package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Locals;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Laziness;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.ValueList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Lowers quantifiers, {@code CHOOSE}, and the constructors of sets and functions, as loops. */
public record Binders(Lowering lowering) {
  private static final Primitive NEW_LIST = Primitives.operation("newList");
  private static final Primitive COLLECT = Primitives.operation("collect");
  private static final Primitive COLLECT_ELEMENT = Primitives.operation("collectElement");
  private static final Primitive TO_ARRAY = Primitive.of(ValueList.class, "toArray");
  private static final Primitive TO_SUBSET = Primitives.operation("toSubset");
  private static final Primitive TO_FUNCTION = Primitives.operation("toFunction");
  private static final Primitive CHOSEN = Primitives.operation("chosen");
  private static final Primitive LAZY_FUNCTION = Primitive.of(Laziness.class, "lazyFunction");
  private static final Primitive LAZY_FILTER = Primitive.of(Laziness.class, "lazyFilter");
  private static final Primitive REQUIRE_TUPLE = Primitives.operation("requireTuple");
  private static final Primitive LISTED_IF_SMALL = Primitive.of(Sets.class, "listedIfSmall");
  private static final Primitive IS_CHEAP = Primitive.of(Sets.class, "isCheap");
  private static final Primitive IS_TABULATED = Primitive.of(Laziness.class, "isTabulated");
  private static final Primitive KEEPS_LAZY =
      Primitive.of(Laziness.class, "keepsFunctionsLazy", CodeFacts.TABULATES);
  private static final Primitive HAS_CHEAP_FACTORS = Primitive.of(Sets.class, "hasCheapFactors");

  Ir lower(ScopedExpr term, Expr.Binding binding) {
    CodeSite site = term.site();
    if (!SyntaxQueries.isBounded(binding)) {
      return Primitives.fail(site, "a quantifier or CHOOSE without a set cannot be evaluated");
    }
    return switch (binding.binder()) {
      case EXISTS -> any(term, lowering::truth);
      case FOR_ALL ->
          IrBuilder.not(site, any(term, body -> IrBuilder.not(site, lowering.truth(body))));
      case MAP -> Builtins.setOf(site, images(term, COLLECT_ELEMENT));
      case CHOOSE -> over(term, (set, mayBeFlat) -> choose(term, set, mayBeFlat));
      case FILTER -> over(term, (set, mayBeFlat) -> filter(term, set, mayBeFlat));
      case FUNCTION -> lowering.locals.with(site, domain(term), set -> function(term, set));
      case TEMPORAL_EXISTS, TEMPORAL_FOR_ALL -> Primitives.refuse(site, "a temporal quantifier");
    };
  }

  /** Computes a binder's domain once, and builds code from it and from whether it may be flat. */
  private Ir over(ScopedExpr term, BiFunction<Ir, Boolean, Ir> code) {
    Ir domain = domain(term);
    return lowering.locals.with(
        term.site(), domain, set -> code.apply(set, FlatLoops.mayBeFlat(domain)));
  }

  /** Lowers a search for an element that has no other effect than its result. */
  private Ir any(ScopedExpr term, Expressions.Arm body) {
    List<Boolean> mayBeFlat = new ArrayList<>();
    return withSets(
        term,
        new ArrayList<>(),
        mayBeFlat,
        sets -> anyOf((Expr.Binding) term.expr(), term.scope(), sets, mayBeFlat, body));
  }

  /** Does {@link #nest}, but offers each loop over a set that may be flat to the query cache. */
  private Ir anyOf(
      Expr.Binding binding,
      Scope scope,
      List<Ir> sets,
      List<Boolean> mayBeFlat,
      Expressions.Arm body) {
    int last = sets.size() - 1;
    if (!mayBeFlat.subList(0, sets.size()).contains(true)) {
      return nest(binding, scope, sets, body);
    }
    CodeSite site = scope.site(binding);
    Expr.Bound bound = binding.bounds().get(last);
    Var var = lowering.locals.strict(Value.class);
    Scope inner = bind(site, scope, bound, IrBuilder.local(var));
    Ir rest =
        checked(
            site,
            bound,
            IrBuilder.local(var),
            anyOf(binding, inner, sets.subList(0, last), mayBeFlat, body));
    if (!mayBeFlat.get(last)) {
      return IrBuilder.exists(site, var, sets.get(last), rest);
    }
    List<Var> parameters = List.of(lowering.locals.strict(Value.class), var);
    return lowering.flatLoops.any(
        site, sets.get(last), Routine.of(parameters, IrBuilder.as(site, Value.class, rest)));
  }

  /** Lowers a search over the set of a lone bound, which is lowered already. */
  Ir exists(ScopedExpr term, Ir set, Expressions.Arm body) {
    return nest((Expr.Binding) term.expr(), term.scope(), List.of(set), body);
  }

  /**
   * Lowers a binder as a search for elements that make the body true. As in TLC, all the sets are
   * evaluated first, and the first name varies fastest.
   */
  public Ir exists(ScopedExpr term, Expressions.Arm body) {
    return exists(term, UnaryOperator.identity(), body);
  }

  /** Lowers it so, with each set put through a function first. */
  Ir exists(ScopedExpr term, UnaryOperator<Ir> tried, Expressions.Arm body) {
    Expr.Binding binding = (Expr.Binding) term.expr();
    return withSets(
        term,
        new ArrayList<>(),
        new ArrayList<>(),
        sets -> nest(binding, term.scope(), sets.stream().map(tried).toList(), body));
  }

  /** Evaluates the sets in turn, and notes of each whether it may be flat. */
  private Ir withSets(
      ScopedExpr term, List<Ir> sets, List<Boolean> mayBeFlat, Function<List<Ir>, Ir> loops) {
    List<Expr.Bound> bounds = bounds(term);
    if (sets.size() == bounds.size()) {
      return loops.apply(sets);
    }
    UnaryOperator<Ir> rest =
        set -> {
          sets.add(set);
          return withSets(term, sets, mayBeFlat, loops);
        };
    Ir set = set(term, bounds.get(sets.size()));
    mayBeFlat.add(FlatLoops.mayBeFlat(set));
    return bounds.size() == 1 ? rest.apply(set) : lowering.locals.with(term.site(), set, rest);
  }

  private Ir nest(Expr.Binding binding, Scope scope, List<Ir> sets, Expressions.Arm body) {
    if (sets.isEmpty()) {
      return body.lower(new ScopedExpr(binding.body(), scope));
    }
    int last = sets.size() - 1;
    CodeSite site = scope.site(binding);
    Expr.Bound bound = binding.bounds().get(last);
    Var var = lowering.locals.strict(Value.class);
    Scope inner = bind(site, scope, bound, IrBuilder.local(var));
    Ir rest = nest(binding, inner, sets.subList(0, last), body);
    return IrBuilder.exists(
        site, var, sets.get(last), checked(site, bound, IrBuilder.local(var), rest));
  }

  public Ir set(ScopedExpr term, Expr.Bound bound) {
    ScopedExpr set = term.at(Objects.requireNonNull(bound.set()));
    return IrBuilder.as(set.site(), SetValue.class, lowering.value(set));
  }

  /** Lists a bound's set unless it is large, each element checked against the bound's pattern. */
  public Ir listed(ScopedExpr term, Expr.Bound bound) {
    CodeSite site = term.site();
    Ir elements = IrBuilder.invoke(site, LISTED_IF_SMALL, set(term, bound));
    if (!bound.isTuple()) {
      return elements;
    }
    Var var = lowering.locals.strict(Value.class);
    Ir check = checked(site, bound, IrBuilder.local(var), IrBuilder.FALSE);
    return lowering.locals.with(
        site,
        elements,
        set -> lowering.locals.with(site, IrBuilder.exists(site, var, set, check), unused -> set));
  }

  /** Binds a bound's name to an element, or the names of its pattern to the element's parts. */
  public static Scope bind(CodeSite site, Scope scope, Expr.Bound bound, Ir element) {
    Map<Symbol, Binding> names = new HashMap<>();
    for (int i = 0; i < bound.names().size(); i++) {
      Ir code = bound.isTuple() ? item(site, element, i) : element;
      names.put(bound.names().get(i), new Binding.Bound(code));
    }
    return scope.with(names);
  }

  private Ir checked(CodeSite site, Expr.Bound bound, Ir element, Ir body) {
    if (!bound.isTuple()) {
      return body;
    }
    Ir check =
        IrBuilder.invoke(site, REQUIRE_TUPLE, element, IrBuilder.integer(bound.names().size()));
    return lowering.locals.with(site, check, unused -> body);
  }

  private static Ir item(CodeSite site, Ir tuple, int index) {
    return IrBuilder.invoke(site, Primitives.ITEM, tuple, IrBuilder.integer(index + 1));
  }

  /** Returns the one set that a binder ranges over: with several bounds, their product. */
  Ir domain(ScopedExpr term) {
    List<Ir> sets = new ArrayList<>();
    for (Expr.Bound bound : bounds(term)) {
      sets.add(set(term, bound));
    }
    return sets.size() == 1
        ? sets.get(0)
        : IrBuilder.invoke(term.site(), Primitives.PRODUCT, Builtins.tuple(term.site(), sets));
  }

  /** Lowers a binder's body for one element of its {@link #domain}. */
  Ir atElement(ScopedExpr term, Ir element, Expressions.Arm body) {
    CodeSite site = term.site();
    List<Expr.Bound> bounds = bounds(term);
    List<Ir> parts = new ArrayList<>();
    Scope scope = term.scope();
    for (Expr.Bound bound : bounds) {
      parts.add(bounds.size() == 1 ? element : item(site, element, parts.size()));
      scope = bind(site, scope, bound, parts.get(parts.size() - 1));
    }
    List<Expr> children = SyntaxQueries.children(term.expr());
    Ir code = body.lower(new ScopedExpr(children.get(children.size() - 1), scope));
    for (int i = 0; i < bounds.size(); i++) {
      code = checked(site, bounds.get(i), parts.get(i), code);
    }
    return code;
  }

  private static List<Expr.Bound> bounds(ScopedExpr term) {
    return term.expr() instanceof Expr.RecursiveFunction function
        ? function.bounds()
        : ((Expr.Binding) term.expr()).bounds();
  }

  /** Returns an array of the values that a set constructor's body takes. */
  Ir images(ScopedExpr term) {
    return images(term, COLLECT);
  }

  private Ir images(ScopedExpr term, Primitive collect) {
    CodeSite site = term.site();
    return collecting(
        site,
        IrBuilder.integer(8),
        list -> exists(term, body -> IrBuilder.invoke(site, collect, list, lowering.value(body))),
        list -> IrBuilder.invoke(site, TO_ARRAY, list));
  }

  private Ir collecting(CodeSite site, Ir size, UnaryOperator<Ir> loop, UnaryOperator<Ir> result) {
    Locals locals = lowering.locals;
    return locals.with(
        site,
        IrBuilder.invoke(site, NEW_LIST, size),
        list -> locals.with(site, loop.apply(list), unused -> result.apply(list)));
  }

  private Ir choose(ScopedExpr term, Ir set, boolean mayBeFlat) {
    CodeSite site = term.site();
    Var var = lowering.locals.strict(Value.class);
    Routine rule = mayBeFlat ? rule(term, lowering::truth) : null;
    Ir test =
        rule == null
            ? atElement(term, IrBuilder.local(var), lowering::truth)
            : FlatLoops.on(site, rule, IrBuilder.local(var));
    Ir candidates = rule == null ? set : lowering.flatLoops.select(site, set, rule, set);
    return collecting(
        site,
        IrBuilder.integer(1),
        list -> {
          Ir take =
              IrBuilder.not(site, IrBuilder.invoke(site, COLLECT, list, IrBuilder.local(var)));
          return IrBuilder.exists(site, var, candidates, IrBuilder.and(site, test, take));
        },
        list -> IrBuilder.invoke(site, CHOSEN, list, set));
  }

  private Ir filter(ScopedExpr term, Ir set, boolean mayBeFlat) {
    CodeSite site = term.site();
    Routine test = rule(term, lowering::truth);
    Var var = lowering.locals.strict(Value.class);
    Ir element = IrBuilder.local(var);
    Ir passes = IrBuilder.call(site, test, List.of(element, element));
    Ir listed =
        collecting(
            site,
            IrBuilder.invoke(site, Primitives.SIZE, set),
            list ->
                IrBuilder.exists(
                    site,
                    var,
                    set,
                    IrBuilder.and(site, passes, IrBuilder.invoke(site, COLLECT, list, element))),
            list -> IrBuilder.invoke(site, TO_SUBSET, list));
    Ir lazy = IrBuilder.invoke(site, LAZY_FILTER, set, IrBuilder.closure(test));
    Ir plain = IrBuilder.choice(site, IrBuilder.invoke(site, IS_CHEAP, set), listed, lazy);
    return mayBeFlat ? lowering.flatLoops.select(site, set, test, plain) : plain;
  }

  private Ir function(ScopedExpr term, Ir set) {
    CodeSite site = term.site();
    Routine rule = rule(term, lowering::value);
    Var var = lowering.locals.strict(Value.class);
    Ir image = IrBuilder.call(site, rule, List.of(IrBuilder.local(var), IrBuilder.local(var)));
    Ir listed =
        collecting(
            site,
            IrBuilder.invoke(site, Primitives.SIZE, set),
            list -> IrBuilder.exists(site, var, set, IrBuilder.invoke(site, COLLECT, list, image)),
            list -> IrBuilder.invoke(site, TO_FUNCTION, set, list));
    Ir lazy = IrBuilder.invoke(site, LAZY_FUNCTION, set, IrBuilder.closure(rule));
    Ir isEager = IrBuilder.not(site, IrBuilder.invoke(site, KEEPS_LAZY));
    Ir plain =
        IrBuilder.choice(site, IrBuilder.and(site, isEager, isTabulated(term, set)), listed, lazy);
    return lowering.patches.lower(term, set, rule, plain);
  }

  /** Tests whether TLC computes all of a constructor's function at once, given its domain. */
  static Ir isTabulated(ScopedExpr constructor, Ir domain) {
    Primitive test = bounds(constructor).size() == 1 ? IS_TABULATED : HAS_CHEAP_FACTORS;
    return IrBuilder.invoke(constructor.site(), test, domain);
  }

  /** Lowers a function so that it is evaluated only where it is applied. */
  Ir lazyFunction(ScopedExpr term) {
    Routine rule =
        term.expr() instanceof Expr.RecursiveFunction function
            ? rule(term, body -> row(body, function.self()))
            : rule(term, lowering::value);
    return IrBuilder.invoke(term.site(), LAZY_FUNCTION, domain(term), IrBuilder.closure(rule));
  }

  /** A function that a recursive one gives stays lazy if it recurses: it may use its own values. */
  private Ir row(ScopedExpr term, Symbol self) {
    if (term.isConditional()) {
      return lowering.expressions.conditional(term, Value.class, arm -> row(arm, self));
    }
    if (term.expr() instanceof Expr.Let) {
      Resolver.Entered entered =
          Objects.requireNonNull(lowering.resolver.enter(term, EvaluationMode.VALUE));
      return entered.bind(row(entered.term(), self));
    }
    if (!term.binds(Expr.Binder.FUNCTION) || !SyntaxQueries.mentions(term.expr(), self)) {
      return lowering.value(term);
    }
    Routine rule = rule(term, body -> row(body, self));
    return IrBuilder.invoke(term.site(), LAZY_FUNCTION, domain(term), IrBuilder.closure(rule));
  }

  /** Compiles a body as a routine of the function itself, if it recurses, and of an element. */
  Routine rule(ScopedExpr term, Expressions.Arm body) {
    Var self = lowering.locals.strict(Value.class);
    Var element = lowering.locals.strict(Value.class);
    Scope scope = term.scope();
    if (term.expr() instanceof Expr.RecursiveFunction function) {
      scope = scope.with(Map.of(function.self(), new Binding.Bound(IrBuilder.local(self))));
    }
    Ir code = atElement(new ScopedExpr(term.expr(), scope), IrBuilder.local(element), body);
    return Routine.of(List.of(self, element), IrBuilder.as(term.site(), Value.class, code));
  }
}
