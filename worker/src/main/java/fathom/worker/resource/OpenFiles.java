package fathom.worker.resource;

import com.sun.management.UnixOperatingSystemMXBean;
import fathom.protocol.FaultKind;
import java.lang.management.ManagementFactory;

/**
 * How a worker divides the number of files that its process may have open.
 *
 * @param limit what {@code ulimit -Hn} says, since the JVM raises the soft limit to that
 */
public record OpenFiles(long limit, int threads) {
  /** For jars, listening sockets, RocksDB's own logs, and the files of a checkpoint being saved. */
  private static final int FIXED = 200;

  /** For spools, candidate lists and new runs, or for the parts that a restore merges. */
  private static final int PER_THREAD = 10;

  /** For a connection in each direction, and the candidate lists of what comes in. */
  private static final int PER_PEER = 4;

  /** RocksDB takes no lower {@code max_open_files}. */
  private static final int MIN_FOR_RUNS = 20;

  private static final int MAX_FOR_RUNS = 1 << 20;

  /** Asks the system for the limit, which takes too long for the start of a small check. */
  public static OpenFiles ofThisProcess(int threads) {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long limit = system.getMaxFileDescriptorCount();
    return new OpenFiles(limit < 0 ? Integer.MAX_VALUE : limit, threads);
  }

  /** How many stored runs RocksDB may keep open. It opens the others again when they are read. */
  public int forRuns() {
    return (int) Math.max(MIN_FOR_RUNS, Math.min(MAX_FOR_RUNS, (limit - own()) / 2));
  }

  /** Fails unless the limit is enough for a search of any size, with so many other workers. */
  public void require(int peers) {
    long forPeers = (long) PER_PEER * peers;
    long needed = own() + forPeers + Math.max(MIN_FOR_RUNS, forPeers);
    if (limit < needed) {
      throw new WorkerFault(
          FaultKind.FATAL,
          ("a large search with %d threads needs %d open files, and the limit is %d:"
                  + " raise it with 'ulimit -n', or use fewer --threads")
              .formatted(threads, needed, limit));
    }
  }

  private long own() {
    return FIXED + (long) PER_THREAD * threads;
  }
}
