package fathom.worker.cycles;

import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.paged.PageCache;
import fathom.worker.resource.Alarm;
import fathom.worker.resource.Allowance;
import fathom.worker.resource.Folder;
import fathom.worker.resource.PagePool;

/** The memory and the files of the graph. Each share is a limit, past which a file is used. */
public final class Resources {
  private final Folder folder;
  private final Alarm alarm;
  private final int bufferBytes;
  private final long cacheBytes;
  private final long labelBytes;
  private final Allowance log;
  private final Allowance mail;
  private final PagePool pool = new PagePool();

  /** Divides so much of the heap. {@code bufferBytes} is the size of each native buffer. */
  public Resources(long heapBytes, int bufferBytes, Folder folder, Alarm alarm) {
    this.folder = folder;
    this.alarm = alarm;
    this.bufferBytes = bufferBytes;
    cacheBytes = heapBytes / 100 * 75;
    labelBytes = heapBytes / 100 * 5;
    log = new Allowance(heapBytes / 100 * 10);
    mail = new Allowance(heapBytes / 100 * 10);
  }

  long cacheBytes() {
    return cacheBytes;
  }

  long labelBytes() {
    return labelBytes;
  }

  PageCache newCache() {
    return new PageCache(cacheBytes, folder);
  }

  Spool newLogSpool() {
    return new Spool(log, folder, newBuffer());
  }

  Spool newMailSpool() {
    return new Spool(mail, folder, newBuffer());
  }

  PagePool.Stash newStash() {
    return pool.newStash();
  }

  IoBuffer newBuffer() {
    return new IoBuffer(bufferBytes);
  }

  Alarm alarm() {
    return alarm;
  }
}
