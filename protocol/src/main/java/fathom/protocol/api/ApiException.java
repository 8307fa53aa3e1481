package fathom.protocol.api;

import java.io.IOException;

/** The coordinator will not do what it was asked, and says why. */
public final class ApiException extends IOException {
  public static final int MALFORMED = 400;
  public static final int FORBIDDEN = 403;
  public static final int UNKNOWN = 404;
  public static final int WRONG_METHOD = 405;
  public static final int CONFLICT = 409;
  public static final int TOO_LARGE = 413;
  public static final int WRONG_TYPE = 415;
  public static final int FAULT = 500;
  public static final int UNAVAILABLE = 503;

  private static final long serialVersionUID = 1;

  private final int status;

  public ApiException(int status, String message) {
    super(message);
    this.status = status;
  }

  /** The HTTP status. */
  public int status() {
    return status;
  }

  /** Whether to ask again is pointless. */
  public boolean isFinal() {
    return status < FAULT;
  }
}
