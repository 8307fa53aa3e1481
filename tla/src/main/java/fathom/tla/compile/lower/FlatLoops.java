package fathom.tla.compile.lower;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.QueryCache;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Lowers loops over sets that may turn out to be flat collections of the state. Each first offers
 * its body to the {@link QueryCache}, and runs as a plain loop if that declines.
 */
record FlatLoops(Lowering lowering) {
  private static final Primitive IS_OF_STATE = Primitives.operation("isOfState");
  private static final Primitive FOLD = Primitives.operation("fold");
  private static final Primitive SELECT = Primitives.operation("select");
  private static final Ir DECLINED = IrBuilder.integer(QueryCache.DECLINED);

  /** The runtime's methods that can give part of the state as it is. */
  private static final Set<String> READS =
      Set.of("variable", "part", "next", "nextPart", "domain", "apply", "field", "item");

  /** A loop over the result of these is never flat, but its body is as well worth remembering. */
  private static final Set<String> SET_OPERATORS = Set.of("cup", "cap", "minus");

  /** Whether code may give a flat collection, or the domain of one. Saying no costs only speed. */
  static boolean mayBeFlat(Ir set) {
    if (set instanceof Ir.Invoke invoke) {
      Method method = invoke.primitive().method();
      if (method.getDeclaringClass() == Sets.class && SET_OPERATORS.contains(method.getName())) {
        return invoke.arguments().stream().anyMatch(FlatLoops::mayBeFlat);
      }
      return method.getDeclaringClass() == Values.class
          ? mayBeFlat(invoke.arguments().get(0))
          : READS.contains(method.getName())
              && (method.getDeclaringClass() == EvalContext.class
                  || mayBeFlat(invoke.arguments().get(0)));
    } else if (set instanceof Ir.Local local) {
      return local.var().isLazy();
    }
    return set instanceof Ir.Call call
        && call.arguments().size() <= 1
        && (set.facts().has(CodeFacts.STATEFUL) || !set.facts().free().isEmpty());
  }

  /**
   * Lowers a fold of a body over a set, as a number.
   *
   * @param body takes the element twice, as the rule of a function does
   * @param loop the plain loop, given the set
   */
  Ir fold(CodeSite site, QueryCache.Fold fold, Ir set, Routine body, UnaryOperator<Ir> loop) {
    return lowering.locals.with(
        site,
        IrBuilder.as(site, SetValue.class, set),
        known -> {
          if (body.facts().has(CodeFacts.IMPURE)) {
            return loop.apply(known);
          }
          Ir asked =
              IrBuilder.invoke(site, FOLD, IrBuilder.literal(fold), known, IrBuilder.closure(body));
          return lowering.locals.with(
              site,
              IrBuilder.choice(site, IrBuilder.invoke(site, IS_OF_STATE, known), asked, DECLINED),
              answer ->
                  IrBuilder.choice(
                      site,
                      IrBuilder.invoke(site, Primitives.SAME_INT, answer, DECLINED),
                      loop.apply(known),
                      answer));
        });
  }

  /** Lowers whether a test holds for some element. */
  Ir any(CodeSite site, Ir set, Routine test) {
    return any(
        site,
        set,
        test,
        known -> {
          Var var = lowering.locals.strict(Value.class);
          return IrBuilder.exists(
              site,
              var,
              known,
              on(site, lowering.caching.wrapBody(site, test), IrBuilder.local(var)));
        });
  }

  private Ir any(CodeSite site, Ir set, Routine test, UnaryOperator<Ir> plain) {
    Ir one = IrBuilder.integer(1);
    Ir found =
        fold(
            site,
            QueryCache.Fold.ANY,
            set,
            test,
            known -> IrBuilder.choice(site, plain.apply(known), one, IrBuilder.integer(0)));
    return IrBuilder.invoke(site, Primitives.SAME_INT, found, one);
  }

  /** Lowers whether a set lies within a constant one, given the plain test of that. */
  Ir isSubset(CodeSite site, Ir set, Ir constant, UnaryOperator<Ir> plain) {
    List<Var> parameters =
        List.of(lowering.locals.strict(Value.class), lowering.locals.strict(Value.class));
    Ir isMember =
        IrBuilder.invoke(site, Primitives.CONTAINS, IrBuilder.local(parameters.get(1)), constant);
    Routine isOutside =
        Routine.of(parameters, IrBuilder.as(site, Value.class, IrBuilder.not(site, isMember)));
    return IrBuilder.not(
        site, any(site, set, isOutside, known -> IrBuilder.not(site, plain.apply(known))));
  }

  /** Lowers the elements of a set that pass a test, or else the plain code. */
  Ir select(CodeSite site, Ir set, Routine test, Ir plain) {
    if (test.facts().has(CodeFacts.IMPURE)) {
      return plain;
    }
    Ir otherwise = IrBuilder.shared(site, plain);
    Ir selected =
        lowering.locals.with(
            site,
            IrBuilder.invoke(site, SELECT, set, IrBuilder.closure(test)),
            found ->
                IrBuilder.choice(
                    site, IrBuilder.invoke(site, Primitives.IS_ABSENT, found), otherwise, found));
    return IrBuilder.choice(site, IrBuilder.invoke(site, IS_OF_STATE, set), selected, otherwise);
  }

  /** Calls a body on an element. */
  static Ir on(CodeSite site, Routine body, Ir element) {
    return IrBuilder.call(site, body, List.of(element, element));
  }
}
