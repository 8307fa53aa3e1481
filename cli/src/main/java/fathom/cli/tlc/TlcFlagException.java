package fathom.cli.tlc;

/** A TLC command line that is not carried out. */
public final class TlcFlagException extends Exception {
  /** What TLC exits with when it cannot read its command line. */
  public static final int USAGE_EXIT_CODE = 1;

  private static final int UNSUPPORTED_EXIT_CODE = 255;
  private static final long serialVersionUID = 1;

  private final int exitCode;

  private TlcFlagException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  static TlcFlagException wrong(String message) {
    return new TlcFlagException(USAGE_EXIT_CODE, message);
  }

  static TlcFlagException unsupported(String message) {
    return new TlcFlagException(UNSUPPORTED_EXIT_CODE, message);
  }

  public int exitCode() {
    return exitCode;
  }
}
