package fathom.tla.runtime;

import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects why a formula is false, and which arguments and choices an action took. Only code that
 * was compiled to explain a trace calls the static methods. They return true unless documented
 * otherwise, so that they can be conjoined with that code.
 */
public final class ExplanationNotes {
  private static final int MAX_NOTES = 40;
  private static final int MAX_REPEATS = 3;
  private static final int MAX_CHOICES = 12;
  private static final int MAX_CHOICE_CHARS = 4000;

  /** Belongs to {@link ConjunctProbes}. It is untyped because those write notes. */
  @Nullable Object probes;

  /** Belongs to {@link FailedCalls}, in the same way. */
  @Nullable Object failedCalls;

  private final EvalContext context;
  private final List<Choice> choices = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();
  private final Map<Topic, Integer> repeats = new HashMap<>();
  private final List<Flag> flags = new ArrayList<>();
  private Closure[] arguments = new Closure[0];

  /**
   * A subformula that gets a note when it is evaluated.
   *
   * @param place a formula; null for the names of a quantifier
   * @param definition the definition that the formula uses, if it is such a use
   * @param subjects the expressions whose values are noted
   */
  public record Topic(
      int depth,
      @Nullable Place place,
      boolean truth,
      @Nullable Place definition,
      List<Place> subjects) {}

  /** A topic, and the value of each subject: empty if it has none. */
  public record Note(Topic topic, List<String> values) {}

  /** A variable or field that the current step sets to a formula, and the code to explain that. */
  public record Flag(String path, Closure explanation) {}

  /** An element that an {@code \E} in a definition has taken for a name. */
  public record Choice(String definition, String name, Value value) {}

  private ExplanationNotes(EvalContext context) {
    this.context = context;
  }

  /** Returns the notes of a context, which are made on first use. */
  public static ExplanationNotes of(EvalContext context) {
    if (context.notes == null) {
      context.notes = new ExplanationNotes(context);
    }
    return (ExplanationNotes) context.notes;
  }

  /** Returns the notes since the last call. */
  public List<Note> take() {
    List<Note> taken = List.copyOf(notes);
    notes.clear();
    repeats.clear();
    return taken;
  }

  /** Returns the arguments of the action that the current step took. */
  public List<String> arguments() {
    return arguments(arguments);
  }

  /** Returns what the current step has chosen so far, without what an action's call shows. */
  public List<Trace.Term> choices(String action, List<String> passed) {
    List<Trace.Term> terms = new ArrayList<>();
    for (Choice choice : choices) {
      var term =
          new Trace.Term(choice.name(), ValuePrinter.brief(choice.value(), MAX_CHOICE_CHARS));
      boolean isShown =
          !choice.definition().equals(action)
              && term.value().length() <= Trace.Move.SHORT_CHARS
              && passed.contains(term.value());
      if (!isShown && !terms.contains(term) && terms.size() < MAX_CHOICES) {
        terms.add(term);
      }
    }
    return List.copyOf(terms);
  }

  public List<Flag> flags() {
    return List.copyOf(flags);
  }

  /** Forgets the flags of an action that an error cut short. */
  public void dropFlags() {
    flags.clear();
  }

  /**
   * Runs code in the middle of other code, and returns its value's text, or nothing if it fails.
   */
  public String text(Closure code) {
    Frame frame = context.frame;
    try {
      return ValuePrinter.brief(code.run(context));
    } catch (EvalError | StackOverflowError e) {
      // An argument is lazy, so it need not have a value.
      context.frame = frame;
      return "";
    }
  }

  private List<String> texts(Closure[] codes) {
    return Arrays.stream(codes).map(this::text).toList();
  }

  /** Returns the text of each argument, or {@code _} for one that has no value. */
  List<String> arguments(Closure[] codes) {
    return texts(codes).stream().map(text -> text.isEmpty() ? "_" : text).toList();
  }

  /** Runs code under a choice, and passes on its result. */
  public static boolean choosing(
      EvalContext context, String definition, String name, Value value, Closure code) {
    List<Choice> stack = of(context).choices;
    stack.add(new Choice(definition, name, value));
    try {
      return Values.asBoolean(code.run(context));
    } finally {
      stack.remove(stack.size() - 1);
    }
  }

  public static boolean called(EvalContext context, Closure[] arguments) {
    of(context).arguments = arguments;
    return true;
  }

  /** Adds a note, or returns false if the limit on notes, in all or on this topic, is reached. */
  public static boolean note(EvalContext context, Topic topic, Closure[] subjects) {
    ExplanationNotes all = of(context);
    if (all.notes.size() >= MAX_NOTES || all.repeats.merge(topic, 1, Integer::sum) > MAX_REPEATS) {
      return false;
    }
    all.notes.add(new Note(topic, all.texts(subjects)));
    return true;
  }

  public static boolean pushFlag(EvalContext context, String path, Closure explanation) {
    return of(context).flags.add(new Flag(path, explanation));
  }

  /** Removes the latest flag, and passes on the result of the code that ran under it. */
  public static boolean popFlag(EvalContext context, boolean result) {
    List<Flag> stack = of(context).flags;
    stack.remove(stack.size() - 1);
    return result;
  }
}
