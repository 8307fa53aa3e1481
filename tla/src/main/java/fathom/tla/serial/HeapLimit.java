package fathom.tla.serial;

/** Notices that the heap is nearly full, before the collector takes all the time. */
final class HeapLimit {
  private static final int CALLS_PER_READING = 256;
  private static final double SUSPECT_SHARE = 0.9;
  private static final double FULL_SHARE = 0.75;

  private int calls;

  /** It is cheap enough to ask for each state. */
  boolean isReached() {
    if (++calls % CALLS_PER_READING != 0 || usedShare() < SUSPECT_SHARE) {
      return false;
    }
    System.gc();
    return usedShare() > FULL_SHARE;
  }

  private static double usedShare() {
    Runtime runtime = Runtime.getRuntime();
    return (double) (runtime.totalMemory() - runtime.freeMemory()) / (double) runtime.maxMemory();
  }
}
