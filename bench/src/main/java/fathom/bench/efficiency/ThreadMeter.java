package fathom.bench.efficiency;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** Reads the CPU time of Fathom's threads, which it knows by their names. */
final class ThreadMeter {
  /** Thread 0 of a worker's search is the one that takes its commands. */
  static final String COMMAND_THREAD = "fathom-search-0";

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final Map<Long, String> names = new HashMap<>();
  private final Map<Long, Long> spent = new HashMap<>();
  private long coordinatorNanos;
  private long wallNanos;

  /** Returns the times since the last call. The coordinator's thread makes every call. */
  CpuTimes endStretch() {
    long coordinator = threads.getCurrentThreadCpuTime() - coordinatorNanos;
    long wall = System.nanoTime() - wallNanos;
    LongStream.Builder search = LongStream.builder();
    LongStream.Builder background = LongStream.builder();
    for (long id : threads.getAllThreadIds()) {
      String name = names.computeIfAbsent(id, this::nameOf);
      if (name.startsWith("fathom-search-")) {
        search.add(take(id));
      } else if (name.startsWith("fathom-exchange") || name.startsWith("fathom-commit")) {
        background.add(take(id));
      }
    }
    // The measuring itself belongs to no stretch.
    coordinatorNanos = threads.getCurrentThreadCpuTime();
    wallNanos = System.nanoTime();
    return CpuTimes.of(search.build().toArray(), background.build().toArray(), coordinator, wall);
  }

  private String nameOf(long id) {
    ThreadInfo info = threads.getThreadInfo(id);
    return info == null ? "" : info.getThreadName();
  }

  /** A thread that has just ended has no time. */
  private long take(long id) {
    long before = spent.getOrDefault(id, 0L);
    long now = Math.max(before, threads.getThreadCpuTime(id));
    spent.put(id, now);
    return now - before;
  }
}
