package fathom.worker.frontier;

import fathom.worker.resource.Lz4;
import fathom.worker.resource.MemoryQuota;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.WorkDirectory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of blocks that one thread appends to: in memory while the quota allows, then in a file.
 */
public final class Spool {
  private static final int OBJECT_BYTES = 96;

  /** After a block that did not shrink, this many are written without trying to compress them. */
  private static final int UNTRIED_BLOCKS = 63;

  private final MemoryQuota memory;
  private final WorkDirectory directory;
  private final IoBuffer buffer;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable SpillFile file;
  private long memoryBytes;
  private long bytes;
  private int untried;

  public Spool(MemoryQuota memory, WorkDirectory directory, IoBuffer buffer) {
    this.memory = memory;
    this.directory = directory;
    this.buffer = buffer;
  }

  /** Adds and returns a block. {@code compresses} says whether to try to shrink it for the file. */
  public Block append(
      byte[] block, long firstRow, int rows, float place, boolean compresses, PagePool.Local pool) {
    bytes += block.length;
    long neededBytes = (long) block.length + OBJECT_BYTES;
    if (memory.tryTake(neededBytes)) {
      memoryBytes += neededBytes;
      return add(new Block(firstRow, rows, place, Block.Paged.of(block, pool)));
    }
    if (file == null) {
      file = new SpillFile(directory, "spool", buffer);
    }
    SpillFile target = file;
    byte[] stored = compresses ? pack(block) : block;
    Block.Content content = new Block.Spilled(target.append(stored, stored.length), block.length);
    return add(new Block(firstRow, rows, place, content));
  }

  private Block add(Block block) {
    blocks.add(block);
    return block;
  }

  private byte[] pack(byte[] block) {
    if (untried > 0) {
      untried--;
      return block;
    }
    byte[] packed = Lz4.pack(block);
    untried = packed == block ? UNTRIED_BLOCKS : 0;
    return packed;
  }

  /** The size of the blocks as they came, wherever they are now. */
  public long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return blocks.isEmpty();
  }

  /** Makes the blocks so far readable, and returns them in the order in which they came. */
  public List<Block> seal() {
    if (file != null) {
      file.flush();
    }
    return blocks;
  }

  /** Gives the memory back and deletes the file. */
  public void drop(PagePool.Local pool) {
    for (Block block : blocks) {
      if (block.content() instanceof Block.Paged paged) {
        for (long[] page : paged.pages()) {
          pool.give(page);
        }
      }
    }
    blocks.clear();
    memory.give(memoryBytes);
    memoryBytes = 0;
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
