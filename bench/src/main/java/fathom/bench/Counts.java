package fathom.bench;

/** How far a checker got. */
record Counts(long distinct, long generated, long depth) {
  static final Counts NONE = new Counts(0, 0, 0);
}
