package fathom.worker.visited.stored;

import fathom.worker.visited.run.RunMerger;

/**
 * What the visited set may use beside its runs in memory.
 *
 * @param filterBytes heap, for the filters of all stored runs
 * @param writerBytes heap, for each thread that writes a run
 * @param nativeBytes outside the heap, for all of RocksDB
 */
public record VisitedLimits(int threads, long filterBytes, long writerBytes, long nativeBytes) {
  public int segmentBuckets() {
    return (int) Math.max(4, Math.min(256, writerBytes / (RunMerger.BUCKET_STATES * 16)));
  }

  /** Half the native share is for reading ahead; a merge reads three columns of some runs. */
  long readaheadBytes() {
    return Math.max(32 << 10, Math.min(1 << 20, nativeBytes / 2 / threads / 24));
  }

  long cacheBytes() {
    return Math.max(1 << 20, nativeBytes / 3);
  }
}
