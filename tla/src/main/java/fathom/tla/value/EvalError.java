package fathom.tla.value;

import fathom.model.Outcome;

/** An expression has no value. The stack trace, through the compiled code, tells where. */
public final class EvalError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Outcome outcome;

  public EvalError(String message) {
    this(Outcome.SPEC_ERROR, message);
  }

  public EvalError(Outcome outcome, String message) {
    super(message);
    this.outcome = outcome;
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
