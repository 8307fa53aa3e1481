package fathom.tla.runtime;

import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Notes the calls that an error goes through. Only code that was compiled for that uses it. */
public final class FailedCalls {
  private static final int MAX_CALLS = 1000;

  /** Compiled code catches some errors, so the one that counts is not known until it comes out. */
  private final Map<EvalError, List<Call>> calls = new WeakHashMap<>();

  /** Whether arguments are being evaluated, whose own errors are of no interest. */
  private boolean isDescribing;

  /**
   * A use of a definition.
   *
   * @param isValue false for an action, which an error in a later conjunct goes through too
   */
  public record Call(String name, List<String> arguments, boolean isValue) {
    public String text() {
      return name + "(" + String.join(", ", arguments) + ")";
    }
  }

  private static FailedCalls of(EvalContext context) {
    ExplanationNotes notes = ExplanationNotes.of(context);
    if (notes.failedCalls == null) {
      notes.failedCalls = new FailedCalls();
    }
    return (FailedCalls) notes.failedCalls;
  }

  /** Returns the calls that an error has left, innermost first. */
  public static List<Call> leftBy(EvalError error, EvalContext context) {
    return of(context).calls.getOrDefault(error, List.of());
  }

  /** Runs the body of a definition. */
  public static Value run(
      EvalContext context, String name, boolean isValue, Closure[] arguments, Closure body) {
    Frame frame = context.frame;
    try {
      return body.run(context);
    } catch (EvalError e) {
      FailedCalls all = of(context);
      List<Call> left = all.calls.computeIfAbsent(e, unused -> new ArrayList<>());
      if (!all.isDescribing && left.size() < MAX_CALLS) {
        Frame atError = context.frame;
        context.frame = frame;
        all.isDescribing = true;
        var call = new Call(name, ExplanationNotes.of(context).arguments(arguments), isValue);
        all.isDescribing = false;
        context.frame = atError;
        // A body may be wrapped twice, as a guard and as a value.
        if (left.isEmpty() || !left.get(left.size() - 1).text().equals(call.text())) {
          left.add(call);
        }
      }
      throw e;
    }
  }
}
