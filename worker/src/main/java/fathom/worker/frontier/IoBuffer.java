package fathom.worker.frontier;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One thread's native buffer for spill files, allocated at first use. */
public final class IoBuffer {
  private final int sizeBytes;
  private @Nullable ByteBuffer buffer;

  public IoBuffer(int sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  /** Returns the buffer, whose address and capacity suit direct reads and writes. */
  ByteBuffer get(int alignmentBytes) {
    if (buffer == null) {
      buffer =
          ByteBuffer.allocateDirect(sizeBytes + 2 * alignmentBytes).alignedSlice(alignmentBytes);
    }
    return buffer;
  }
}
