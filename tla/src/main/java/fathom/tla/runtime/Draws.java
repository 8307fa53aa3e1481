package fathom.tla.runtime;

import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's random choices. In each state, each action or rule that draws has a stream of its
 * own. A draw follows from its position in that stream, and the stream's start from the seed, the
 * state and the part's salt. So draws are independent of each other, and the same in every thread
 * and process, whatever else was run or skipped before.
 */
public final class Draws {
  private static final String CONSTANT = "a constant";

  private final SpecRuntime runtime;

  /** The name of what is being evaluated, for warnings; null if it cannot affect the search. */
  private @Nullable String origin;

  /** The generator of a constant, an assumption or an initial predicate, which runs only once. */
  private @Nullable SplittableRandom shared;

  private boolean sharesOneStream;
  private boolean hasStream;
  private long start;
  private long position;
  private @Nullable Long forcedStart;

  Draws(SpecRuntime runtime) {
    this.runtime = runtime;
  }

  /**
   * Evaluates a part that may draw, and records under its name whether it does.
   *
   * @param salt sets its stream apart from every other; null for an initial predicate
   */
  public Value asPart(String name, @Nullable Long salt, long stateKey, Supplier<Value> evaluation) {
    origin = name;
    if (salt != null) {
      hasStream = !sharesOneStream;
      start = forcedStart != null ? forcedStart : Hashes.lowTerm(salt, stateKey);
      position = start;
    }
    try {
      return evaluation.get();
    } finally {
      origin = null;
      hasStream = false;
    }
  }

  /** Returns the generator for one draw. */
  SplittableRandom next(long stateKey) {
    if (origin != null && !runtime.drawers().contains(origin)) {
      runtime.drawers().add(origin);
    }
    if (hasStream) {
      return new SplittableRandom(Hashes.highTerm(1, position++));
    }
    if (shared == null) {
      shared = new SplittableRandom(stateKey);
    }
    return shared;
  }

  void restart() {
    shared = null;
  }

  /** Returns the position of the first draw of the part that ran last. */
  public long start() {
    return start;
  }

  /** Returns how many draws that part made. */
  public long count() {
    return position - start;
  }

  /** Starts every stream at the given position, or with null at its own again. */
  public void startAt(@Nullable Long first) {
    forcedStart = first;
  }

  /**
   * Makes all parts draw from a single stream for each state. The states in a checkpoint of format
   * 1 were reached that way, and a trace through them must replay the same draws.
   */
  public void shareOneStream(boolean shares) {
    sharesOneStream = shares;
  }

  void copySettings(Draws other) {
    sharesOneStream = other.sharesOneStream;
  }

  Value asConstant(long salt, Supplier<Value> evaluation) {
    SplittableRandom outerShared = shared;
    String outerOrigin = origin;
    boolean hadStream = hasStream;
    shared = new SplittableRandom(Hashes.lowTerm(runtime.seed(), salt));
    origin = CONSTANT;
    hasStream = false;
    try {
      return evaluation.get();
    } finally {
      shared = outerShared;
      origin = outerOrigin;
      hasStream = hadStream;
    }
  }
}
