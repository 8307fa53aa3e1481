package fathom.worker.liveness.graph;

import fathom.worker.liveness.edges.LabelNumbering;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.PageCache;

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
  private final LabelNumbering recent;
  private final LongArray content;
  private long size;

  LabelTable(int words, long heapBytes, PageCache cache) {
    this.words = words;
    mostRecent = Integer.highestOneBit((int) Math.min(1 << 22, 16 + heapBytes / RECENT_BYTES));
    recent = new LabelNumbering(words);
    content = new LongArray(cache);
  }

  public long number(long[] label) {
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
