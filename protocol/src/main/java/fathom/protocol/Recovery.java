package fathom.protocol;

import org.jspecify.annotations.Nullable;

/**
 * One time that a job went on from a checkpoint.
 *
 * @param depth that checkpoint's depth; 0 if there was none, and the job began again
 * @param cause why, for the user
 * @param moved null until the workers have restored it, and if all of them were new to the job
 */
public record Recovery(int depth, String cause, @Nullable Moved moved) {
  public Recovery(int depth, String cause) {
    this(depth, cause, null);
  }

  /**
   * How much of the checkpoint the workers had to read from the store. They had kept the rest.
   *
   * @param states the visited states that they read, of all {@code ofStates}
   * @param bytes what they read of every section, of all {@code ofBytes}
   */
  public record Moved(long states, long ofStates, long bytes, long ofBytes) {}
}
