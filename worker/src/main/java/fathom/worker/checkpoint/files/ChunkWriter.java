package fathom.worker.checkpoint.files;

import fathom.protocol.checkpoint.Extent;
import fathom.storage.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes one file of a checkpoint, extent after extent. An item never straddles two chunks. */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk is made by ByteBuffer.allocate.
public final class ChunkWriter {
  private static final int CHUNK_BYTES = 256 << 10;

  private final CheckpointFiles files;
  private final String file;
  private ByteBuffer chunk =
      CheckpointFiles.allocate(CheckpointFiles.HEADER_BYTES).position(CheckpointFiles.HEADER_BYTES);
  private Store.@Nullable Upload upload;
  private long extentOffset;
  private long offset;

  /** The file is created only when its first chunk is written. */
  public ChunkWriter(CheckpointFiles files, String extension) {
    this.files = files;
    file = files.newName(extension);
  }

  /** Returns a little-endian buffer in the heap, with room for one item of this size. */
  public ByteBuffer room(int bytes) {
    if (chunk.position() + bytes > CHUNK_BYTES) {
      flush();
    }
    if (chunk.remaining() < bytes) {
      int size = Math.max(chunk.position() + bytes, Math.min(CHUNK_BYTES, 4 * chunk.capacity()));
      chunk = CheckpointFiles.allocate(size).put(chunk.flip());
    }
    return chunk;
  }

  /** Ends the extent, which holds the items since the last call. */
  public Extent endExtent() {
    flush();
    var extent = new Extent(file, extentOffset, offset - extentOffset);
    extentOffset = offset;
    return extent;
  }

  private void flush() {
    int contentBytes = chunk.position() - CheckpointFiles.HEADER_BYTES;
    if (contentBytes == 0) {
      return;
    }
    chunk.putInt(0, contentBytes).putInt(Integer.BYTES, ~contentBytes);
    chunk.putInt(
        2 * Integer.BYTES, CheckpointFiles.checksum(file, offset, chunk.array(), contentBytes));
    try {
      if (upload == null) {
        upload = files.upload(file);
      }
      upload.write(chunk.flip());
    } catch (IOException e) {
      throw files.fault(e);
    }
    offset += CheckpointFiles.HEADER_BYTES + contentBytes;
    chunk.clear().position(CheckpointFiles.HEADER_BYTES);
  }

  /** Returns once the file is durable. */
  public void finish() {
    try (Store.Upload whole = upload) {
      upload = null;
      if (whole != null) {
        whole.finish();
      }
    } catch (IOException e) {
      throw files.fault(e);
    }
  }

  /** Removes the file, unless it is finished. */
  public void abandon() {
    try {
      if (upload != null) {
        upload.close();
      }
    } catch (IOException leftOver) {
      // No checkpoint names it, so the coordinator removes it in time.
    }
  }
}
