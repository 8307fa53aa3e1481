package fathom.worker.resource;

import fathom.protocol.Trouble;
import java.nio.file.FileSystemException;

/** A failure of the machine or of a peer, with a message for the user. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Trouble trouble;

  public Fault(String message) {
    this(Trouble.MACHINE, message);
  }

  public Fault(Trouble trouble, String message) {
    super(message);
    this.trouble = trouble;
  }

  /** Says what could not be done, and appends the cause. */
  public Fault(String attempt, Throwable cause) {
    this(Trouble.isNoRoom(reason(cause)) ? Trouble.DISK : Trouble.MACHINE, attempt, cause);
  }

  public Fault(Trouble trouble, String attempt, Throwable cause) {
    super(attempt + ": " + reason(cause), cause);
    this.trouble = trouble;
  }

  public Trouble trouble() {
    return trouble;
  }

  private static String reason(Throwable cause) {
    // The message of a file system error can be a bare path, with the reason in the class's name.
    boolean bare = cause.getMessage() == null || cause instanceof FileSystemException;
    return bare ? cause.toString() : String.valueOf(cause.getMessage());
  }
}
