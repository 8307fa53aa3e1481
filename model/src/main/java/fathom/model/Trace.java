package fathom.model;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A replayed path from an initial state to a finding.
 *
 * @param problem the error or failed assertion that ends it, if one does
 * @param reasons why the broken rule is false, as an outline
 * @param loop for a lasso, the index of the state that follows the last one
 * @param closing for a lasso that does not end in stuttering, the step back to that state
 * @param missing why it has no steps, if they could not be rebuilt; the finding is valid all the
 *     same
 */
public record Trace(
    List<Step> steps,
    @Nullable Problem problem,
    List<Reason> reasons,
    @Nullable Integer loop,
    @Nullable Step closing,
    @Nullable String missing) {
  /** Makes a finite trace that explains nothing. */
  public Trace(List<Step> steps, @Nullable Problem problem) {
    this(steps, problem, List.of(), null, null, null);
  }

  /** Returns what stands for a trace that could not be rebuilt. */
  public static Trace absent(String reason, @Nullable Problem problem) {
    return new Trace(List.of(), problem, List.of(), null, null, reason);
  }

  /** Returns what stands for a trace that is too large for the heap. */
  public static Trace outOfMemory() {
    return absent("it does not fit in memory. Give the check more with --memory", null);
  }

  /** Returns the steps, and after them the one that closes the cycle. */
  public List<Step> stepsWithClosing() {
    return closing == null ? steps : Stream.concat(steps.stream(), Stream.of(closing)).toList();
  }

  /** Whether it is a lasso that stays in its last state for ever. */
  public boolean stutters() {
    return loop != null && loop == steps.size() - 1 && closing == null;
  }

  /**
   * A state, and how it was reached.
   *
   * @param action TLC's name for the action that led to it
   * @param state what is shown of it: its variables, or the fields of the config's {@code ALIAS}
   * @param unaliased the variables, if there is an alias
   * @param changes how it differs from the state before; for the first state, all of it
   */
  public record Step(
      String action,
      List<Variable> state,
      List<Variable> unaliased,
      @Nullable Move move,
      List<Change> changes) {
    /** Makes a step that tells no more than its action and its state. */
    public Step(String action, List<Variable> state) {
      this(action, state, List.of(), null, List.of());
    }

    /** Returns the name under which a reader knows the action. */
    public String name() {
      return move == null ? action : move.name();
    }

    /** Returns that name with its arguments. */
    public String call() {
      return move == null ? action : move.call();
    }

    /** Returns TLC's name for the action, with its arguments where they are known. */
    public String signature() {
      return move == null ? action : move.signature(action);
    }

    public List<Term> choices() {
      return move == null ? List.of() : move.choices();
    }

    /** Returns the spec's variables, whatever is shown. */
    public List<Variable> variables() {
      return unaliased.isEmpty() ? state : unaliased;
    }
  }

  /**
   * A variable's value in one state.
   *
   * @param text the value in TLA+ syntax
   * @param itf the value as JSON text, in the Informal Trace Format
   */
  public record Variable(String name, String text, String itf) {}

  /**
   * The innermost definition whose disjunct a step took.
   *
   * @param comment the comment above the definition, on one line
   * @param actionPlace the text that TLC takes for the action
   * @param choices the elements that the step took for the names of its {@code \E}s. One that is
   *     short, and only passed to the definition, is left out.
   */
  public record Move(
      String name,
      List<String> arguments,
      Place place,
      String comment,
      Place actionPlace,
      List<Term> choices) {
    /** A value of up to so many characters is short enough to repeat in place of its name. */
    public static final int SHORT_CHARS = 24;

    /** A stored result may lack {@code choices}. */
    public Move {
      choices = Objects.requireNonNullElse(choices, List.of());
    }

    public String call() {
      return arguments.isEmpty() ? name : name + "(" + String.join(", ", arguments) + ")";
    }

    /** Returns TLC's name for the action, with these arguments if they are that action's. */
    public String signature(String action) {
      return name.equals(action) && !arguments.isEmpty()
          ? action + "(" + String.join(",", arguments) + ")"
          : action;
    }
  }

  /**
   * A change at a path such as {@code log[a].term}. Either text is empty where there is no value.
   */
  public record Change(String path, Kind kind, String before, String after) {
    /** What happened at the path. */
    public enum Kind {
      /** The value was replaced, given or taken away. */
      SET,
      /** A set or a sequence has one more element, which is {@code after}. */
      GAINS,
      /** A set or a sequence has one element less, which is {@code before}. */
      LOSES
    }
  }

  /**
   * One line of an explanation.
   *
   * @param depth how far it is indented: it explains the nearest line above that has less
   * @param formula a part of the rule; empty where the values are those of a quantifier's names
   * @param truth the value of that part
   * @param comment the comment above its definition, if it is a use of one
   */
  public record Reason(
      int depth, String formula, boolean truth, List<Term> values, Place place, String comment) {}

  /** An expression, and the value that it had. */
  public record Term(String text, String value) {}
}
