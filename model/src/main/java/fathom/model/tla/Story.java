package fathom.model.tla;

import fathom.model.Finding;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.model.compile.Part;
import fathom.model.syntax.Spec;
import fathom.model.syntax.Symbol;
import fathom.model.value.EvalError;
import fathom.model.value.FunctionValue;
import fathom.model.value.JsonText;
import fathom.model.value.Value;
import fathom.model.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the states of a path into a {@link Trace}. */
final class Story {
  private final Spec spec;
  private final Plan plan;
  private final Cursor cursor;
  private final @Nullable Narrator narrator;

  /** A state, and TLC's name for the action that led to it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Visit(String action, Value[] state, long luck) {
    /** Makes a visit of a search, in which random choices follow from the state alone. */
    Visit(String action, Value[] state) {
      this(action, state, 0);
    }
  }

  Story(Spec spec, Plan plan) {
    this.spec = spec;
    this.plan = plan;
    cursor = new Cursor(plan, 0);
    cursor.context.circumstances().mute(true);
    narrator = attempt(() -> new Narrator(spec, plan));
  }

  /** A trace that cannot be explained is still a trace, and its verdict may have taken days. */
  private static <T> @Nullable T attempt(Supplier<@Nullable T> explanation) {
    try {
      return explanation.get();
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      return null;
    }
  }

  /** Returns the states to which a call such as {@code Write(a)} leads. */
  List<List<Value>> targets(Value[] from, int depth, String call) {
    return narrator == null ? List.of() : narrator.targets(from, depth, call);
  }

  private Trace.@Nullable Move move(List<Visit> visits, int index) {
    Narrator known = narrator;
    if (known == null) {
      return null;
    }
    Visit to = visits.get(index);
    known.vary(to.luck());
    return index == 0
        ? known.start()
        : attempt(() -> known.move(visits.get(index - 1).state(), index, to.action(), to.state()));
  }

  /** Tells a path, and why it ends in the finding if there is one. */
  Trace tell(List<Visit> visits, @Nullable Finding finding, @Nullable Problem problem) {
    List<Trace.Step> steps = new ArrayList<>();
    Map<String, Value> before = Map.of();
    for (int i = 0; i < visits.size(); i++) {
      Visit visit = visits.get(i);
      Map<String, Value> variables = named(visit.state());
      Map<String, Value> shown = shown(visits, i);
      boolean isAliased = !plan.parts(Part.Role.ALIAS).isEmpty();
      Map<String, Value> after = isAliased ? shown : asDeclared(variables);
      steps.add(
          new Trace.Step(
              visit.action(),
              texts(shown),
              isAliased ? texts(variables) : List.of(),
              move(visits, i),
              Differences.between(before, after)));
      before = after;
    }
    Narrator known = narrator;
    if (known == null || finding == null || steps.isEmpty()) {
      return new Trace(steps, problem);
    }
    List<Value[]> states = visits.stream().map(Visit::state).toList();
    List<Trace.Change> last = steps.get(steps.size() - 1).changes();
    List<Trace.Reason> reasons = attempt(() -> known.reasons(finding, states, last));
    return new Trace(steps, problem, reasons == null ? List.of() : reasons, null);
  }

  /** Returns a state's variables, in TLC's order. */
  Map<String, Value> named(Value[] state) {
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

  private Map<String, Value> shown(List<Visit> visits, int index) {
    Map<String, Value> shown = new LinkedHashMap<>();
    for (Part alias : plan.parts(Part.Role.ALIAS)) {
      try {
        return aliased(alias, visits, index);
      } catch (EvalError | StackOverflowError e) {
        // As in TLC, an alias that fails leaves the state as it is, and never changes the verdict.
        String message = plan.problems().of(e, alias).message();
        shown.put("_ALIASEvalError", cursor.context.names().string(message));
      }
    }
    shown.putAll(named(visits.get(index).state()));
    return shown;
  }

  /** An alias sees the step to the next state of the trace; the last state steps to itself. */
  private Map<String, Value> aliased(Part alias, List<Visit> visits, int index) {
    Value[] next = visits.get(Math.min(index + 1, visits.size() - 1)).state();
    cursor.loadStep(visits.get(index).state(), next, index + 1);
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
