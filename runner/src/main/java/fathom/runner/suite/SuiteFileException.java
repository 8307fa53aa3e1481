package fathom.runner.suite;

/** A fault in a suite's file. Its message starts with the place. */
public final class SuiteFileException extends Exception {
  private static final long serialVersionUID = 1;

  SuiteFileException(String place, String message) {
    super(place + ": " + message);
  }
}
