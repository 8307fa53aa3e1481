package fathom.worker.frontier;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.resource.Lz4;
import fathom.worker.resource.PagePool;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A batch of encoded states, as an explorer sealed it. A <em>row</em> is a state's position among
 * all those of its level.
 *
 * @param firstRow the row of its first state
 * @param place how far through their frontier its states' parents were; a level's blocks are sorted
 *     by this
 */
public record Block(long firstRow, int rows, float place, Content content) {
  /** Returns blocks that stand in for a part of a checkpoint, if they have all its rows. */
  public static List<Block> checked(List<Block> kept, SectionPart part) {
    long rows = kept.stream().mapToLong(Block::rows).sum();
    if (rows != part.states()) {
      throw new IllegalStateException(
          "%d states were kept of %s, which has %d"
              .formatted(rows, part.firstExtent(), part.states()));
    }
    return kept;
  }

  /** Where a block's bytes are kept. */
  public sealed interface Content {
    /** Returns the bytes, which nobody may change. */
    byte[] read(IoBuffer buffer);
  }

  /** Whole pages of the pool, and the bytes that are left over. */
  record Paged(long[][] pages, byte[] tail) implements Content {
    static Paged of(byte[] bytes, PagePool.Local pool) {
      long[][] pages = new long[bytes.length / PagePool.PAGE_BYTES][];
      if (pages.length == 0) {
        return new Paged(pages, bytes);
      }
      LongBuffer source = longs(bytes);
      for (int i = 0; i < pages.length; i++) {
        pages[i] = pool.take();
        source.get(pages[i]);
      }
      return new Paged(
          pages, Arrays.copyOfRange(bytes, pages.length * PagePool.PAGE_BYTES, bytes.length));
    }

    @Override
    public byte[] read(IoBuffer buffer) {
      if (pages.length == 0) {
        return tail;
      }
      byte[] bytes = new byte[pages.length * PagePool.PAGE_BYTES + tail.length];
      LongBuffer target = longs(bytes);
      for (long[] page : pages) {
        target.put(page);
      }
      System.arraycopy(tail, 0, bytes, bytes.length - tail.length, tail.length);
      return bytes;
    }
  }

  /** An extent of a spool's file, compressed if it is shorter than {@code lengthBytes}. */
  record Spilled(SpillFile.Extent extent, int lengthBytes) implements Content {
    @Override
    public byte[] read(IoBuffer buffer) {
      byte[] bytes = new byte[extent.length()];
      extent.read(bytes, buffer);
      return Lz4.unpack(bytes, lengthBytes);
    }
  }

  static LongBuffer longs(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
  }
}
