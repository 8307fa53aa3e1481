package fathom.worker.checkpoint.files;

import fathom.protocol.checkpoint.Extent;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the items of an extent. No byte is returned before its chunk's checksum is verified. */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk is made by ByteBuffer.allocate.
public final class ChunkReader {
  private final CheckpointFiles files;
  private final Extent extent;
  private final ReadAhead source;

  // The piece that is being read, and how much of it has been.
  private Download.@Nullable Piece piece;
  private int pieceBytes;

  private ByteBuffer chunk = CheckpointFiles.allocate(CheckpointFiles.HEADER_BYTES).limit(0);
  private long offset;

  /** Begins to read the extent that is next in a plan. The caller must read it to its end. */
  public ChunkReader(ReadAhead source, Extent extent) {
    this.source = source;
    this.extent = extent;
    files = source.files();
    offset = extent.offset();
  }

  public boolean hasNext() {
    return chunk.hasRemaining() || offset < extent.offset() + extent.bytes();
  }

  /** Returns a little-endian buffer in the heap, from which the caller takes so many bytes. */
  public ByteBuffer next(long bytes) {
    if (bytes > 0 && !chunk.hasRemaining()) {
      readChunk();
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

  private void readChunk() {
    long leftBytes = extent.offset() + extent.bytes() - offset - CheckpointFiles.HEADER_BYTES;
    if (leftBytes < 0) {
      throw files.damage(extent, "it ends too early");
    }
    fill(0, CheckpointFiles.HEADER_BYTES);
    int contentBytes = chunk.clear().getInt(0);
    int checksum = chunk.getInt(2 * Integer.BYTES);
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

  private void fill(int from, int bytes) {
    for (int done = 0; done < bytes; ) {
      Download.Piece current = piece != null ? piece : source.take(extent);
      int count = Math.min(bytes - done, current.filled - pieceBytes);
      if (count == 0) {
        throw files.damage(extent, "it ends too early");
      }
      System.arraycopy(current.bytes, pieceBytes, chunk.array(), from + done, count);
      done += count;
      pieceBytes += count;
      piece = current;
      if (pieceBytes == current.length) {
        source.release(current);
        piece = null;
        pieceBytes = 0;
      }
    }
  }
}
