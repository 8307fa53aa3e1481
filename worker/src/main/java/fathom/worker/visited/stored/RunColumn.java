package fathom.worker.visited.stored;

/** The parts of a stored run. Each has its own keys, so that a scan reads only the one it needs. */
enum RunColumn {
  /** 32 bits of each fingerprint: enough to tell nearly every new state from all of a bucket. */
  TAGS(Integer.BYTES),
  /** The other 64 bits, read only where a tag matched. */
  HIGHS(Long.BYTES),
  /** The high part of each state's parent, read only for a trace or a merge. */
  PARENTS(Long.BYTES);

  private final int stateBytes;

  RunColumn(int stateBytes) {
    this.stateBytes = stateBytes;
  }

  int stateBytes() {
    return stateBytes;
  }

  /** Turns a low part into its tag, and a tag back into the low part. */
  static int tag(long high, int low) {
    return low ^ (int) (high >>> 11);
  }
}
