package fathom.worker.frontier;

import fathom.worker.resource.WorkerFault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A range of one worker's frontier, for another worker to expand. It is encoded as the number of
 * its states, the number of the block's rows, a bit for each row, and the block.
 *
 * @param liveBits the first row's bit is the lowest of the first word
 */
public record StolenWork(int rows, long[] liveBits, byte[] block) {
  public static byte[] encode(FrontierPartition.RowRange range, IoBuffer buffer) {
    Block whole = range.block();
    byte[] content = whole.content().read(buffer);
    long[] words = new long[Frontier.wordsOf(whole.rows())];
    Frontier level = range.level();
    long end = range.to();
    for (long row = level.nextLive(range.from(), end);
        row < end;
        row = level.nextLive(row + 1, end)) {
      int index = (int) (row - whole.firstRow());
      words[index / Long.SIZE] |= 1L << index;
    }
    byte[] bytes = new byte[2 * Integer.BYTES + words.length * Long.BYTES + content.length];
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt((int) range.states()).putInt(whole.rows());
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
      throw new WorkerFault(
          "stolen work of " + bytes.length + " bytes cannot have " + rows + " rows");
    }
    long[] words = new long[Frontier.wordsOf(rows)];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.getLong();
    }
    if (!Frontier.fitsRows(words, rows)) {
      throw new WorkerFault("stolen work has a live bit with no state");
    }
    byte[] block = new byte[in.remaining()];
    in.get(block);
    return new StolenWork(rows, words, block);
  }
}
