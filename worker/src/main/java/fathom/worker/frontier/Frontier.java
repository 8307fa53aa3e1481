package fathom.worker.frontier;

import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The blocks of one level, with a bit for each row. A row is <em>live</em> if its state was new.
 */
public final class Frontier {
  private static final Comparator<Block> BY_PLACE = Comparator.comparingDouble(Block::place);
  private static final long[][] NO_PAGES = {};

  private final List<Spool> spools;
  private final List<Block> blocks = new ArrayList<>();
  private final long rows;
  private final AtomicLongArray live;

  /** Takes over the spools, whose blocks fill the given number of rows. No row is live yet. */
  public Frontier(List<Spool> spools, long rows) {
    this.spools = spools;
    this.rows = rows;
    for (Spool spool : spools) {
      blocks.addAll(spool.seal());
    }
    // Expansion is fastest when similar states are adjacent. If the blocks were ordered by sender,
    // related states would drift twice as far apart with each level, so they go in the order of
    // their parents.
    blocks.sort(BY_PLACE);
    live = new AtomicLongArray(wordsOf(rows));
  }

  private Frontier(Frontier whole) {
    spools = List.of();
    rows = whole.rows;
    blocks.addAll(whole.blocks);
    live = new AtomicLongArray(whole.live.length());
  }

  private Frontier(Block block) {
    spools = List.of();
    rows = block.rows();
    blocks.add(block);
    live = new AtomicLongArray(wordsOf(rows));
  }

  /** Makes a level of one block, which stays on the heap. No row is live yet. */
  public static Frontier of(byte[] block, int rows) {
    return new Frontier(new Block(0, rows, 0, new Block.Paged(NO_PAGES, block)));
  }

  /** A view of the same blocks in which no row is live yet. It ends when this is dropped. */
  public Frontier blank() {
    return new Frontier(this);
  }

  /** The bits of up to 64 rows from {@code from} on, and below {@code end}; the first is lowest. */
  long bits(long from, long end) {
    int word = (int) (from >>> 6);
    long bits = live.getPlain(word) >>> from;
    if ((from & 63) != 0 && word + 1 < live.length()) {
      bits |= live.getPlain(word + 1) << -from;
    }
    return end - from >= Long.SIZE ? bits : bits & ((1L << (end - from)) - 1);
  }

  /** Marks rows as {@link #bits} gives them. None may be live already. */
  void markAll(long from, long bits) {
    int word = (int) (from >>> 6);
    live.getAndAdd(word, bits << from);
    if ((from & 63) != 0 && bits >>> -from != 0) {
      live.getAndAdd(word + 1, bits >>> -from);
    }
  }

  /** Marks rows from {@code from} on, 64 for each word. None may be live already. */
  public void markAll(long from, long[] words) {
    for (int i = 0; i < words.length; i++) {
      markAll(from + (long) i * Long.SIZE, words[i]);
    }
  }

  /** How many words hold a bit for each of so many rows. */
  static int wordsOf(long rows) {
    return (int) ((rows + Long.SIZE - 1) / Long.SIZE);
  }

  /** Whether the words for so many rows have no bit set past the last of them. */
  static boolean fitsRows(long[] words, int rows) {
    return rows % Long.SIZE == 0 || words[words.length - 1] >>> rows == 0;
  }

  /** Marks a row, which is unsigned, as live. No row may be marked twice. */
  public void mark(int row) {
    // Adding is one instruction, where an atomic "or" is a loop.
    live.getAndAdd(row >>> 6, 1L << row);
  }

  /** The first live row from {@code from} on, or {@code end} if there is none before that. */
  public long nextLive(long from, long end) {
    for (long row = from; row < end; row = (row | 63) + 1) {
      long rest = live.getPlain((int) (row >>> 6)) >>> row;
      if (rest != 0) {
        return Math.min(end, row + Long.numberOfTrailingZeros(rest));
      }
    }
    return end;
  }

  /** How many rows are live. */
  public long states() {
    long states = 0;
    for (int word = 0; word < live.length(); word++) {
      states += Long.bitCount(live.getPlain(word));
    }
    return states;
  }

  public List<Block> blocks() {
    return blocks;
  }

  /** How many candidates the level had. */
  public long rows() {
    return rows;
  }

  /** The size of the blocks, wherever they are. */
  public long bytes() {
    long bytes = 0;
    for (Spool spool : spools) {
      bytes += spool.bytes();
    }
    return bytes;
  }

  /** Gives the memory back and deletes the files. */
  public void drop(PagePool.Local pool) {
    for (Spool spool : spools) {
      spool.drop(pool);
    }
  }
}
