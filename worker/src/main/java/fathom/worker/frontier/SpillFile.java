package fathom.worker.frontier;

import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A file of one level that one thread appends to, and that any thread may read after a flush. The
 * offsets and checksums of its extents stay in memory, so no other process can read it.
 */
final class SpillFile implements AutoCloseable {
  private final WorkDirectory directory;
  private final Path path;
  private final FileChannel channel;
  private final int alignmentBytes;
  private final ByteBuffer pending;
  private long writtenBytes;

  /** Some bytes of a spill file. */
  record Extent(SpillFile file, long offset, int length, int checksum) {
    /** Copies the bytes to the front of an array. */
    void read(byte[] into, IoBuffer buffer) {
      file.read(this, into, buffer.get(file.alignmentBytes));
    }
  }

  SpillFile(WorkDirectory directory, String extension, IoBuffer buffer) {
    this.directory = directory;
    path = directory.newFile(extension);
    alignmentBytes = directory.alignmentBytes();
    pending = buffer.get(alignmentBytes).clear();
    channel = directory.create(path);
  }

  Extent append(byte[] bytes, int length) {
    long offset = writtenBytes + pending.position();
    int done = 0;
    while (done < length) {
      int step = Math.min(length - done, pending.remaining());
      pending.put(bytes, done, step);
      done += step;
      if (!pending.hasRemaining()) {
        flush();
      }
    }
    return new Extent(this, offset, length, checksum(bytes, length));
  }

  void flush() {
    pending.limit((int) alignUp(pending.position())).position(0);
    try {
      while (pending.hasRemaining()) {
        int bytes = channel.write(pending, writtenBytes);
        writtenBytes += bytes;
        directory.count(bytes);
      }
    } catch (IOException e) {
      throw new WorkerFault("cannot write " + path, e);
    }
    pending.clear();
  }

  private void read(Extent extent, byte[] into, ByteBuffer buffer) {
    int done = 0;
    while (done < extent.length) {
      int skip = (int) ((extent.offset + done) % alignmentBytes);
      buffer.clear().limit((int) Math.min(buffer.capacity(), alignUp(skip + extent.length - done)));
      int step = Math.min(extent.length - done, fill(buffer, extent.offset + done - skip) - skip);
      if (step <= 0) {
        throw new WorkerFault(path + " is damaged: it ends too early");
      }
      buffer.get(skip, into, done, step);
      done += step;
    }
    if (checksum(into, extent.length) != extent.checksum) {
      throw new WorkerFault(path + " is damaged: wrong checksum at byte " + extent.offset);
    }
  }

  private int fill(ByteBuffer buffer, long offset) {
    try {
      return channel.read(buffer, offset);
    } catch (IOException e) {
      throw new WorkerFault("cannot read " + path, e);
    }
  }

  private long alignUp(int bytes) {
    return ((long) bytes + alignmentBytes - 1) / alignmentBytes * alignmentBytes;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  /** Deletes the file. */
  @Override
  public void close() {
    long bytes = writtenBytes;
    writtenBytes = 0;
    directory.discard(path, channel, bytes);
  }
}
