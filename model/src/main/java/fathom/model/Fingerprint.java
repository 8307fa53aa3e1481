package fathom.model;

/** The 96 bits that stand for a state. They depend on its content alone. */
public record Fingerprint(long high, int low) {
  /** How many bits a fingerprint has. */
  public static final int BITS = 96;
}
