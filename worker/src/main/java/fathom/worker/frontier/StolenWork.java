package fathom.worker.frontier;

import fathom.worker.resource.WorkerFault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A stretch of one worker's frontier, for another to expand. It travels as the number of its states
 * and of the block's rows, a bit for each row, and the block.
 */
public final class StolenWork {
  private final int rows;
  private final long[] liveBits;
  private final byte[] block;

  private StolenWork(int rows, long[] liveBits, byte[] block) {
    this.rows = rows;
    this.liveBits = liveBits;
    this.block = block;
  }

  public static byte[] encode(FrontierPartition.Stretch stretch, IoBuffer buffer) {
    Block whole = stretch.block();
    byte[] content = whole.content().read(buffer);
    long[] words = new long[Frontier.wordsOf(whole.rows())];
    Frontier level = stretch.level();
    long end = stretch.to();
    for (long row = level.nextLive(stretch.from(), end);
        row < end;
        row = level.nextLive(row + 1, end)) {
      int index = (int) (row - whole.firstRow());
      words[index / Long.SIZE] |= 1L << index;
    }
    byte[] bytes = new byte[2 * Integer.BYTES + words.length * Long.BYTES + content.length];
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt((int) stretch.states()).putInt(whole.rows());
    for (long word : words) {
      out.putLong(word);
    }
    out.put(content);
    return bytes;
  }

  public static StolenWork decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(Integer.BYTES);
    int rows = in.getInt();
    if (rows < 0 || (long) Frontier.wordsOf(rows) * Long.BYTES > in.remaining()) {
      throw new WorkerFault("a loan of " + bytes.length + " bytes cannot have " + rows + " rows");
    }
    long[] words = new long[Frontier.wordsOf(rows)];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.getLong();
    }
    if (!Frontier.fitsRows(words, rows)) {
      throw new WorkerFault("a loan has a live bit with no state");
    }
    byte[] block = new byte[in.remaining()];
    in.get(block);
    return new StolenWork(rows, words, block);
  }

  public int rows() {
    return rows;
  }

  /** The first row's bit is the lowest of the first word. */
  public long[] liveBits() {
    return liveBits;
  }

  public byte[] block() {
    return block;
  }
}
