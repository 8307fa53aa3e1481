package fathom.worker.resource;

import java.util.concurrent.atomic.AtomicLong;

/** A share of the heap that several threads draw on, a block or many pages at a time. */
public final class MemoryQuota {
  private final AtomicLong usedBytes = new AtomicLong();
  private volatile long limitBytes;

  public MemoryQuota(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Takes the bytes if they fit. */
  public boolean tryTake(long bytes) {
    if (usedBytes.addAndGet(bytes) <= limitBytes) {
      return true;
    }
    give(bytes);
    return false;
  }

  /** Takes the bytes even if they do not fit. */
  public void take(long bytes) {
    usedBytes.addAndGet(bytes);
  }

  public void give(long bytes) {
    usedBytes.addAndGet(-bytes);
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  public long limitBytes() {
    return limitBytes;
  }

  public void setLimitBytes(long bytes) {
    limitBytes = bytes;
  }
}
