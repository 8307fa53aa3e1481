package fathom.tla.value;

import fathom.model.Outcome;

/** An expression has no value. The stack trace, through the compiled code, tells where. */
public final class EvalError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Outcome outcome;
  private final boolean isInData;

  public EvalError(String message) {
    this(Outcome.SPEC_ERROR, message);
  }

  public EvalError(Outcome outcome, String message) {
    this(outcome, message, false);
  }

  private EvalError(Outcome outcome, String message, boolean isInData) {
    super(message);
    this.outcome = outcome;
    this.isInData = isInData;
  }

  /** Says that a spec's data is missing or malformed, which makes no assumption false. */
  public static EvalError inData(String message) {
    return new EvalError(Outcome.SPEC_ERROR, message, true);
  }

  /** Returns the same error, with the stack trace of this call. */
  public EvalError again() {
    return new EvalError(outcome, String.valueOf(getMessage()), isInData);
  }

  public boolean isInData() {
    return isInData;
  }

  /** Says that a value is not of the wanted kind, such as "a set". */
  public static EvalError expected(String kind, Value found) {
    return new EvalError("expected " + kind + ", but found " + ValuePrinter.brief(found));
  }

  static EvalError outsideDomain(Value key, Value function) {
    return new EvalError(
        ValuePrinter.brief(key) + " is not in the domain of " + ValuePrinter.brief(function));
  }

  /** Refuses something valid that Fathom cannot check. */
  public static EvalError unsupported(String what) {
    return new EvalError(Outcome.UNSUPPORTED, what + " is not supported");
  }

  public Outcome outcome() {
    return outcome;
  }
}
