package fathom.tla.compile.lower;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Locals;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Composition;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Thunk;
import fathom.tla.value.Value;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts the {@link QueryCache} in front of the operators that cost much more than their key would.
 */
final class OperatorCaching {
  private static final Primitive RECALL = Primitives.operation("recall");

  /** Costs are in calls of the runtime. A loop is taken to run this many times. */
  private static final int ITERATIONS = 4;

  private static final int LOOKUP_COST = 40;
  private static final int KEY_PART_COST = 6;

  /** A loop whose body reads so many variables would make a key of all their slots together. */
  private static final int MANY_VARIABLES = 3;

  private final Locals locals;
  private final int variables;
  private final Map<Routine, Routine> wrapped = new HashMap<>();
  private final Map<Routine, Profile> profiles = new HashMap<>();

  OperatorCaching(Locals locals, int variables) {
    this.locals = locals;
    this.variables = variables;
  }

  /** Returns the routine to call in place of a finished one. */
  Routine wrap(CodeSite site, Routine routine) {
    return wrapped.computeIfAbsent(
        routine, it -> isWorthwhile(it, Use.OPERATOR) ? cached(site, it) : it);
  }

  /** Does the same for the body of a loop over a set that depends on the state. */
  Routine wrapBody(CodeSite site, Routine body) {
    return isWorthwhile(body, Use.LOOP_BODY) ? cached(site, body) : body;
  }

  /** Does the same for a guard of many actions, whose reads would multiply the keys of them all. */
  Ir wrapSharedGuard(CodeSite site, Ir guard) {
    Routine routine = Routine.of(List.of(), guard);
    return isWorthwhile(routine, Use.SHARED_GUARD)
        ? IrBuilder.call(site, cached(site, routine), List.of())
        : guard;
  }

  private enum Use {
    OPERATOR,
    LOOP_BODY,
    SHARED_GUARD
  }

  private boolean isWorthwhile(Routine routine, Use use) {
    CodeFacts facts = routine.facts();
    if (facts.has(CodeFacts.IMPURE)
        || !facts.has(CodeFacts.STATEFUL)
        || !routine.captured().isEmpty()) {
      return false;
    }
    Profile profile = profile(routine);
    int parts = profile.reads.cardinality() + profile.primed.cardinality();
    return profile.isCacheable
        && Math.max(profile.reads.length(), profile.primed.length()) <= variables
        && (use == Use.SHARED_GUARD
            || (use == Use.LOOP_BODY && parts >= MANY_VARIABLES)
            || profile.cost
                > LOOKUP_COST + (long) KEY_PART_COST * (parts + routine.parameters().size()));
  }

  private Routine cached(CodeSite site, Routine routine) {
    Profile profile = profile(routine);
    List<Var> parameters = new ArrayList<>();
    List<Ir> arguments = new ArrayList<>();

    for (int i = 0; i < routine.parameters().size(); i++) {
      Class<?> type = routine.parameterType(i);
      parameters.add(type == Object.class ? locals.lazy() : locals.strict(type));
      arguments.add(IrBuilder.local(parameters.get(i)));
    }
    BitSet all = (BitSet) profile.reads.clone();
    all.or(profile.primed);
    Ir compute = IrBuilder.call(site, routine, arguments);
    Ir recalled =
        IrBuilder.invoke(
            site,
            RECALL,
            ActionCalls.asClosure(site, compute),
            IrBuilder.literal(profile.primed.stream().toArray()),
            IrBuilder.literal(all.stream().toArray()));
    Ir body =
        locals.with(
            site,
            recalled,
            value ->
                IrBuilder.choice(
                    site, IrBuilder.invoke(site, Primitives.IS_ABSENT, value), compute, value));
    return Routine.of(
        parameters,
        IrBuilder.as(site, routine.type().isPrimitive() ? routine.type() : Value.class, body));
  }

  /** Profiles a routine with all that it can reach, each routine once. */
  private Profile profile(Routine routine) {
    Profile profile = profiles.get(routine);
    if (profile == null) {
      profile = new Profile();
      profile.cost = profile.costOf(routine);
      if (profile.hasPrime) {
        profile.primed.or(profile.reads);
      }
      profiles.put(routine, profile);
    }
    return profile;
  }

  /** What some code reads, and about what it costs. */
  private static final class Profile {
    private static final long MAX_COST = 1 << 20;

    final BitSet reads = new BitSet();
    final BitSet primed = new BitSet();
    boolean hasPrime;
    long cost;

    /** False once it uses the context in a way that the key would not cover. */
    boolean isCacheable = true;

    private final Map<Routine, Long> costs = new HashMap<>();

    long costOf(Routine routine) {
      Long known = costs.putIfAbsent(routine, MAX_COST);
      if (known != null) {
        return known;
      }
      isCacheable &= routine.isDefined();
      long total = isCacheable ? Math.min(MAX_COST, costOf(routine.body())) : 0;
      costs.put(routine, total);
      return total;
    }

    private long costOf(Ir code) {
      if (code instanceof Ir.Invoke invoke) {
        note(invoke);
        return 1 + costOf(invoke.arguments());
      } else if (code instanceof Ir.If choice) {
        return costOf(choice.test()) + Math.max(costOf(choice.then()), costOf(choice.otherwise()));
      } else if (code instanceof Ir.Let let) {
        return costOf(let.value()) + costOf(let.body());
      } else if (code instanceof Ir.Call call) {
        return costOf(call.arguments()) + costOf(call.routine());
      } else if (code instanceof Ir.Exists loop) {
        return Math.min(MAX_COST, costOf(loop.set()) + ITERATIONS * (1 + costOf(loop.body())));
      } else if (code instanceof Ir.Attempt attempt) {
        return Math.min(costOf(attempt.body()), costOf(attempt.fallback()));
      } else if (code instanceof Ir.Capture capture) {
        return (capture.type() == Thunk.class ? 1 : ITERATIONS) * costOf(capture.routine());
      }
      return code instanceof Ir.Array array ? costOf(array.items()) : 0;
    }

    private long costOf(List<Ir> parts) {
      long total = 0;
      for (Ir part : parts) {
        total += costOf(part);
      }
      return total;
    }

    private void note(Ir.Invoke invoke) {
      Method method = invoke.primitive().method();
      isCacheable &= method.getDeclaringClass() != Composition.class;
      if (method.getDeclaringClass() != EvalContext.class) {
        return;
      }
      switch (method.getName()) {
        case "variable", "part" -> reads.set(variable(invoke));
        case "next", "nextPart" -> primed.set(variable(invoke));
        case "isUnchanged" -> {
          reads.set(variable(invoke));
          primed.set(variable(invoke));
        }
        case "enterPrime", "leavePrime" -> hasPrime = true;
        default -> isCacheable = false;
      }
    }

    private static int variable(Ir.Invoke invoke) {
      return (Integer) ((Ir.Literal) invoke.arguments().get(0)).value();
    }
  }
}
