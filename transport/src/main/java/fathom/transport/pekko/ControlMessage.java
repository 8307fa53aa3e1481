package fathom.transport.pekko;

/** What one node sends to another. Pekko may drop a message, so each can safely be sent again. */
public sealed interface ControlMessage extends ActorInput {

  /**
   * A worker asks to be given work.
   *
   * @param actor where it takes commands, in Pekko's serialization format
   * @param uid tells its node from an earlier one at the same address
   * @param exchange where it takes states, as {@code host:port}
   */
  record Hello(String worker, String actor, long uid, String exchange) implements ControlMessage {}

  /** The coordinator has accepted the worker. */
  record Welcome() implements ControlMessage {}

  /** The coordinator asks a worker that others cannot reach to say {@link Hello} again. */
  record Probe() implements ControlMessage {}

  /** A worker asks to hand its shards over and go. */
  record Leave(String worker) implements ControlMessage {}

  /**
   * A piece of an encoded command or report, small enough for one of Pekko's frames.
   *
   * @param worker the worker that the command is for, or that the report is from
   * @param sequence numbers a worker's commands from 1; a report has the number of its command
   */
  record Part(String worker, long sequence, int index, int count, byte[] bytes)
      implements ControlMessage {}
}
