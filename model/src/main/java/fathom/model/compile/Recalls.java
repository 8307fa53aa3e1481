package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Locals;
import fathom.model.ir.Primitive;
import fathom.model.ir.Routine;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.runtime.Context;
import fathom.model.runtime.Recall;
import fathom.model.runtime.Thunk;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts a {@link Recall} in front of the operators that cost much more than their key would. */
final class Recalls {
  private static final Primitive LOOK_UP = Primitive.of(Recall.class, "lookUp", Facts.STATEFUL);
  private static final Primitive RESULT = Primitive.of(Recall.Entry.class, "result");
  private static final Primitive FILL = Primitive.of(Recall.Entry.class, "fill");
  private static final Primitive IS_ABSENT = Primitives.operation("isAbsent");

  /** Costs are in calls of the runtime. A loop is taken to run this many times. */
  private static final int TURNS = 4;

  private static final int LOOKUP_COST = 30;
  private static final int KEY_PART_COST = 6;

  private final Locals locals;
  private final int variables;
  private final Map<Routine, Routine> wrapped = new HashMap<>();
  private final Map<Routine, Survey> surveys = new HashMap<>();

  Recalls(Locals locals, int variables) {
    this.locals = locals;
    this.variables = variables;
  }

  /** Returns the routine to call in place of a finished one. */
  Routine wrap(Site site, Routine routine) {
    Routine known = wrapped.get(routine);
    if (known == null) {
      known = isWorthwhile(routine) ? recalling(site, routine) : routine;
      wrapped.put(routine, known);
    }
    return known;
  }

  private boolean isWorthwhile(Routine routine) {
    Facts facts = routine.facts();
    if (facts.has(Facts.IMPURE) || !facts.has(Facts.STATEFUL) || !routine.captured().isEmpty()) {
      return false;
    }
    Survey survey = survey(routine);
    int parts = survey.reads.cardinality() + survey.primed.cardinality();
    return survey.isUnderstood
        && Math.max(survey.reads.length(), survey.primed.length()) <= variables
        && survey.cost > LOOKUP_COST + (long) KEY_PART_COST * (parts + routine.parameters().size());
  }

  private Routine recalling(Site site, Routine routine) {
    Survey survey = survey(routine);
    List<Var> parameters = new ArrayList<>();
    List<Ir> arguments = new ArrayList<>();
    List<Ir> key = new ArrayList<>();
    for (int i = 0; i < routine.parameters().size(); i++) {
      Class<?> type = routine.parameterType(i);
      parameters.add(type == Object.class ? locals.lazy() : locals.strict(type));
      arguments.add(Build.local(parameters.get(i)));
      key.add(type == Object.class ? Build.delayed(site, arguments.get(i)) : arguments.get(i));
    }
    Ir operator =
        Build.literal(
            new Recall.Operator(
                wrapped.size(), survey.reads.stream().toArray(), survey.primed.stream().toArray()));
    Ir compute = Build.call(site, routine, arguments);
    Ir body =
        locals.with(
            site,
            Build.invoke(site, LOOK_UP, operator, Build.array(site, Object[].class, key)),
            entry ->
                Build.choice(
                    site,
                    Build.invoke(site, IS_ABSENT, Build.invoke(site, RESULT, entry)),
                    Build.invoke(site, FILL, entry, compute),
                    Build.invoke(site, RESULT, entry)));
    return Routine.of(parameters, Build.as(site, routine.type(), body));
  }

  /** Surveys a routine with all that it can reach, each routine once. */
  private Survey survey(Routine routine) {
    Survey survey = surveys.get(routine);
    if (survey == null) {
      survey = new Survey();
      survey.cost = survey.costOf(routine);
      if (survey.hasPrime) {
        survey.primed.or(survey.reads);
      }
      surveys.put(routine, survey);
    }
    return survey;
  }

  /** What some code reads, and about what it costs. */
  private static final class Survey {
    private static final long MAX_COST = 1 << 20;

    final BitSet reads = new BitSet();
    final BitSet primed = new BitSet();
    boolean hasPrime;
    long cost;

    /** False once it uses the context in a way that the key would not cover. */
    boolean isUnderstood = true;

    private final Map<Routine, Long> costs = new HashMap<>();

    long costOf(Routine routine) {
      Long known = costs.putIfAbsent(routine, MAX_COST);
      if (known != null) {
        return known;
      }
      isUnderstood &= routine.isDefined();
      long total = isUnderstood ? Math.min(MAX_COST, costOf(routine.body())) : 0;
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
        return Math.min(MAX_COST, costOf(loop.set()) + TURNS * (1 + costOf(loop.body())));
      } else if (code instanceof Ir.Attempt attempt) {
        return Math.min(costOf(attempt.body()), costOf(attempt.fallback()));
      } else if (code instanceof Ir.Capture capture) {
        return (capture.type() == Thunk.class ? 1 : TURNS) * costOf(capture.routine());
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
      if (method.getDeclaringClass() != Context.class) {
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
        default -> isUnderstood = false;
      }
    }

    private static int variable(Ir.Invoke invoke) {
      return (Integer) ((Ir.Literal) invoke.arguments().get(0)).value();
    }
  }
}
