package fathom.protocol.api;

/** Receives the events of a job that is being followed. */
public interface JobListener {
  default void status(JobStatus job) {}

  /** The spec has printed a line. */
  default void printed(String line) {}

  /** The coordinator is out of reach, and will be tried again. */
  default void interrupted(String reason) {}
}
