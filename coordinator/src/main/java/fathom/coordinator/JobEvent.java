package fathom.coordinator;

import fathom.protocol.control.Report;

/**
 * An input of a job's life cycle. A worker that was lost and joins again has a new name. One that
 * has left may come back under the same name, and then holds nothing of the job.
 */
public sealed interface JobEvent {
  /**
   * A worker takes commands from now on.
   *
   * @param address its state exchange, as {@code host:port}
   */
  record Joined(String worker, String address) implements JobEvent {}

  /** A worker wants to go. It is sent {@code Finish} once its shards are in a checkpoint. */
  record Leaving(String worker) implements JobEvent {}

  /**
   * A worker will not answer any more.
   *
   * @param message a whole sentence for the user, such as "worker 2 has stopped answering"
   */
  record Lost(String worker, String message) implements JobEvent {}

  /** The job shares its cluster, and is to wait for no more than so many workers. */
  record Allotted(int workers) implements JobEvent {}

  /** A worker answered a command. */
  record Reported(String worker, Report report) implements JobEvent {}

  /** Nothing else has happened, and time has passed. */
  record Tick() implements JobEvent {}

  /** The job is to leave a checkpoint and end as {@code stopped}. This is also how it is paused. */
  record Stop() implements JobEvent {}

  /** The job is to end as {@code cancelled}, and its checkpoints are to be deleted. */
  record Cancel() implements JobEvent {}
}
