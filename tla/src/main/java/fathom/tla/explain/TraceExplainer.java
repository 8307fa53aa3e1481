package fathom.tla.explain;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.runtime.ExplanationNotes;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Explains states that a replay has confirmed, by running the spec as compiled with notes. It has
 * no say in the verdict: what it cannot evaluate, it leaves out.
 */
public final class TraceExplainer {
  private final ExplorationPlan plan;
  private final CompiledSpec compiled;
  private final StateCursor cursor;
  private final ExplanationNotes notes;
  private final NoteReasons words;

  TraceExplainer(Spec spec, ExplorationPlan plain) {
    words = new NoteReasons(plain.errors());
    compiled = Compiler.explaining(spec, plain.spec().runtime());
    plan =
        new ExplorationPlan(
            compiled, plain.layout(), Symmetry.NONE, plain.errors(), false, false, false, null);
    cursor = StateCursor.muted(plan);
    notes = ExplanationNotes.of(cursor.context);
  }

  /** Takes the salt of the step that is explained next. */
  void vary(long salt) {
    cursor.context.environment().setStepSeed(salt);
  }

  /** Returns what stands for a move in the first state. */
  public Trace.Move start() {
    ActionLabel label = compiled.labels().get(0);
    Place place = label.place();
    return new Trace.Move(label.name(), List.of(), place, words.comment(place), place, List.of());
  }

  /** Returns the first move from one state to another that TLC knows under the given name. */
  Trace.@Nullable Move move(Value[] from, int depth, String action, Value[] to) {
    List<Trace.Move> found = new ArrayList<>();
    forEachStep(
        from,
        depth,
        (part, next) -> {
          if (found.isEmpty() && part.name().equals(action) && Arrays.equals(next, to)) {
            found.add(currentMove(part));
          }
        });
    return found.isEmpty() ? null : found.get(0);
  }

  /** Hands over each step from a state: TLC's name for it, its move and its successor. */
  void forEachMove(Value[] from, int depth, MoveListener listener) {
    forEachStep(from, depth, (part, next) -> listener.move(part.name(), currentMove(part), next));
  }

  /** Returns the parts of the next-state relation, as they were compiled for this explainer. */
  public List<Part> actions() {
    return plan.parts(Part.Role.ACTION);
  }

  /** Hands over the steps of one of those. An error in it is thrown, and so is the listener's. */
  public void forEachMove(Part action, Value[] from, int depth, MoveListener listener) {
    cursor.clearTable();
    cursor.load(from, depth);
    try {
      cursor.context.takeSteps(
          action.code(),
          () -> listener.move(action.name(), currentMove(action), cursor.context.nextState()));
    } finally {
      notes.dropFlags();
    }
  }

  /** Returns the states to which a call such as {@code Write(a)} leads. */
  List<List<Value>> targets(Value[] from, int depth, String call) {
    List<List<Value>> found = new ArrayList<>();
    forEachStep(
        from,
        depth,
        (part, next) -> {
          if (currentMove(part).call().equals(call)) {
            found.add(List.of(next));
          }
        });
    return found;
  }

  private void forEachStep(Value[] from, int depth, BiConsumer<Part, Value[]> listener) {
    cursor.clearTable();
    cursor.load(from, depth);
    for (Part part : plan.parts(Part.Role.ACTION)) {
      try {
        cursor.context.takeSteps(
            part.code(), () -> listener.accept(part, cursor.context.nextState()));
      } catch (EvalError | StackOverflowError e) {
        notes.dropFlags();
      }
    }
  }

  private Trace.Move currentMove(Part part) {
    ActionLabel label = compiled.labels().get(cursor.context.action());
    List<String> arguments = notes.arguments();
    return new Trace.Move(
        label.name(),
        arguments,
        label.place(),
        words.comment(label.place()),
        part.place(),
        notes.choices(label.name(), arguments));
  }

  /**
   * Says why the last state of a trace, or the step to it, breaks a rule.
   *
   * @param before the state before the last; at depth 1, the last itself
   * @param changes those of the last step
   */
  public List<Trace.Reason> reasons(
      Finding finding, Value[] before, Value[] last, int depth, List<Trace.Change> changes) {
    if (finding.outcome() != Outcome.INVARIANT && finding.outcome() != Outcome.PROPERTY) {
      return List.of();
    }
    Part.Role role = Part.Role.INVARIANT;
    cursor.load(last, depth);
    if (finding.outcome() == Outcome.PROPERTY) {
      role = depth == 1 ? Part.Role.INITIAL_PROPERTY : Part.Role.STEP_PROPERTY;
      cursor.loadStep(before, last, Math.max(1, depth - 1));
    }
    List<Trace.Reason> reasons = new ArrayList<>();
    for (Part part : plan.parts(role)) {
      if (reasons.isEmpty() && part.name().equals(finding.name())) {
        try {
          cursor.holds(part);
        } catch (EvalError | StackOverflowError e) {
          // The notes up to the error are still true.
        }
        addNotes(0, reasons);
        // A rule from the command line is its own name.
        if (reasons.size() > 1 && reasons.get(0).formula().equals(reasons.get(1).formula())) {
          reasons.remove(0);
          reasons.replaceAll(TraceExplainer::outdented);
        }
      }
    }
    if (depth > 1) {
      addFlags(before, depth - 1, last, changes, reasons);
    }
    return reasons;
  }

  /** Adds the formulas from which the last step set the variables that the rule reads. */
  private void addFlags(
      Value[] from, int depth, Value[] to, List<Trace.Change> changes, List<Trace.Reason> reasons) {
    List<Trace.Change> open = new ArrayList<>(changes);
    open.removeIf(change -> !isRead(change.path(), reasons));
    if (open.isEmpty()) {
      return;
    }
    forEachStep(
        from,
        depth,
        (part, next) -> {
          for (ExplanationNotes.Flag flag :
              Arrays.equals(next, to) ? notes.flags() : List.<ExplanationNotes.Flag>of()) {
            if (open.removeIf(change -> change.path().equals(flag.path()))) {
              boolean truth = changes.stream().anyMatch(change -> isTurnedOn(change, flag));
              List<Trace.Reason> why = new ArrayList<>();
              notes.text(flag.explanation());
              addNotes(1, why);
              if (!why.isEmpty()) {
                String formula = flag.path() + "'";
                reasons.add(new Trace.Reason(0, formula, truth, List.of(), why.get(0).place(), ""));
                reasons.addAll(why);
              }
            }
          }
        });
  }

  private static Trace.Reason outdented(Trace.Reason it) {
    return new Trace.Reason(
        it.depth() - 1, it.formula(), it.truth(), it.values(), it.place(), it.comment());
  }

  private static boolean isTurnedOn(Trace.Change change, ExplanationNotes.Flag flag) {
    return change.path().equals(flag.path()) && change.after().equals("TRUE");
  }

  private static boolean isRead(String path, List<Trace.Reason> reasons) {
    String variable = path.split("\\W", 2)[0];
    Pattern name = Pattern.compile("\\b" + variable + "\\b");
    return reasons.stream().anyMatch(reason -> name.matcher(reason.formula()).find());
  }

  private void addNotes(int indent, List<Trace.Reason> reasons) {
    reasons.addAll(words.of(notes.take(), indent));
  }
}
