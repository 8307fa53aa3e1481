package fathom.worker.checkpoint.files;

import fathom.protocol.checkpoint.Extent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads the items of an extent. No byte is returned before its chunk's checksum is verified. */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk is made by ByteBuffer.allocate.
public final class ChunkReader implements AutoCloseable {
  private final CheckpointFiles files;
  private final Extent extent;
  private InputStream in;
  private ByteBuffer chunk = CheckpointFiles.allocate(CheckpointFiles.HEADER_BYTES).limit(0);
  private long offset;

  public ChunkReader(CheckpointFiles files, Extent extent) {
    this.files = files;
    this.extent = extent;
    in = files.open(extent, extent.offset());
    offset = extent.offset();
  }

  public boolean hasNext() {
    return chunk.hasRemaining() || offset < extent.offset() + extent.bytes();
  }

  /** Returns a little-endian buffer in the heap, from which the caller takes so many bytes. */
  public ByteBuffer next(long bytes) {
    if (bytes > 0 && !chunk.hasRemaining()) {
      load();
    }
    require(bytes >= 0 && bytes <= chunk.remaining(), "an item of a wrong length");
    return chunk;
  }

  /** Takes a number of elements, and makes sure that so many of the given size follow. */
  public int nextCount(int elementBytes) {
    int count = next(Integer.BYTES).getInt();
    require(count >= 0 && (long) count * elementBytes <= chunk.remaining(), "a wrong count");
    return count;
  }

  /** Takes a length, and so many bytes. */
  public byte[] nextBytes() {
    byte[] bytes = new byte[nextCount(1)];
    chunk.get(bytes);
    return bytes;
  }

  /** Reports the file as damaged, unless what was read from it makes sense. */
  public void require(boolean makesSense, String otherwise) {
    if (!makesSense) {
      throw files.damage(extent, otherwise + " before byte " + offset);
    }
  }

  /**
   * A server closes a download that has been idle for long, which happens while other parts are
   * merged. So each chunk gets a second try, on a new connection.
   */
  private void load() {
    try {
      readChunk();
    } catch (IOException ended) {
      close();
      in = files.open(extent, offset);
      try {
        readChunk();
      } catch (IOException e) {
        throw files.readFault(extent, e);
      }
    }
  }

  private void readChunk() throws IOException {
    fill(0, CheckpointFiles.HEADER_BYTES);
    int contentBytes = chunk.clear().getInt(0);
    int checksum = chunk.getInt(2 * Integer.BYTES);
    long leftBytes = extent.offset() + extent.bytes() - offset - CheckpointFiles.HEADER_BYTES;
    // The length is checked by itself, or a damaged one would be reported as a lack of memory.
    if (chunk.getInt(Integer.BYTES) != ~contentBytes
        || contentBytes <= 0
        || contentBytes > leftBytes) {
      throw files.damage(extent, "a wrong length at byte " + offset);
    }
    int bytes = CheckpointFiles.HEADER_BYTES + contentBytes;
    if (chunk.capacity() < bytes) {
      chunk = CheckpointFiles.allocate(bytes);
    }
    fill(CheckpointFiles.HEADER_BYTES, contentBytes);
    if (CheckpointFiles.checksum(extent.file(), offset, chunk.array(), contentBytes) != checksum) {
      throw files.damage(extent, "a wrong checksum at byte " + offset);
    }
    chunk.limit(bytes).position(CheckpointFiles.HEADER_BYTES);
    offset += bytes;
  }

  private void fill(int from, int bytes) throws IOException {
    if (in.readNBytes(chunk.array(), from, bytes) < bytes) {
      throw files.damage(extent, "it ends too early");
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException broken) {
      // Every byte that was handed out has been checked, so nothing is lost.
    }
  }
}
