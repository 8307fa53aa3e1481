package fathom.tla.external;

/** The counts that {@code TLCGet} gives, which start as TLC's do. */
public final class SearchCounters {
  public long distinct;
  public long generated;
  public long queue;
  public int diameter = 1;

  /** How many initial states were generated; negative if that is not known. */
  public long initial;
}
