package fathom.protocol;

import fathom.model.input.Sources;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One check. Every worker that loads it gets the same model.
 *
 * @param seed the source of every random choice in the spec
 * @param memoizes whether the model may reuse the results of actions and invariants
 * @param shards how many parts the space is cut into, by fingerprint prefix; a power of two
 * @param maxDepth the depth whose states are checked but not expanded, or {@link #UNBOUNDED}
 * @param sampling the behaviours of a simulation; null for a search
 * @param engine the build that runs it, or that ran it if the job is a stored one
 */
public record Job(
    Sources sources,
    long seed,
    boolean memoizes,
    int shards,
    int maxDepth,
    @Nullable Sampling sampling,
    Engine engine) {
  /** The usual number of shards. */
  public static final int DEFAULT_SHARDS = 256;

  /** The {@code maxDepth} of a job that explores the whole space. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** The threads that a worker is taken to have, where none can be asked yet. */
  private static final int ASSUMED_THREADS = 64;

  private static final int MOST_SHARDS = 16_384;
  private static final int SHARDS_PER_THREAD = 4;

  /** The threads that a job will have, if the workers that it waits for are like the largest. */
  public static int expectedThreads(List<Integer> present, int minWorkers) {
    long each = present.stream().max(Integer::compare).orElse(ASSUMED_THREADS);
    long awaited = Math.max(0, minWorkers - present.size()) * each;
    long known = present.stream().mapToLong(Integer::longValue).sum();
    return (int) Math.min(Integer.MAX_VALUE, known + awaited);
  }

  /** How many shards keep so many threads, of all workers together, evenly busy. */
  public static int shardsFor(long threads) {
    long wanted = Math.min(MOST_SHARDS, Math.max(DEFAULT_SHARDS, threads * SHARDS_PER_THREAD));
    return Integer.highestOneBit((int) wanted * 2 - 1);
  }

  /** The same check, cut into another number of shards. */
  public Job withShards(int count) {
    return new Job(sources, seed, memoizes, count, maxDepth, sampling, engine);
  }

  /** The same check, by another build. */
  public Job withEngine(Engine other) {
    return new Job(sources, seed, memoizes, shards, maxDepth, sampling, other);
  }

  /** Makes a job for this build. */
  public Job(
      Sources sources,
      long seed,
      boolean memoizes,
      int shards,
      int maxDepth,
      @Nullable Sampling sampling) {
    this(sources, seed, memoizes, shards, maxDepth, sampling, Engine.current());
  }

  public Job {
    engine = Objects.requireNonNullElse(engine, Engine.FIRST_RELEASE);
    if (shards < 1 || Integer.bitCount(shards) != 1) {
      throw new IllegalArgumentException("shards must be a power of two: " + shards);
    }
    if (maxDepth < 1) {
      throw new IllegalArgumentException("maxDepth must be at least 1: " + maxDepth);
    }
  }
}
