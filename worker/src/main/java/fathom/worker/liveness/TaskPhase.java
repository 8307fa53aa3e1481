package fathom.worker.liveness;

import fathom.protocol.liveness.TaskResult;
import java.nio.ByteBuffer;

/** One worker's execution of a task, in small steps so that a time slice can end on time. */
interface TaskPhase {
  /** A task that was done as soon as it began. */
  TaskPhase DONE = () -> false;

  /** Does a little of its own work, and says whether there may be more. */
  boolean work();

  /** Reads one message from a batch that a peer sent during the same task. */
  default void receive(ByteBuffer batch) {
    throw new IllegalStateException("a message came that no task expects");
  }

  default TaskResult result() {
    return TaskResult.NONE;
  }

  /** Frees what no later task needs. */
  default void end() {}
}
