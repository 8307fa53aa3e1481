package fathom.worker.resource;

import java.nio.file.FileSystemException;

/** A failure of the machine or of a peer, with a message for the user. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Fault(String message) {
    super(message);
  }

  /** Says what could not be done, and appends the cause. */
  public Fault(String attempt, Throwable cause) {
    super(attempt + ": " + reason(cause), cause);
  }

  private static String reason(Throwable cause) {
    // The message of a file system error can be a bare path, with the reason in the class's name.
    boolean bare = cause.getMessage() == null || cause instanceof FileSystemException;
    return bare ? cause.toString() : String.valueOf(cause.getMessage());
  }
}
