package fathom.tla.explain;

import fathom.model.LogResult;
import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.runtime.ConjunctProbes;
import fathom.tla.runtime.ConjunctProbes.Failure;
import fathom.tla.runtime.ConjunctProbes.Use;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** Says, for each action that has no step from a state, which conjunct is false. */
public final class DisabledActions {
  private static final int MAX_CALLS = 40;
  private static final int MAX_STOPS = 6;

  /** Within one guard, the explanation that ends lower in the text has got further. */
  private static final Comparator<Failure> FURTHEST_FIRST =
      ConjunctProbes.BY_PROGRESS.thenComparingInt(DisabledActions::lastLine).reversed();

  /** A part with more steps than this is not searched to its end, and so explains nothing. */
  private static final int MAX_STEPS = 10_000;

  private final ExplorationPlan plain;
  private final List<Part> parts;
  private final StateCursor cursor;
  private final NoteReasons reasons;
  private int steps;

  /**
   * An action that is disabled, for some of its arguments or for all.
   *
   * @param calls empty if the action is not reached, though no conjunct before it is false
   * @param omitted how many more calls are disabled
   */
  public record Action(String name, Place place, List<DisabledCall> calls, int omitted) {}

  /** A use of an action that has no step. Of its stops, the one that got furthest comes first. */
  public record DisabledCall(String call, List<Stop> stops) {}

  /** A conjunct that never holds, and what had been chosen when it was tried. */
  public record Stop(List<Trace.Term> choices, LogResult.Candidate conjunct) {}

  public DisabledActions(Spec spec, ExplorationPlan plain) {
    this.plain = plain;
    CompiledSpec probing = Compiler.probingActions(spec, plain.spec().runtime());
    parts = probing.parts(Part.Role.ACTION);
    cursor =
        StateCursor.muted(
            new ExplorationPlan(
                probing, plain.layout(), Symmetry.NONE, plain.errors(), false, false, false, null));
    reasons = new NoteReasons(plain.errors());
  }

  /**
   * Explains a state.
   *
   * @param enabled the moves that it has
   * @param unknown the names of the actions that may have other moves too
   * @param mayRun is asked before each part of the next-state relation
   */
  public List<Action> in(
      Value[] state,
      int depth,
      List<Trace.Move> enabled,
      Set<String> unknown,
      Predicate<Part> mayRun) {
    cursor.clearTable();
    cursor.load(state, depth);
    List<Failure> failures = new ArrayList<>();
    parts.stream().filter(mayRun).forEach(part -> failures.addAll(failuresOf(part)));
    failures.sort(FURTHEST_FIRST);
    List<Action> actions = new ArrayList<>();
    List<ActionLabel> labels = plain.spec().labels();
    for (ActionLabel label : labels.subList(1, labels.size())) {
      if (label.isWrapper() || unknown.contains(label.name())) {
        continue;
      }
      Map<String, List<Failure>> calls = callsOf(label.name(), failures);
      enabled.forEach(move -> calls.remove(move.call()));
      boolean hasStep = enabled.stream().anyMatch(move -> move.name().equals(label.name()));
      if (!hasStep && calls.isEmpty()) {
        calls.putAll(blockersOf(label.name(), failures));
      }
      if (!hasStep || !calls.isEmpty()) {
        List<DisabledCall> shown =
            calls.entrySet().stream()
                .limit(MAX_CALLS)
                .map(call -> new DisabledCall(call.getKey(), stops(call.getValue())))
                .toList();
        actions.add(new Action(label.name(), label.place(), shown, calls.size() - shown.size()));
      }
    }
    return actions;
  }

  private List<Failure> failuresOf(Part part) {
    steps = 0;
    boolean isWhole = true;
    try {
      cursor.context.takeSteps(part.code(), this::countStep);
    } catch (EvalError | StackOverflowError | CancellationException e) {
      isWhole = false;
    }
    List<Failure> failures = ConjunctProbes.of(cursor.context).take();
    return isWhole ? failures : List.of();
  }

  private void countStep() {
    if (++steps > MAX_STEPS) {
      throw new CancellationException();
    }
  }

  /** Returns the failures inside an action, by its call. */
  private static Map<String, List<Failure>> callsOf(String name, List<Failure> failures) {
    Map<String, List<Failure>> calls = new LinkedHashMap<>();
    for (Failure failure : failures) {
      Use use = failure.use();
      if (use != null && use.branch().name().equals(name)) {
        String call =
            use.arguments().isEmpty()
                ? name
                : name + "(" + String.join(", ", use.arguments()) + ")";
        calls.computeIfAbsent(call, unused -> new ArrayList<>()).add(failure);
      }
    }
    return calls;
  }

  /** Returns the failures on the way to an action that was never entered, under its bare name. */
  private static Map<String, List<Failure>> blockersOf(String name, List<Failure> failures) {
    List<Failure> blockers =
        failures.stream()
            .filter(it -> it.use() != null && it.use().branch().leadsTo().contains(name))
            .toList();
    return blockers.isEmpty() ? Map.of() : Map.of(name, blockers);
  }

  private static int lastLine(Failure failure) {
    return failure.notes().stream()
        .map(note -> note.topic().place())
        .filter(Objects::nonNull)
        .reduce((first, second) -> second)
        .map(Place::line)
        .orElse(0);
  }

  private List<Stop> stops(List<Failure> failures) {
    return failures.stream()
        .map(it -> new Stop(it.choices(), MismatchExplainer.candidate(it, reasons, plain.errors())))
        .distinct()
        .limit(MAX_STOPS)
        .toList();
  }
}
