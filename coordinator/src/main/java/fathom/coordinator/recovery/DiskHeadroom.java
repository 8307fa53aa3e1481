package fathom.coordinator.recovery;

import fathom.protocol.Usage;

/**
 * Watches the workers' files approach {@code --max-disk}. A worker that reaches it can save nothing
 * more, so a checkpoint is due when the fullest has a fifth of its room left, and at each halving
 * of that.
 */
final class DiskHeadroom {
  private static final double[] MARKS = {0.8, 0.9, 0.95};

  private int passedMarks;
  private int savedMarks;

  void observe(Usage usage) {
    while (usage.maxDiskBytes() > 0
        && passedMarks < MARKS.length
        && usage.peakDiskBytes() >= MARKS[passedMarks] * usage.maxDiskBytes()) {
      passedMarks++;
    }
  }

  boolean callsForCheckpoint() {
    return savedMarks < passedMarks;
  }

  void checkpointBegins() {
    savedMarks = passedMarks;
  }
}
