package fathom.worker.liveness.graph;

import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.liveness.paged.PageCache;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;

/** The memory and the files of the graph. Each share is a limit, past which a file is used. */
public final class GraphStorage {
  private final WorkDirectory folder;
  private final FailureLatch alarm;
  private final int bufferBytes;
  private final long cacheBytes;
  private final long labelBytes;
  private final MemoryQuota log;
  private final MemoryQuota mail;
  private final PagePool pool = new PagePool();

  /** Divides so much of the heap. {@code bufferBytes} is the size of each native buffer. */
  public GraphStorage(long heapBytes, int bufferBytes, WorkDirectory folder, FailureLatch alarm) {
    this.folder = folder;
    this.alarm = alarm;
    this.bufferBytes = bufferBytes;
    cacheBytes = heapBytes / 100 * 75;
    labelBytes = heapBytes / 100 * 5;
    log = new MemoryQuota(heapBytes / 100 * 10);
    mail = new MemoryQuota(heapBytes / 100 * 10);
  }

  public long cacheBytes() {
    return cacheBytes;
  }

  long labelBytes() {
    return labelBytes;
  }

  PageCache newCache() {
    return new PageCache(cacheBytes, folder);
  }

  public Spool newLogSpool() {
    return new Spool(log, folder, newBuffer());
  }

  public Spool newMailSpool() {
    return new Spool(mail, folder, newBuffer());
  }

  public PagePool.Stash newStash() {
    return pool.newStash();
  }

  public IoBuffer newBuffer() {
    return new IoBuffer(bufferBytes);
  }

  public FailureLatch alarm() {
    return alarm;
  }
}
