package fathom.worker.resource;

import fathom.protocol.FaultKind;
import java.nio.file.FileSystemException;

/** A failure of the machine or of a peer, with a message for the user. */
public final class WorkerFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final FaultKind kind;

  public WorkerFault(String message) {
    this(FaultKind.MACHINE, message);
  }

  public WorkerFault(FaultKind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Says what could not be done, and appends the cause. */
  public WorkerFault(String attempt, Throwable cause) {
    this(FaultKind.isNoRoom(reason(cause)) ? FaultKind.DISK : FaultKind.MACHINE, attempt, cause);
  }

  public WorkerFault(FaultKind kind, String attempt, Throwable cause) {
    super(attempt + ": " + reason(cause), cause);
    this.kind = kind;
  }

  public FaultKind kind() {
    return kind;
  }

  private static String reason(Throwable cause) {
    // The message of a file system error can be a bare path, with the reason in the class's name.
    boolean bare = cause.getMessage() == null || cause instanceof FileSystemException;
    return bare ? cause.toString() : String.valueOf(cause.getMessage());
  }
}
