package fathom.cli;

/** A command line that makes no sense. */
final class UsageException extends Exception {
  /** No verdict has this exit code. */
  static final int EXIT_CODE = 2;

  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
