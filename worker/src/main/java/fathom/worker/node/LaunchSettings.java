package fathom.worker.node;

import fathom.worker.Worker;
import java.nio.file.Path;

/**
 * What the script that started this JVM has decided. That script alone divides up {@code --memory}.
 *
 * @param script that script, which also starts worker processes
 * @param memoryBytes the most that one process may hold
 * @param nativeBytes the part of it that is for RocksDB and network buffers
 * @param sideBytes the memory of a worker's side process; 0 if it can have none
 * @param sideOf in a side process, its worker's process id; otherwise 0
 * @param onTerminal whether standard error is a terminal
 */
public record LaunchSettings(
    String script,
    long memoryBytes,
    long nativeBytes,
    long sideBytes,
    long sideOf,
    boolean onTerminal) {

  public static LaunchSettings current() {
    String script = System.getProperty("fathom.script");
    if (script == null) {
      throw new IllegalStateException("start Fathom through its launcher, which sizes the JVM");
    }
    return new LaunchSettings(
        script,
        Long.getLong("fathom.memoryBytes"),
        Long.getLong("fathom.nativeBytes"),
        Long.getLong("fathom.sideBytes"),
        Long.getLong("fathom.sideOf"),
        Boolean.getBoolean("fathom.terminal"));
  }

  boolean isSide() {
    return sideOf != 0;
  }

  /** Whether to show stack traces and the libraries' logs. */
  public static boolean isDebugging() {
    return Boolean.getBoolean("fathom.debug");
  }

  public Worker.Options workerOptions(Path dir, int threads, boolean directReads) {
    // A search reckons with the young generation of two threads, and cannot use what more have.
    long heapBytes = Runtime.getRuntime().maxMemory() - Long.getLong("fathom.extraYoungBytes", 0);
    return new Worker.Options(dir, threads, heapBytes, nativeBytes, directReads);
  }
}
