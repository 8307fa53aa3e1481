package fathom.worker.candidates;

import fathom.worker.frontier.Frontier;
import fathom.worker.resource.WorkerFault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Stands in for the states of some candidates, which stay with the worker that found them. It is a
 * list of little-endian ints: the number of states, their keeper, and each one's row there.
 * Checkpoints hold these bytes.
 */
public final class StateRefs {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final ByteBuffer content;

  public StateRefs(byte[] bytes) {
    content = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length < HEADER_BYTES
        || bytes.length != HEADER_BYTES + (long) size() * Integer.BYTES) {
      throw new WorkerFault(bytes.length + " bytes are no slip");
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

  /** Encodes its live part, given where it stands among the settled slips. */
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
