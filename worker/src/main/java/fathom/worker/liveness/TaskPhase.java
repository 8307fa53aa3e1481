package fathom.worker.liveness;

import fathom.protocol.liveness.TaskResult;
import fathom.worker.frontier.IoBuffer;
import java.nio.ByteBuffer;

/**
 * One worker's execution of a task. Its threads share the work in small steps, so that a time slice
 * can end on time. Only the {@link Stepper}s run at once; no other method is called meanwhile.
 */
interface TaskPhase {
  /** A task that was done as soon as it began. */
  TaskPhase DONE =
      new TaskPhase() {
        @Override
        public long width() {
          return 0;
        }

        @Override
        public Stepper newStepper(ThreadContext thread) {
          return () -> false;
        }
      };

  /** About how many threads could work on it now; 0 if it is done, unless a message comes. */
  long width();

  /** Makes a thread's stepper, on that thread. */
  Stepper newStepper(ThreadContext thread);

  default TaskResult result() {
    return TaskResult.NONE;
  }

  /** Frees what no later task needs. */
  default void end() {}

  /** What each thread has for itself. */
  record ThreadContext(int number, SuperstepOutbox.Writer outbox, IoBuffer buffer) {}

  /** One thread's part in the phase, for one step or one batch of messages. */
  interface Stepper {
    /** Does a little work, and says whether to go on. */
    boolean step();

    /** Reads one message from a batch that a peer sent during the same task. */
    default void receive(ByteBuffer batch) {
      throw new IllegalStateException("a message came that no task expects");
    }

    /** Hands what it has found to the phase. */
    default void finish() {}
  }
}
