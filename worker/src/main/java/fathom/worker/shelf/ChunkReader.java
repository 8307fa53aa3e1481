package fathom.worker.shelf;

import fathom.protocol.checkpoint.Extent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads the items of an extent. No byte is handed out before its chunk's checksum has held. */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk is made by ByteBuffer.allocate.
public final class ChunkReader implements AutoCloseable {
  private final Shelf shelf;
  private final Extent extent;
  private final InputStream in;
  private ByteBuffer chunk = Shelf.allocate(Shelf.HEADER_BYTES).limit(0);
  private long offset;

  ChunkReader(Shelf shelf, Extent extent, InputStream in) {
    this.shelf = shelf;
    this.extent = extent;
    this.in = in;
    offset = extent.offset();
  }

  public boolean hasNext() {
    return chunk.hasRemaining() || offset < extent.offset() + extent.bytes();
  }

  /** Returns a little-endian buffer in the heap, at the next item, which the caller takes whole. */
  public ByteBuffer next() {
    if (!chunk.hasRemaining()) {
      load();
    }
    return chunk;
  }

  private void load() {
    fill(0, Shelf.HEADER_BYTES);
    int contentBytes = chunk.clear().getInt(0);
    int checksum = chunk.getInt(2 * Integer.BYTES);
    long leftBytes = extent.offset() + extent.bytes() - offset - Shelf.HEADER_BYTES;
    // The length is checked by itself, or a damaged one would be reported as a lack of memory.
    if (chunk.getInt(Integer.BYTES) != ~contentBytes
        || contentBytes <= 0
        || contentBytes > leftBytes) {
      throw shelf.damage(extent, "a wrong length at byte " + offset);
    }
    int bytes = Shelf.HEADER_BYTES + contentBytes;
    if (chunk.capacity() < bytes) {
      chunk = Shelf.allocate(bytes);
    }
    fill(Shelf.HEADER_BYTES, contentBytes);
    if (Shelf.checksum(extent.file(), offset, chunk.array(), contentBytes) != checksum) {
      throw shelf.damage(extent, "a wrong checksum at byte " + offset);
    }
    chunk.limit(bytes).position(Shelf.HEADER_BYTES);
    offset += bytes;
  }

  private void fill(int from, int bytes) {
    try {
      if (in.readNBytes(chunk.array(), from, bytes) < bytes) {
        throw shelf.damage(extent, "it ends too early");
      }
    } catch (IOException e) {
      throw shelf.readFault(extent, e);
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw shelf.fault(e);
    }
  }
}
