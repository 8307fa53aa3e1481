package fathom.worker.liveness.graph;

import fathom.worker.frontier.ConcurrentSpool;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.liveness.paged.PageCache;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;

/** The memory and the files of the graph. Each share is a limit, past which a file is used. */
public final class GraphStorage {
  private final WorkDirectory directory;
  private final FailureLatch failures;
  private final int bufferBytes;
  private final long cacheBytes;
  private final long labelBytes;
  private final long outboxBytes;
  private final MemoryQuota log;
  private final MemoryQuota messages;
  private final PagePool pages = new PagePool();

  /** Divides so much of the heap. {@code bufferBytes} is the size of each native buffer. */
  public GraphStorage(
      long heapBytes, int bufferBytes, WorkDirectory directory, FailureLatch failures) {
    this.directory = directory;
    this.failures = failures;
    this.bufferBytes = bufferBytes;
    cacheBytes = heapBytes / 100 * 75;
    labelBytes = heapBytes / 100 * 5;
    log = new MemoryQuota(heapBytes / 100 * 10);
    messages = new MemoryQuota(heapBytes / 100 * 8);
    outboxBytes = heapBytes / 100 * 2;
  }

  public long cacheBytes() {
    return cacheBytes;
  }

  long labelBytes() {
    return labelBytes;
  }

  PageCache newCache() {
    return new PageCache(cacheBytes, directory, failures);
  }

  /** The most that all the open batches of messages may take. */
  public long outboxBytes() {
    return outboxBytes;
  }

  public ConcurrentSpool newLogSpool() {
    return new ConcurrentSpool(() -> new Spool(log, directory, newBuffer()), pages);
  }

  public ConcurrentSpool newMessageSpool() {
    return new ConcurrentSpool(() -> new Spool(messages, directory, newBuffer()), pages);
  }

  public IoBuffer newBuffer() {
    return new IoBuffer(bufferBytes);
  }

  public FailureLatch failures() {
    return failures;
  }
}
