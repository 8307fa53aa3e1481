package fathom.tla.explain;

import fathom.model.Finding;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.model.encoding.PackedSteps;
import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.JsonText;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the states of a path into a {@link Trace}. */
public final class TraceBuilder {
  private final Spec spec;
  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final @Nullable TraceExplainer explainer;
  private final ErrorArguments errorArguments;

  /** Whether an alias may ask for the whole trace so far. */
  private final boolean keepsPath;

  /**
   * A state of a trace.
   *
   * @param action TLC's name for the action that led to it
   * @param salt what that step's random draws depend on, beside the seed and the state
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record TraceState(String action, Value[] state, long salt) {
    /** Makes a state of a search, in which random choices follow from the state alone. */
    public TraceState(String action, Value[] state) {
      this(action, state, 0);
    }
  }

  public TraceBuilder(Spec spec, ExplorationPlan plan) {
    this.spec = spec;
    this.plan = plan;
    cursor = StateCursor.muted(plan);
    cursor.context.environment().writeWhenMuted();
    keepsPath =
        spec.texts().containsKey("TLCExt.tla")
            && plan.parts(Part.Role.ALIAS).stream().anyMatch(alias -> !alias.isPure());
    explainer = attempt(() -> new TraceExplainer(spec, plan));
    errorArguments = new ErrorArguments(spec, plan.spec().runtime());
  }

  /** Returns null if the spec cannot be compiled with notes. */
  public @Nullable TraceExplainer explainer() {
    return explainer;
  }

  /** Describes a step whose move is known, whatever the alias. An initial state has no other. */
  public Trace.Step step(Value @Nullable [] from, TraceState to, Trace.Move move) {
    Map<String, Value> variables = named(to.state());
    List<Trace.Change> changes =
        StateDiff.between(from == null ? Map.of() : named(from), asDeclared(variables));
    return new Trace.Step(to.action(), texts(variables), List.of(), move, changes);
  }

  /** Adds the arguments of its calls to an error that was met at the end of a path. */
  public Problem withArguments(
      Problem problem,
      Finding finding,
      Value @Nullable [] before,
      Value @Nullable [] last,
      int depth) {
    return errorArguments.ofState(problem, finding, plan.layout(), before, last, depth);
  }

  /** A trace that cannot be explained is still a trace, and its verdict may have taken days. */
  private static <T> @Nullable T attempt(Supplier<@Nullable T> explanation) {
    try {
      return explanation.get();
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      return null;
    }
  }

  /** Returns the states to which a call such as {@code Write(a)} leads. */
  public List<List<Value>> targets(Value[] from, int depth, String call) {
    return explainer == null ? List.of() : explainer.targets(from, depth, call);
  }

  /** Hands over the steps from a state, or none if the spec cannot be explained. */
  public void forEachMove(Value[] from, int depth, MoveListener listener) {
    if (explainer != null) {
      explainer.forEachMove(from, depth, listener);
    }
  }

  /** Returns what is shown of a state by itself: its variables, or the fields of the alias. */
  public Map<String, Value> shown(Value[] state, int depth) {
    var alone = new TraceState("", state);
    return shown(alone, alone, depth);
  }

  private Trace.@Nullable Move move(@Nullable TraceState from, TraceState to, int index) {
    TraceExplainer known = explainer;
    if (known == null) {
      return null;
    }
    known.vary(to.salt());
    return from == null
        ? known.start()
        : attempt(() -> known.move(from.state(), index, to.action(), to.state()));
  }

  /** Builds the trace of a path, and explains why it ends in the finding if there is one. */
  public Trace toTrace(
      List<TraceState> states, @Nullable Finding finding, @Nullable Problem problem) {
    TraceWriter writer = newWriter();
    states.forEach(writer::add);
    return writer.finish(finding, problem);
  }

  /** Says why a state, or the step to it, breaks a rule. */
  public List<Trace.Reason> reasons(Finding finding, ReachedState last) {
    TraceExplainer known = explainer;
    Value[] before = (last.parent == null ? last : last.parent).state;
    List<Trace.Reason> reasons =
        known == null
            ? null
            : attempt(() -> known.reasons(finding, before, last.state, last.depth, List.of()));
    return reasons == null ? List.of() : reasons;
  }

  public TraceWriter newWriter() {
    return new TraceWriter();
  }

  /**
   * Writes a trace while its path is rebuilt, and holds no more than three of its states at a time.
   */
  public final class TraceWriter {
    private final PackedSteps.Builder steps = new PackedSteps.Builder();
    private Map<String, Value> shownBefore = Map.of();
    private List<Trace.Change> changes = List.of();
    private @Nullable TraceState previous;

    /** It is written once the next is known, since an alias sees the step to that. */
    private @Nullable TraceState latest;

    private int length;
    private @Nullable ReachedState path;

    public void add(TraceState current) {
      if (latest != null) {
        addStep(latest, current);
      }
      previous = latest;
      latest = current;
      length++;
    }

    private void addStep(TraceState current, TraceState next) {
      Trace.Move move = move(previous, current, length - 1);
      Place place = move != null ? move.actionPlace() : plan.spec().labels().get(0).place();
      path = new ReachedState(keepsPath ? path : null, current.state(), current.action(), place);
      cursor.context.environment().follow(path);
      Map<String, Value> variables = named(current.state());
      Map<String, Value> shown = shown(current, next, length);
      boolean isAliased = !plan.parts(Part.Role.ALIAS).isEmpty();
      Map<String, Value> after = isAliased ? shown : asDeclared(variables);
      changes = StateDiff.between(shownBefore, after);
      shownBefore = after;
      steps.add(
          new Trace.Step(
              current.action(),
              texts(shown),
              isAliased ? texts(variables) : List.of(),
              move,
              changes));
    }

    public Trace finish(@Nullable Finding finding, @Nullable Problem error) {
      TraceState last = latest;
      if (last != null) {
        addStep(last, last);
      }
      Problem problem =
          error == null || finding == null
              ? error
              : withArguments(
                  error,
                  finding,
                  previous == null ? null : previous.state(),
                  last == null ? null : last.state(),
                  length);
      TraceExplainer known = explainer;
      if (known == null || finding == null || last == null) {
        return new Trace(steps.build(), problem);
      }
      Value[] before = (previous == null ? last : previous).state();
      List<Trace.Reason> reasons =
          attempt(() -> known.reasons(finding, before, last.state(), length, changes));
      return new Trace(
          steps.build(), problem, reasons == null ? List.of() : reasons, null, null, null);
    }
  }

  /** Returns a state's variables, in TLC's order. */
  public Map<String, Value> named(Value[] state) {
    Map<String, Value> variables = new LinkedHashMap<>();
    for (int i = 0; i < state.length; i++) {
      variables.put(spec.variables().get(i).name(), state[i]);
    }
    return variables;
  }

  private Map<String, Value> asDeclared(Map<String, Value> variables) {
    Map<String, Value> sorted = new LinkedHashMap<>();
    spec.variables().stream()
        .sorted(
            Comparator.comparing((Symbol symbol) -> symbol.place().file())
                .thenComparingInt(symbol -> symbol.place().line())
                .thenComparingInt(symbol -> symbol.place().column()))
        .forEach(symbol -> sorted.put(symbol.name(), variables.get(symbol.name())));
    return sorted;
  }

  private Map<String, Value> shown(TraceState current, TraceState next, int depth) {
    Map<String, Value> shown = new LinkedHashMap<>();
    for (Part alias : plan.parts(Part.Role.ALIAS)) {
      try {
        return aliased(alias, current, next, depth);
      } catch (EvalError | StackOverflowError e) {
        // As in TLC, an alias that fails leaves the state as it is, and never changes the verdict.
        String message = plan.errors().of(e, alias).message();
        shown.put("_ALIASEvalError", cursor.context.names().string(message));
      }
    }
    shown.putAll(named(current.state()));
    return shown;
  }

  /** An alias sees the step to the next state of the trace; the last state steps to itself. */
  private Map<String, Value> aliased(Part alias, TraceState current, TraceState next, int depth) {
    cursor.clearTable();
    cursor.loadStep(current.state(), next.state(), depth);
    FunctionValue record = Values.asFunction(cursor.context.evaluateOnStep(alias.code()));
    Map<String, Value> fields = new LinkedHashMap<>();
    for (int i = 0; i < record.values.length; i++) {
      // Hashing lists a lazy value here, where its error is caught.
      record.values[i].high();
      fields.put(Values.asString(record.key(i)), record.values[i]);
    }
    return fields;
  }

  private static List<Trace.Variable> texts(Map<String, Value> values) {
    List<Trace.Variable> texts = new ArrayList<>();
    values.forEach(
        (name, value) ->
            texts.add(new Trace.Variable(name, value.toString(), JsonText.itf(value))));
    return texts;
  }
}
