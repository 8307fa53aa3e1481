package fathom.worker.liveness;

import fathom.protocol.liveness.TaskResult;
import java.nio.ByteBuffer;

/** One worker's carrying out of a task, in small steps so that a slice can end on time. */
interface TaskPhase {
  /** A task that was done as soon as it began. */
  TaskPhase DONE = () -> false;

  /** Does a little of its own work, and says whether there may be more. */
  boolean work();

  /** Takes one message from a letter that a peer wrote in the same task. */
  default void receive(ByteBuffer batch) {
    throw new IllegalStateException("a letter came that no task expects");
  }

  default TaskResult result() {
    return TaskResult.NONE;
  }

  /** Frees what no later task needs. */
  default void end() {}
}
