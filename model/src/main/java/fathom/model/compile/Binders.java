package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Locals;
import fathom.model.ir.Primitive;
import fathom.model.ir.Routine;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.runtime.Laziness;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import fathom.model.syntax.Symbol;
import fathom.model.value.SetValue;
import fathom.model.value.Sets;
import fathom.model.value.Value;
import fathom.model.value.ValueList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Lowers quantifiers, {@code CHOOSE}, and the constructors of sets and functions, as loops. */
final class Binders {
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
      Primitive.of(Laziness.class, "keepsFunctionsLazy", Facts.TABULATES);
  private static final Primitive HAS_CHEAP_FACTORS = Primitive.of(Sets.class, "hasCheapFactors");

  private final Lowering lowering;

  Binders(Lowering lowering) {
    this.lowering = lowering;
  }

  Ir lower(Term term, Expr.Binding binding) {
    Site site = term.site();
    if (!Syntax.isBounded(binding)) {
      return Primitives.fail(site, "a quantifier or CHOOSE without a set cannot be evaluated");
    }
    return switch (binding.binder()) {
      case EXISTS -> exists(term, lowering::truth);
      case FOR_ALL -> Build.not(site, exists(term, body -> Build.not(site, lowering.truth(body))));
      case MAP -> Builtins.setOf(site, images(term, COLLECT_ELEMENT));
      case CHOOSE -> lowering.locals.with(site, domain(term), set -> choose(term, set));
      case FILTER -> lowering.locals.with(site, domain(term), set -> filter(term, set));
      case FUNCTION -> lowering.locals.with(site, domain(term), set -> function(term, set));
      case TEMPORAL_EXISTS, TEMPORAL_FOR_ALL -> Primitives.refuse(site, "a temporal quantifier");
    };
  }

  /**
   * Lowers a binder as a search for elements that make the body true. As in TLC, all the sets are
   * evaluated first, and the first name varies fastest.
   */
  Ir exists(Term term, Expressions.Arm body) {
    return exists(term, UnaryOperator.identity(), body);
  }

  /** Lowers it so, with each set put through a function first. */
  Ir exists(Term term, UnaryOperator<Ir> tried, Expressions.Arm body) {
    Expr.Binding binding = (Expr.Binding) term.expr();
    return withSets(
        term,
        new ArrayList<>(),
        sets -> nest(binding, term.scope(), sets.stream().map(tried).toList(), body));
  }

  private Ir withSets(Term term, List<Ir> sets, Loops loops) {
    List<Expr.Bound> bounds = bounds(term);
    if (sets.size() == bounds.size()) {
      return loops.over(sets);
    }
    UnaryOperator<Ir> rest =
        set -> {
          sets.add(set);
          return withSets(term, sets, loops);
        };
    Ir set = set(term, bounds.get(sets.size()));
    return bounds.size() == 1 ? rest.apply(set) : lowering.locals.with(term.site(), set, rest);
  }

  private Ir nest(Expr.Binding binding, Scope scope, List<Ir> sets, Expressions.Arm body) {
    if (sets.isEmpty()) {
      return body.lower(new Term(binding.body(), scope));
    }
    int last = sets.size() - 1;
    Site site = scope.site(binding);
    Expr.Bound bound = binding.bounds().get(last);
    Var var = lowering.locals.strict(Value.class);
    Scope inner = bind(site, scope, bound, Build.local(var));
    Ir rest = nest(binding, inner, sets.subList(0, last), body);
    return Build.exists(site, var, sets.get(last), checked(site, bound, Build.local(var), rest));
  }

  Ir set(Term term, Expr.Bound bound) {
    Term set = term.at(Objects.requireNonNull(bound.set()));
    return Build.as(set.site(), SetValue.class, lowering.value(set));
  }

  /** Lists a bound's set unless it is large, each element checked against the bound's pattern. */
  Ir listed(Term term, Expr.Bound bound) {
    Site site = term.site();
    Ir elements = Build.invoke(site, LISTED_IF_SMALL, set(term, bound));
    if (!bound.isTuple()) {
      return elements;
    }
    Var var = lowering.locals.strict(Value.class);
    Ir check = checked(site, bound, Build.local(var), Build.FALSE);
    return lowering.locals.with(
        site,
        elements,
        set -> lowering.locals.with(site, Build.exists(site, var, set, check), unused -> set));
  }

  /** Binds a bound's name to an element, or the names of its pattern to the element's parts. */
  static Scope bind(Site site, Scope scope, Expr.Bound bound, Ir element) {
    Map<Symbol, Meaning> names = new HashMap<>();
    for (int i = 0; i < bound.names().size(); i++) {
      Ir code = bound.isTuple() ? item(site, element, i) : element;
      names.put(bound.names().get(i), new Meaning.Bound(code));
    }
    return scope.with(names);
  }

  private Ir checked(Site site, Expr.Bound bound, Ir element, Ir body) {
    if (!bound.isTuple()) {
      return body;
    }
    Ir check = Build.invoke(site, REQUIRE_TUPLE, element, Build.integer(bound.names().size()));
    return lowering.locals.with(site, check, unused -> body);
  }

  private static Ir item(Site site, Ir tuple, int index) {
    return Build.invoke(site, Primitives.ITEM, tuple, Build.integer(index + 1));
  }

  /** Returns the one set that a binder ranges over: with several bounds, their product. */
  Ir domain(Term term) {
    List<Ir> sets = new ArrayList<>();
    for (Expr.Bound bound : bounds(term)) {
      sets.add(set(term, bound));
    }
    return sets.size() == 1
        ? sets.get(0)
        : Build.invoke(term.site(), Primitives.PRODUCT, Builtins.tuple(term.site(), sets));
  }

  /** Lowers a binder's body for one element of its {@link #domain}. */
  Ir atElement(Term term, Ir element, Expressions.Arm body) {
    Site site = term.site();
    List<Expr.Bound> bounds = bounds(term);
    List<Ir> parts = new ArrayList<>();
    Scope scope = term.scope();
    for (Expr.Bound bound : bounds) {
      parts.add(bounds.size() == 1 ? element : item(site, element, parts.size()));
      scope = bind(site, scope, bound, parts.get(parts.size() - 1));
    }
    List<Expr> children = Syntax.children(term.expr());
    Ir code = body.lower(new Term(children.get(children.size() - 1), scope));
    for (int i = 0; i < bounds.size(); i++) {
      code = checked(site, bounds.get(i), parts.get(i), code);
    }
    return code;
  }

  private static List<Expr.Bound> bounds(Term term) {
    return term.expr() instanceof Expr.RecursiveFunction function
        ? function.bounds()
        : ((Expr.Binding) term.expr()).bounds();
  }

  /** Returns an array of the values that a set constructor's body takes. */
  Ir images(Term term) {
    return images(term, COLLECT);
  }

  private Ir images(Term term, Primitive collect) {
    Site site = term.site();
    return collecting(
        site,
        Build.integer(8),
        list -> exists(term, body -> Build.invoke(site, collect, list, lowering.value(body))),
        list -> Build.invoke(site, TO_ARRAY, list));
  }

  private Ir collecting(Site site, Ir size, UnaryOperator<Ir> loop, UnaryOperator<Ir> result) {
    Locals locals = lowering.locals;
    return locals.with(
        site,
        Build.invoke(site, NEW_LIST, size),
        list -> locals.with(site, loop.apply(list), unused -> result.apply(list)));
  }

  private Ir choose(Term term, Ir set) {
    Site site = term.site();
    Var var = lowering.locals.strict(Value.class);
    Ir test = atElement(term, Build.local(var), lowering::truth);
    return collecting(
        site,
        Build.integer(1),
        list -> {
          Ir take = Build.not(site, Build.invoke(site, COLLECT, list, Build.local(var)));
          return Build.exists(site, var, set, Build.and(site, test, take));
        },
        list -> Build.invoke(site, CHOSEN, list, set));
  }

  private Ir filter(Term term, Ir set) {
    Site site = term.site();
    Routine test = rule(term, lowering::truth);
    Var var = lowering.locals.strict(Value.class);
    Ir element = Build.local(var);
    Ir passes = Build.call(site, test, List.of(element, element));
    Ir listed =
        collecting(
            site,
            Build.invoke(site, Primitives.SIZE, set),
            list ->
                Build.exists(
                    site,
                    var,
                    set,
                    Build.and(site, passes, Build.invoke(site, COLLECT, list, element))),
            list -> Build.invoke(site, TO_SUBSET, list));
    Ir lazy = Build.invoke(site, LAZY_FILTER, set, Build.closure(test));
    return Build.choice(site, Build.invoke(site, IS_CHEAP, set), listed, lazy);
  }

  private Ir function(Term term, Ir set) {
    Site site = term.site();
    Routine rule = rule(term, lowering::value);
    Var var = lowering.locals.strict(Value.class);
    Ir image = Build.call(site, rule, List.of(Build.local(var), Build.local(var)));
    Ir listed =
        collecting(
            site,
            Build.invoke(site, Primitives.SIZE, set),
            list -> Build.exists(site, var, set, Build.invoke(site, COLLECT, list, image)),
            list -> Build.invoke(site, TO_FUNCTION, set, list));
    Ir lazy = Build.invoke(site, LAZY_FUNCTION, set, Build.closure(rule));
    Ir isEager = Build.not(site, Build.invoke(site, KEEPS_LAZY));
    return Build.choice(site, Build.and(site, isEager, isTabulated(term, set)), listed, lazy);
  }

  /** Tests whether TLC computes all of a constructor's function at once, given its domain. */
  static Ir isTabulated(Term constructor, Ir domain) {
    Primitive test = bounds(constructor).size() == 1 ? IS_TABULATED : HAS_CHEAP_FACTORS;
    return Build.invoke(constructor.site(), test, domain);
  }

  /** Lowers a function so that it is evaluated only where it is applied. */
  Ir lazyFunction(Term term) {
    Routine rule =
        term.expr() instanceof Expr.RecursiveFunction function
            ? rule(term, body -> row(body, function.self()))
            : rule(term, lowering::value);
    return Build.invoke(term.site(), LAZY_FUNCTION, domain(term), Build.closure(rule));
  }

  /** A function that a recursive one gives stays lazy if it recurses: it may use its own values. */
  private Ir row(Term term, Symbol self) {
    if (term.is(Operator.IF) || term.is(Operator.CASE)) {
      return lowering.expressions.conditional(term, Value.class, arm -> row(arm, self));
    }
    if (term.expr() instanceof Expr.Let) {
      Resolver.Entered entered = Objects.requireNonNull(lowering.resolver.enter(term, Goal.VALUE));
      return Calls.bind(entered.names(), row(entered.term(), self));
    }
    if (!term.binds(Expr.Binder.FUNCTION) || !Syntax.mentions(term.expr(), self)) {
      return lowering.value(term);
    }
    Routine rule = rule(term, body -> row(body, self));
    return Build.invoke(term.site(), LAZY_FUNCTION, domain(term), Build.closure(rule));
  }

  /** Compiles a body as a routine of the function itself, if it recurses, and of an element. */
  private Routine rule(Term term, Expressions.Arm body) {
    Var self = lowering.locals.strict(Value.class);
    Var element = lowering.locals.strict(Value.class);
    Scope scope = term.scope();
    if (term.expr() instanceof Expr.RecursiveFunction function) {
      scope = scope.with(Map.of(function.self(), new Meaning.Bound(Build.local(self))));
    }
    Ir code = atElement(new Term(term.expr(), scope), Build.local(element), body);
    return Routine.of(List.of(self, element), Build.as(term.site(), Value.class, code));
  }

  private interface Loops {
    Ir over(List<Ir> sets);
  }
}
