package fathom.tla.state;

/**
 * The slots that a {@link Query} has ever read, in each of the two states. A bit stands for the
 * slots of the layout with that number modulo 64, and for all the keys of those that are flat.
 */
public final class Footprint {
  /** The slot that stands for the depth, and all else outside the state. */
  public static final int OUTSIDE = Long.SIZE - 1;

  long current;
  long second;

  /** Adds a slot of the layout, and returns this footprint. */
  public Footprint add(int slot, boolean isSecond) {
    if (isSecond) {
      second |= 1L << slot;
    } else {
      current |= 1L << slot;
    }
    return this;
  }

  public void addAll(Footprint other) {
    current |= other.current;
    second |= other.second;
  }

  /** Adds what another has read of a second state that is the current one with fixed changes. */
  public void addAsCurrent(Footprint other) {
    current |= other.current | other.second;
  }
}
