package fathom.tla.stdlib.external;

import fathom.model.Outcome;
import fathom.tla.external.Externals;
import fathom.tla.external.ReachedState;
import fathom.tla.external.SearchCounters;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code TLCGet} and {@code TLCSet}, with the answers of a TLC that has one worker. */
public final class RegisterOperators {
  /** The property by which TLC is asked for its depth-first queue, and its value then. */
  public static final String QUEUE_PROPERTY = "-Dtlc2.tool.queue.IStateQueue";

  public static final String DEPTH_FIRST_QUEUE = "StateDeque";

  /** The keys whose values depend on the order of the search. */
  public static final Set<String> ORDERED_KEYS =
      Set.of("queue", "distinct", "generated", "diameter", "duration", "stats", "action");

  /** The register in which the predicates under {@code _POSSIBLE} are counted. */
  private static final String POSSIBLE = "s:_possible";

  private RegisterOperators() {}

  static boolean isRegister(Value key) {
    return key instanceof IntValue index
        ? index.number >= 0
        : key instanceof StringValue name && name.text.startsWith("s:");
  }

  public static Value get(EvalContext context, Value key) {
    Value value =
        key instanceof StringValue name && !isRegister(key)
            ? named(context, name)
            : context.environment().register(key);
    if (value == null) {
      throw new EvalError("TLCGet(" + ValuePrinter.brief(key) + ") has no value");
    }
    return value;
  }

  public static boolean set(EvalContext context, Value key, Value value) {
    EvalEnvironment environment = context.environment();
    String name = key instanceof StringValue string ? string.text : "";
    if (name.equals("exit")) {
      if (value == BoolValue.TRUE && !environment.isMuted()) {
        environment.externals().exits = true;
      }
    } else if (name.equals("pause")) {
      if (value == BoolValue.TRUE) {
        throw EvalError.unsupported("TLCSet(\"pause\", TRUE), which waits for a key,");
      }
    } else if (name.startsWith("-D")) {
      environment.setRegister(key, context.names().string(value.toString()));
    } else if (isRegister(key)) {
      environment.setRegister(key, listed(value));
    } else {
      throw EvalError.expected("the number or name of a register", key);
    }
    return true;
  }

  /** A lazy value would read whichever state is current when it is used. */
  static Value listed(Value value) {
    if (value.isPlainData()) {
      return value;
    }
    Value explicit = value.explicit();
    // Hashing lists whatever is lazy inside.
    explicit.high();
    return explicit;
  }

  /** Counts a state or a step in which a predicate under {@code _POSSIBLE} was tested. */
  public static boolean countPossible(EvalContext context, Value name, boolean holds) {
    Map<Value, Value> counts = possibleCounts(context);
    int before = counts.get(name) instanceof IntValue count ? count.number : 0;
    counts.put(name, IntValue.of(before + (holds && before < Integer.MAX_VALUE ? 1 : 0)));
    return set(context, context.names().string(POSSIBLE), FunctionValue.of(counts));
  }

  public static boolean wasPossible(EvalContext context, Value name) {
    if (possibleCounts(context).get(name) instanceof IntValue count && count.number > 0) {
      return true;
    }
    throw new EvalError(Outcome.POSTCONDITION, "the _POSSIBLE predicate " + name + " never holds");
  }

  private static Map<Value, Value> possibleCounts(EvalContext context) {
    Map<Value, Value> counts = new HashMap<>();
    if (context.environment().register(context.names().string(POSSIBLE))
        instanceof FunctionValue known) {
      for (int i = 0; i < known.values.length; i++) {
        counts.put(known.key(i), known.values[i]);
      }
    }
    return counts;
  }

  private static @Nullable Value named(EvalContext context, StringValue key) {
    EvalEnvironment environment = context.environment();
    Externals externals = environment.externals();
    Names names = context.names();
    return switch (key.text) {
      case "level" -> IntValue.of(context.level());
      case "queue", "distinct", "generated", "diameter" -> count(counter(environment, key.text));
      case "duration" -> count(externals.seconds());
      case "stats" -> statistics(environment, names);
      case "config" -> config(environment, names);
      case "revision" -> revision(names);
      case "spec" -> externals.spec.get();
      case "action" -> {
        ReachedState path = path(context, "TLCGet(\"action\")");
        yield ReachedState.describe(names, path.action, path.place);
      }
      case "all", "all:named" -> registers(externals, key.text.equals("all"));
      default -> key.text.startsWith("-D") ? property(environment, names, key) : null;
    };
  }

  static ReachedState path(EvalContext context, String operator) {
    ReachedState path = context.environment().path();
    if (path == null || context.isPrimed()) {
      throw EvalError.unsupported(operator + " under a prime or outside a state");
    }
    return path;
  }

  private static long counter(EvalEnvironment environment, String name) {
    Externals externals = environment.externals();
    if (externals.isSimulation() && name.equals("diameter")) {
      // To TLC's simulator, this is the number of behaviours.
      return externals.behaviour.get();
    } else if (externals.isSimulation() && !(name.equals("generated") && isCounted(environment))) {
      throw EvalError.unsupported("TLCGet(\"" + name + "\") in a simulation");
    } else if (!isCounted(environment)) {
      throw EvalError.unsupported("TLCGet(\"" + name + "\") in a state of a parallel search");
    }
    SearchCounters counters = externals.counters;
    return switch (name) {
      case "queue" -> counters.queue;
      case "distinct" -> counters.distinct;
      case "generated" -> counters.generated;
      default -> counters.diameter;
    };
  }

  /** Threads that work side by side count only for themselves, until they have all ended. */
  private static boolean isCounted(EvalEnvironment environment) {
    return environment.depth() == 0 || environment.externals().traits.serialCause() != null;
  }

  private static Value statistics(EvalEnvironment environment, Names names) {
    Externals externals = environment.externals();
    Map<String, Value> fields = new HashMap<>();
    fields.put("duration", count(externals.seconds()));
    fields.put("worker", IntValue.of(0));
    if (externals.isSimulation()) {
      fields.put("traces", count(externals.behaviour.get()));
      fields.put("generated", count(counter(environment, "generated")));
      return names.record(fields);
    }
    for (String name : new String[] {"queue", "distinct", "generated", "diameter"}) {
      fields.put(name, count(counter(environment, name)));
    }
    if (externals.counters.initial >= 0) {
      fields.put("initial", count(externals.counters.initial));
    }
    return names.record(fields);
  }

  private static Value config(EvalEnvironment environment, Names names) {
    Externals externals = environment.externals();
    Map<String, Value> fields = new HashMap<>();
    String simulation = externals.traits.samplesLargeSets() ? "generate" : "simulate";
    fields.put("mode", names.string(externals.isSimulation() ? simulation : "bfs"));
    fields.put("deadlock", BoolValue.of(externals.traits.checksDeadlock()));
    fields.put("worker", IntValue.of(1));
    fields.put("seed", names.string(Long.toString(environment.seed())));
    fields.put("install", names.string(""));
    if (!externals.isSimulation()) {
      fields.put("fingerprint", names.string("0"));
    } else {
      Long behaviours = externals.behaviours;
      fields.put("depth", IntValue.of(externals.simulationDepth));
      fields.put(
          "traces", count(behaviours == null ? -1 : Math.min(behaviours, Integer.MAX_VALUE)));
      fields.put("aril", names.string("0"));
      fields.put("sched", names.string("random"));
    }
    return names.record(fields);
  }

  /** Specs test this to learn what TLC can do, so it dates the TLC that Fathom follows. */
  private static Value revision(Names names) {
    return names.record(
        Map.of(
            "count", IntValue.of(0),
            "timestamp", IntValue.of(1777481289),
            "date", names.string("2026-04-29T16:48:09.0Z"),
            "tag", names.string("development"),
            "calver", names.string("2026.04.29.164809")));
  }

  /** Each register has a value for each worker. */
  private static Value registers(Externals externals, boolean areNumbered) {
    Map<Value, Value> all = new HashMap<>();
    externals.registers.forEach(
        (key, value) -> {
          if (isRegister(key) && (key instanceof IntValue) == areNumbered) {
            all.put(key, FunctionValue.tuple(value));
          }
        });
    return FunctionValue.of(all);
  }

  /**
   * A spec sees none of the JVM's properties, but only a variable that was passed with the key as
   * its name. In TLC, a property that is not set gives its own key.
   */
  private static Value property(EvalEnvironment environment, Names names, StringValue key) {
    Value set = environment.register(key);
    if (set != null) {
      return set;
    }
    String passed = environment.externals().data.variable(key.text);
    if (passed != null) {
      return names.string(passed);
    }
    return switch (key.text) {
      case "-Dtlc2.tool.impl.Tool.cdot" -> names.string("true");
      case "-Dfile.separator" -> names.string("/");
      case QUEUE_PROPERTY ->
          environment.externals().traits.isDepthFirst() ? names.string(DEPTH_FIRST_QUEUE) : key;
      default -> key;
    };
  }

  private static Value count(long count) {
    if (count > Integer.MAX_VALUE) {
      throw new EvalError("the count " + count + " overflows a 32-bit integer");
    }
    return IntValue.of((int) count);
  }
}
