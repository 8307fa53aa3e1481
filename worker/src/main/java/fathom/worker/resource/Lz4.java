package fathom.worker.resource;

import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** Compresses blocks in pure Java: the native codec would unpack itself into the temp directory. */
public final class Lz4 {
  /** LZ4 spends at least a byte on each 255 of a match. */
  private static final long MAX_EXPANSION = 255;

  private Lz4() {}

  /** Returns the block compressed, or the block itself if that would save less than a quarter. */
  public static byte[] pack(byte[] block) {
    byte[] packed = LZ4Factory.safeInstance().fastCompressor().compress(block);
    return packed.length < block.length - block.length / 4 ? packed : block;
  }

  /** Undoes {@link #pack}, given the length of the original block. */
  public static byte[] unpack(byte[] packed, int lengthBytes) {
    if (packed.length == lengthBytes) {
      return packed;
    }
    if (lengthBytes <= MAX_EXPANSION * packed.length) {
      byte[] block = new byte[lengthBytes];
      try {
        if (LZ4Factory.safeInstance().safeDecompressor().decompress(packed, block) == lengthBytes) {
          return block;
        }
      } catch (LZ4Exception | IndexOutOfBoundsException e) {
        throw new WorkerFault("a compressed block is damaged", e);
      }
    }
    throw new WorkerFault("a compressed block has the wrong length");
  }
}
