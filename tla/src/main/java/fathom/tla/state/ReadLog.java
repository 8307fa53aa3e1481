package fathom.tla.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Records what a run reads, in order and each thing once. A read is a {@link
 * StateVectors#position}, or the negative code of a {@link Query}.
 *
 * <p>All that is remembered under reads holds for one <em>epoch</em>. A change that makes the same
 * code read differently, such as a slot that becomes flat, ends the epoch.
 */
public final class ReadLog {
  private final StateVectors state;
  private Query[] queries = new Query[16];
  private int queryCount;
  private boolean[] wasRead = new boolean[0];
  private @Nullable IntList reads;
  private int first;
  private boolean factors = true;
  private boolean alwaysFactors;
  private long epoch;
  private boolean isEpochOver;

  /** A recording that waits for another, inside it, to end. */
  public record Outer(@Nullable IntList reads, int first, int count, boolean factors) {}

  ReadLog(StateVectors state) {
    this.state = state;
  }

  public long epoch() {
    return epoch;
  }

  /** Has the epoch end at the next call of {@link #settle}. */
  public void endEpoch() {
    isEpochOver = true;
  }

  /** Starts a new epoch if one is due, and returns the present one. No run may be under way. */
  public long settle() {
    if (isEpochOver) {
      isEpochOver = false;
      Arrays.fill(queries, 0, queryCount, null);
      queryCount = 0;
      epoch++;
    }
    return epoch;
  }

  public boolean isRecording() {
    return reads != null;
  }

  /** Returns how many reads the run has made. */
  public int count() {
    return reads == null ? 0 : reads.size - first;
  }

  /** Whether the run may depend on the results of operators, in place of what those read. */
  public boolean factors() {
    return factors;
  }

  /** Has every run {@linkplain #factors factor}, so that a small test can reach that code. */
  public void factorAlways() {
    alwaysFactors = true;
  }

  /** Starts to append reads to a list. Until {@link #stop}, any recording under way sees none. */
  public Outer start(IntList into, boolean isFactored) {
    Outer outer = new Outer(reads, first, count(), factors);
    factors = isFactored || alwaysFactors;
    mark(false, count());
    reads = into;
    first = into.size;
    return outer;
  }

  public void stop(Outer outer) {
    mark(false, count());
    reads = outer.reads;
    first = outer.first;
    factors = outer.factors;
    mark(true, outer.count);
  }

  private void mark(boolean isRead, int count) {
    for (int i = first; reads != null && i < first + count; i++) {
      int read = reads.items[i];
      if (read >= 0) {
        wasRead[read] = isRead;
      } else {
        query(read).wasRead = isRead;
      }
    }
  }

  void add(int position) {
    if (reads != null && !hasRead(position)) {
      if (position >= wasRead.length) {
        wasRead = Arrays.copyOf(wasRead, 2 * position + 16);
      }
      wasRead[position] = true;
      reads.add(position);
    }
  }

  /** Appends a slot's new id to a step, unless the step is known to leave the slot as it is. */
  void write(int slot, int id, IntList changes) {
    if (id != state.id(slot) || !knows(slot)) {
      changes.add(id);
    }
  }

  /** Whether a slot has its present id in every state that the run's steps will serve. */
  public boolean knows(int slot) {
    return reads == null || hasRead(StateVectors.position(slot, false));
  }

  private boolean hasRead(int position) {
    return position < wasRead.length && wasRead[position];
  }

  /** Records a query, and returns its answer. */
  public int ask(Query query) {
    int answer = query.answer(state);
    if (!query.wasRead) {
      append(query);
    }
    return answer;
  }

  /** Records a query even if it was asked before. */
  public void append(Query query) {
    if (reads != null) {
      if (query.epoch != epoch) {
        query.epoch = epoch;
        query.code = ~queryCount;
        if (queryCount == queries.length) {
          queries = Arrays.copyOf(queries, 2 * queryCount);
        }
        queries[queryCount++] = query;
      }
      query.wasRead = true;
      reads.add(query.code);
    }
  }

  public Query query(int read) {
    return queries[~read];
  }

  /** Returns what a read gives in the present state. */
  public int answer(int read) {
    return read >= 0 ? state.ordinals[read] : query(read).answer(state);
  }
}
