package fathom.tla.step;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.state.IntList;
import fathom.tla.value.Value;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps from a cursor's state in bounded memory, however many there are.
 *
 * <p>Steps are listed first, which is fastest. If a state's list or the values that it adds to the
 * table outgrow the budget, the listing overflows, and the caller streams the steps instead. The
 * action then runs on a second cursor. So the caller can evaluate rules on its own cursor, and
 * empty its table, while the action is still running.
 */
public final class StepSource {
  /** What each listed int costs, with its copies in the memo and its share of a fingerprint. */
  private static final int BYTES_PER_INT = 24;

  private static final long LEAST_BYTES = 128 << 10;
  private static final int CHUNK_INTS = 2048;

  private final ExplorationPlan plan;
  private final StateCursor cursor;
  private final @Nullable PartialSteps partialSteps;
  private final long budgetBytes;
  private final Runnable recorder = this::record;
  private final IntList chunk = new IntList();

  /** For each part that overflowed in this state, how many steps it had taken by then. */
  private final IdentityHashMap<Part, Long> overflowed = new IdentityHashMap<>();

  private boolean hasOverflowed;
  private @Nullable StateCursor producer;
  private IntList output = chunk;
  private long taken;
  private long listedInts;
  private long tableBytesBefore;

  /** Ends an action's run from inside it. */
  private static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    Overflow() {
      super(null, null, false, false);
    }
  }

  public StepSource(ExplorationPlan plan, StateCursor cursor, long budgetBytes) {
    this.plan = plan;
    this.cursor = cursor;
    partialSteps =
        cursor.assignments == null ? null : new PartialSteps(cursor.context, cursor.assignments);
    this.budgetBytes = Math.max(LEAST_BYTES, budgetBytes);
  }

  /** Starts a listing with the whole budget. */
  public void begin() {
    listedInts = 0;
    tableBytesBefore = cursor.table.bytes();
    if (hasOverflowed()) {
      overflowed.clear();
      hasOverflowed = false;
    }
  }

  /** Appends a part's steps to a list, or none of them if the listing overflows. */
  public void list(Part part, IntList steps) {
    int start = steps.size;
    output = steps;
    taken = 0;
    try {
      cursor.takeSteps(part, recorder);
    } catch (Overflow e) {
      steps.size = start;
      overflowed.put(part, taken);
      hasOverflowed = true;
    }
  }

  private void record() {
    int start = output.size;
    if (partialSteps == null || cursor.context.pending().isEmpty()) {
      StateCursor.record(cursor.context, cursor.context.action(), output);
    } else {
      partialSteps.record(output);
    }
    taken++;
    listedInts += output.size - start;
    if (listedInts * BYTES_PER_INT > budgetBytes || tableGrowth() > budgetBytes) {
      throw new Overflow();
    }
  }

  /**
   * Appends listed steps as they are in the current state, with their deferred assignments done.
   * Returns false if the actions must be run instead, to raise an error or to overflow.
   */
  public boolean complete(int[] steps, int from, int to, IntList into) {
    PartialSteps partial = Objects.requireNonNull(partialSteps);
    for (int at = from; at < to; ) {
      at = partial.complete(steps, at, into);
      if (at < 0 || (long) into.size * BYTES_PER_INT > budgetBytes || tableGrowth() > budgetBytes) {
        return false;
      }
    }
    return true;
  }

  /** Bounds what is remembered of deferred assignments. */
  public void limitAssignments(long bytes) {
    Objects.requireNonNull(partialSteps).limit(bytes);
  }

  private long tableGrowth() {
    return cursor.table.bytes() - tableBytesBefore;
  }

  /** Whether steps are missing from what was listed since {@link #begin}. */
  public boolean hasOverflowed() {
    return hasOverflowed;
  }

  /**
   * Hands over all of a part's steps in order, a few at a time. The part has been listed before,
   * and what it printed then is not printed again.
   *
   * @param makeRoom may empty the cursor's table between two chunks; the state stays current
   */
  public void stream(Part part, Consumer<IntList> consumer, Runnable makeRoom) {
    stream(part, overflowed.getOrDefault(part, Long.MAX_VALUE), consumer, makeRoom);
  }

  /** Does the same, and prints nothing. */
  public void streamSilently(Part part, Consumer<IntList> consumer, Runnable makeRoom) {
    stream(part, Long.MAX_VALUE, consumer, makeRoom);
  }

  private void stream(Part part, long printedSteps, Consumer<IntList> consumer, Runnable makeRoom) {
    if (producer == null) {
      producer = new StateCursor(plan, 0);
    }
    StateCursor source = producer;
    Value[] state = cursor.values();
    EvalEnvironment environment = source.context.environment();
    environment.copySettings(cursor.context.environment());
    boolean wasMuted = environment.isMuted();
    environment.mute(true);
    source.clearTable();
    source.load(state, cursor.depth);
    Runnable nextChunk =
        () -> {
          makeRoom.run();
          cursor.load(state, cursor.depth);
          chunk.size = 0;
          tableBytesBefore = cursor.table.bytes();
        };
    nextChunk.run();
    taken = 0;
    source.takeSteps(
        part,
        () -> {
          cursor.append(source.context.nextState(), source.context, chunk);
          environment.mute(++taken < printedSteps || wasMuted);
          if (chunk.size > CHUNK_INTS || tableGrowth() > budgetBytes / 4) {
            consumer.accept(chunk);
            nextChunk.run();
          }
        });
    consumer.accept(chunk);
    cursor.context.clashes().takeFrom(source.context.clashes());
  }
}
