package fathom.worker.frontier;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Divides a frontier among threads, so that each range of rows is claimed once. A thread works
 * through its share from the front, and when that is empty it steals the back half of the longest
 * share. So it mostly expands neighbouring states, whose common successors its cache drops.
 */
public final class FrontierPartition {
  /** Blocks are cut until each thread has about this many ranges, since one state can be costly. */
  private static final int RANGES_PER_THREAD = 16;

  private final Frontier frontier;
  private final List<Block> blocks;
  private final boolean isStolen;
  private final int cuts;
  private final int[] next;
  private final int[] end;

  /** The unprocessed ends of the ranges that threads were working on when their time was up. */
  private final Deque<RowRange> returned = new ArrayDeque<>();

  /**
   * The rows of a block from {@code from} up to {@code to}, which is not included.
   *
   * @param place how far through the frontier it is, from 0 to 1; stolen work lies outside that
   *     interval
   */
  public record RowRange(Frontier level, Block block, long from, long to, float place) {
    /** How many of its rows are live. */
    public long states() {
      long states = 0;
      for (long row = from; row < to; row += Long.SIZE) {
        states += Long.bitCount(level.bits(row, to));
      }
      return states;
    }

    /** Whether it ends in the same block where the other begins. */
    public boolean precedes(RowRange other) {
      return block == other.block && to == other.from;
    }

    /** The part of it from a row on. */
    public RowRange startingAt(long row) {
      return new RowRange(level, block, row, to, place);
    }

    /** Joins it with a range that it precedes. */
    public RowRange through(RowRange other) {
      return new RowRange(level, block, from, other.to, place);
    }
  }

  /** If the blocks were stolen from other workers, their ranges keep the places that those gave. */
  public FrontierPartition(Frontier frontier, int threads, boolean isStolen) {
    this.isStolen = isStolen;
    this.frontier = frontier;
    blocks = frontier.blocks();
    long wanted = threads == 1 ? 1 : Math.min(frontier.rows(), RANGES_PER_THREAD * 1L * threads);
    cuts = (int) Math.max(1, wanted / Math.max(1, blocks.size()));
    next = new int[threads];
    end = new int[threads];
    end[0] = blocks.size() * cuts;
  }

  public Frontier frontier() {
    return frontier;
  }

  /** Whether every range is claimed. */
  public synchronized boolean isEmpty() {
    return returned.isEmpty() && Arrays.equals(next, end);
  }

  /** Claims the last range of the frontier that is not taken; null if all are. */
  public synchronized @Nullable RowRange claimLast() {
    int last = -1;
    for (int thread = 0; thread < next.length; thread++) {
      if (next[thread] < end[thread] && (last < 0 || end[thread] > end[last])) {
        last = thread;
      }
    }
    return last < 0 ? returned.pollLast() : range(--end[last]);
  }

  /** Claims the thread's next range; null if all are taken. */
  public synchronized @Nullable RowRange claim(int thread) {
    if (!returned.isEmpty()) {
      return returned.remove();
    }
    if (next[thread] == end[thread] && !steal(thread)) {
      return null;
    }
    return range(next[thread]++);
  }

  /** Takes back the end of a claimed range, which will be claimed again before any other. */
  public synchronized void giveBack(RowRange rest) {
    returned.add(rest);
  }

  /** A view of the frontier in which only the states of unclaimed ranges are live. */
  public synchronized Frontier rest() {
    Frontier rest = frontier.blank();
    for (int thread = 0; thread < next.length; thread++) {
      for (int unit = next[thread]; unit < end[thread]; unit++) {
        copyLiveRows(range(unit), rest);
      }
    }
    returned.forEach(range -> copyLiveRows(range, rest));
    return rest;
  }

  private void copyLiveRows(RowRange range, Frontier into) {
    for (long row = range.from(); row < range.to(); row += Long.SIZE) {
      into.markAll(row, frontier.bits(row, range.to()));
    }
  }

  private RowRange range(int unit) {
    Block block = blocks.get(unit / cuts);
    long cut = unit % cuts;
    return new RowRange(
        frontier,
        block,
        block.firstRow() + block.rows() * cut / cuts,
        block.firstRow() + block.rows() * (cut + 1) / cuts,
        isStolen ? block.place() : (float) unit / (blocks.size() * cuts));
  }

  private boolean steal(int thief) {
    int victim = 0;
    for (int thread = 1; thread < next.length; thread++) {
      if (end[thread] - next[thread] > end[victim] - next[victim]) {
        victim = thread;
      }
    }
    if (next[victim] == end[victim]) {
      return false;
    }
    end[thief] = end[victim];
    end[victim] = (next[victim] + end[victim]) >>> 1;
    next[thief] = end[victim];
    return true;
  }
}
