package fathom.cli.suite;

/** A fault in a suite's file. Its message starts with the place. */
public final class Mistake extends Exception {
  private static final long serialVersionUID = 1;

  Mistake(String place, String message) {
    super(place + ": " + message);
  }
}
