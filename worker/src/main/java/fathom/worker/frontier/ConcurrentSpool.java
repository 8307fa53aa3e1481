package fathom.worker.frontier;

import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Blocks without rows, which many threads append at once, each to a {@link Spool} of its own. Every
 * other method needs those threads to be idle.
 */
public final class ConcurrentSpool {
  private final Supplier<Spool> spools;
  private final PagePool pages;
  private final Map<Thread, PerThread> byThread = new ConcurrentHashMap<>();

  private record PerThread(Spool spool, PagePool.Local pool) {}

  public ConcurrentSpool(Supplier<Spool> spools, PagePool pages) {
    this.spools = spools;
    this.pages = pages;
  }

  /** Adds a block, which can be read after the next {@link #seal}. */
  public Block append(byte[] bytes) {
    PerThread own = byThread.get(Thread.currentThread());
    if (own == null) {
      own = new PerThread(spools.get(), pages.newLocalPool());
      byThread.put(Thread.currentThread(), own);
    }
    return own.spool().append(bytes, 0, 0, 0, false, own.pool());
  }

  /** Makes the blocks so far readable, and returns them. Each thread's are in their order. */
  public List<Block> seal() {
    List<Block> blocks = new ArrayList<>();
    byThread.values().forEach(own -> blocks.addAll(own.spool().seal()));
    return blocks;
  }

  /** Gives the memory back and deletes the files, which leaves it empty. */
  public void drop() {
    byThread.values().forEach(own -> own.spool().drop(own.pool()));
  }
}
