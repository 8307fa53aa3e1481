package fathom.worker.candidates;

import fathom.worker.frontier.Frontier;
import fathom.worker.resource.WorkerFault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * References to states that the worker who found them retains. It is a list of little-endian ints:
 * the number of states, the sender's number, and each state's row at the sender. Checkpoints hold
 * these bytes.
 */
public final class StateRefs {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final ByteBuffer content;

  public StateRefs(byte[] bytes) {
    content = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES
        || bytes.length != HEADER_BYTES + (long) size() * Integer.BYTES) {
      throw new WorkerFault(bytes.length + " bytes are no list of state references");
    }
  }

  /** Encodes the first {@code count} rows. */
  static byte[] encode(int sender, int[] rows, int count) {
    byte[] bytes = new byte[at(count)];
    ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(count).putInt(sender).asIntBuffer().put(rows, 0, count);
    return bytes;
  }

  private static int at(int index) {
    return HEADER_BYTES + index * Integer.BYTES;
  }

  int size() {
    return content.getInt(0);
  }

  public int sender() {
    return content.getInt(Integer.BYTES);
  }

  long row(int index) {
    return Integer.toUnsignedLong(content.getInt(at(index)));
  }

  /**
   * Encodes those of its references that are live in the deduplicated level, where they start at
   * {@code firstRow}.
   */
  public byte[] answer(Frontier level, long firstRow) {
    int[] fresh = new int[size()];
    int count = 0;
    long end = firstRow + fresh.length;
    for (long at = level.nextLive(firstRow, end); at < end; at = level.nextLive(at + 1, end)) {
      fresh[count++] = (int) row((int) (at - firstRow));
    }
    return encode(sender(), fresh, count);
  }
}
