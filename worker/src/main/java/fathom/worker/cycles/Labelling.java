package fathom.worker.cycles;

import fathom.worker.edges.Labels;
import fathom.worker.paged.LongArray;
import fathom.worker.paged.PageCache;

/**
 * The labels of a graph, by number. Most models have few, but one with fairness for each of many
 * processes may have a label for every edge. So only recent ones are recognised, and a label may
 * get several numbers.
 */
final class Labelling {
  /** What one recent label may take on the heap, here and in {@link Moves}. */
  private static final int RECENT_BYTES = 256;

  /** How many labels may be kept on the heap: a power of two. */
  final int mostRecent;

  private final int words;
  private final Labels recent;
  private final LongArray content;
  private long size;

  Labelling(int words, long heapBytes, PageCache cache) {
    this.words = words;
    mostRecent = Integer.highestOneBit((int) Math.min(1 << 22, 16 + heapBytes / RECENT_BYTES));
    recent = new Labels(words);
    content = new LongArray(cache);
  }

  long number(long[] label) {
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
