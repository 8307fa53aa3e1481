package fathom.worker.liveness.paged;

import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.zip.CRC32C;

/** A file of equal slots, each for one page. Their checksums stay in memory. */
final class PageFile implements AutoCloseable {
  private final WorkDirectory directory;
  private final Path path;
  private final FileChannel channel;
  private final ByteBuffer buffer;
  private final LongBuffer longs;
  private final CRC32C crc = new CRC32C();
  private final BitSet free = new BitSet();
  private int slots;

  PageFile(WorkDirectory directory, int pageLongs) {
    this.directory = directory;
    path = directory.newFile("pages");
    int alignmentBytes = directory.alignmentBytes();
    int slotBytes = Math.max(alignmentBytes, pageLongs * Long.BYTES);
    buffer =
        ByteBuffer.allocateDirect(slotBytes + 2 * alignmentBytes)
            .alignedSlice(alignmentBytes)
            .slice(0, slotBytes)
            .order(ByteOrder.nativeOrder());
    longs = buffer.asLongBuffer();
    channel = directory.create(path);
  }

  int takeSlot() {
    if (free.isEmpty()) {
      slots++;
      directory.count(buffer.capacity());
      return slots - 1;
    }
    int slot = free.length() - 1;
    free.clear(slot);
    return slot;
  }

  void giveSlot(int slot) {
    free.set(slot);
  }

  /** Writes a page, and returns its checksum. */
  int write(int slot, long[] page) {
    longs.put(0, page);
    try {
      for (buffer.clear(); buffer.hasRemaining(); ) {
        channel.write(buffer, offsetOf(slot) + buffer.position());
      }
    } catch (IOException e) {
      throw new WorkerFault("cannot write " + path, e);
    }
    return checksum();
  }

  void read(int slot, int checksum, long[] page) {
    try {
      for (buffer.clear(); buffer.hasRemaining(); ) {
        if (channel.read(buffer, offsetOf(slot) + buffer.position()) < 0) {
          throw new WorkerFault(path + " is damaged: it ends too early");
        }
      }
    } catch (IOException e) {
      throw new WorkerFault("cannot read " + path, e);
    }
    if (checksum() != checksum) {
      throw new WorkerFault(path + " is damaged: wrong checksum at byte " + offsetOf(slot));
    }
    longs.get(0, page);
  }

  private long offsetOf(int slot) {
    return (long) slot * buffer.capacity();
  }

  private int checksum() {
    crc.reset();
    crc.update(buffer.clear());
    return (int) crc.getValue();
  }

  /** Deletes the file. */
  @Override
  public void close() {
    directory.discard(path, channel, offsetOf(slots));
    slots = 0;
  }
}
