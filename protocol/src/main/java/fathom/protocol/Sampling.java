package fathom.protocol;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * Which random behaviours a simulation runs. They are numbered from 1.
 *
 * @param behaviours how many; null for as many as there is time for
 */
public record Sampling(Long first, @Nullable Long behaviours) {
  /** How many states a behaviour has at most, unless the job says otherwise. */
  public static final int DEFAULT_DEPTH = 100;

  /** The most that a job may say. A behaviour that fails is held in memory to be shortened. */
  public static final int MAX_DEPTH = 1_000_000;

  /** The greatest {@code first}, and the most behaviours. */
  public static final long MAX_NUMBER = 1_000_000_000_000_000L;

  /** Checks a user's request, and fills in what it leaves out. */
  public Sampling {
    first = requireNonNullElse(first, 1L);
    for (long number : new long[] {first, requireNonNullElse(behaviours, 1L)}) {
      if (number < 1 || number > MAX_NUMBER) {
        throw new IllegalArgumentException("first and behaviours must be from 1 to " + MAX_NUMBER);
      }
    }
  }

  /** Returns the number after the last. */
  public long end() {
    return behaviours == null ? Long.MAX_VALUE : first + behaviours;
  }
}
