package fathom.worker.liveness.graph;

import fathom.worker.liveness.edges.EdgeBlock;
import fathom.worker.liveness.edges.LabelNumbering;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.PageCache;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The labels of a graph, by number. Most models have few, but one with fairness for each of many
 * processes may have a label for every edge. So only recent ones are recognised, and a label may
 * get several numbers.
 */
public final class LabelTable {
  /** What one recent label may take on the heap, here and in {@link LabelTransitions}. */
  private static final int RECENT_BYTES = 256;

  /** How many labels may be kept on the heap: a power of two. */
  final int mostRecent;

  private final int words;
  private final PageCache cache;
  private final ReentrantLock numbering = new ReentrantLock();
  private final LabelNumbering recent;
  private final LongArray content;
  private long size;

  LabelTable(int words, long heapBytes, PageCache cache) {
    this.words = words;
    this.cache = cache;
    mostRecent = Integer.highestOneBit((int) Math.min(1 << 22, 16 + heapBytes / RECENT_BYTES));
    recent = new LabelNumbering(words);
    content = new LongArray(cache);
  }

  /** Numbers the labels of a block, for a thread that has entered the cache. */
  public long[] numberAll(EdgeBlock block) {
    cache.leave();
    numbering.lock();
    try {
      cache.enter();
      return block.numberLabels(this::number);
    } finally {
      numbering.unlock();
    }
  }

  private long number(long[] label) {
    if (recent.size() == mostRecent) {
      recent.clear();
    }
    long first = size - recent.size();
    long number = first + recent.intern(label);
    if (number == size) {
      for (int word = 0; word < words; word++) {
        content.set(size * words + word, label[word]);
      }
      size++;
    }
    return number;
  }

  long size() {
    return size;
  }

  long[] get(long number) {
    long[] label = new long[words];
    for (int word = 0; word < words; word++) {
      label[word] = content.get(number * words + word);
    }
    return label;
  }
}
