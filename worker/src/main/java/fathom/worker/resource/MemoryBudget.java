package fathom.worker.resource;

/**
 * How a worker divides its memory. Each share is a limit, taken only as the space needs it.
 *
 * @param usableBytes the part of the heap that the search may fill
 */
public record MemoryBudget(int threads, long usableBytes, long nativeBytes) {
  private static final long MB = 1 << 20;

  /** Leaves out the young generation, the model and the libraries, and slack for the collector. */
  public static MemoryBudget of(int threads, long heapBytes, long nativeBytes) {
    long oldBytes = heapBytes - Math.min(128 * MB, heapBytes / 4);
    long freeBytes = oldBytes - Math.min(40 * MB, oldBytes / 2);
    return new MemoryBudget(threads, freeBytes / 10 * 8, nativeBytes);
  }

  /** With liveness, for the edges and the search for cycles among them. */
  public long graphBytes() {
    return usableBytes / 100 * 60;
  }

  /** The budget that {@link #graphBytes} leaves for everything else. */
  public MemoryBudget besideGraph() {
    return new MemoryBudget(threads, usableBytes - graphBytes(), nativeBytes);
  }

  /** For each thread's explorer. */
  public long explorerBytes() {
    return perThread(20, 1024 * MB);
  }

  /** For each thread's downloads in a restore, which is over before its explorer is made. */
  public long readAheadBytes() {
    return explorerBytes();
  }

  /** For each thread's cache of recent fingerprints. */
  public long cacheBytes() {
    return perThread(3, 16 * MB);
  }

  /** For all of one thread's open batches. */
  public long batchBytes() {
    return perThread(3, 64 * MB);
  }

  /** For each thread's sorting of candidates. */
  public long sortBytes() {
    return perThread(10, 64 * MB);
  }

  /** For each thread that writes a run of the visited set. */
  public long writerBytes() {
    return perThread(2, 4 * MB);
  }

  /** For the Bloom filters of all runs on disk. */
  public long filterBytes() {
    return usableBytes / 100 * 20;
  }

  /** The rest, which runs, spools and candidate lists share as each level needs. */
  public long pageBytes() {
    long threadBytes = explorerBytes() + cacheBytes() + batchBytes() + sortBytes() + writerBytes();
    return usableBytes - filterBytes() - threads * threadBytes;
  }

  public long rocksDbBytes() {
    return nativeBytes / 8 * 5;
  }

  public long exchangeBytes() {
    return nativeBytes / 4;
  }

  /** For each native buffer of spill files. A thread has up to five. */
  public int ioBufferBytes() {
    return (int) Math.max(16 << 10, Math.min(MB, nativeBytes / 8 / 5 / (threads + 1)));
  }

  private long perThread(int percent, long mostBytes) {
    return Math.min(mostBytes, usableBytes / 100 * percent / threads);
  }
}
