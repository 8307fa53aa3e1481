package fathom.worker.frontier;

import fathom.model.Explorer;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.resource.PagePool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A frontier as parts of a checkpoint. Any worker can expand any state, so a part is just some
 * blocks, each with its live bits. A second extent, if there is one, has the bits of the states
 * that are still to be expanded; only that is written again while the level lasts.
 */
public final class SavedLevel {
  /**
   * A level is saved in up to this many slices, so that more workers can share it after a restore.
   */
  private static final int MAX_SLICES = 64;

  private SavedLevel() {}

  /**
   * Consecutive blocks of a frontier.
   *
   * @param saved where the blocks and their live bits are; null if they are not in the store
   */
  public record Slice(int from, int to, @Nullable Extent saved) {}

  /** A frontier that was read, the view of what is left of it, and where its blocks came from. */
  public record Restored(Frontier frontier, Frontier untaken, List<Slice> slices) {}

  /** A saved slice of a frontier from the last epoch, which need not be read from the store. */
  public record Kept(Frontier level, Slice slice) {}

  /** Cuts a frontier that is not in the store. */
  public static List<Slice> cut(Frontier frontier) {
    long blocks = frontier.blocks().size();
    long count = Math.min(blocks, MAX_SLICES);
    List<Slice> slices = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      slices.add(new Slice((int) (blocks * i / count), (int) (blocks * (i + 1) / count), null));
    }
    return slices;
  }

  /** Writes what the store lacks of a slice. {@code untaken} is null if no state is taken. */
  public static SectionPart save(
      Frontier frontier,
      @Nullable Frontier untaken,
      Slice slice,
      ChunkWriter out,
      IoBuffer buffer) {
    List<Block> blocks = frontier.blocks().subList(slice.from(), slice.to());
    Extent saved = slice.saved();
    if (saved == null) {
      for (Block block : blocks) {
        writeBlock(block, out, buffer);
        writeBits(frontier, block, out);
      }
      saved = out.endExtent();
    }
    List<Extent> extents = new ArrayList<>(List.of(saved));
    if (untaken != null) {
      blocks.forEach(block -> writeBits(untaken, block, out));
      extents.add(out.endExtent());
    }
    long rows = blocks.stream().mapToLong(Block::rows).sum();
    return new SectionPart(SectionPart.ANY, SectionPart.ANY, rows, extents);
  }

  /** Writes the blocks from a row on, in the order of their rows, as an extent. */
  public static Extent writeFrom(long row, List<Block> blocks, ChunkWriter out, IoBuffer buffer) {
    blocks.stream()
        .filter(block -> block.firstRow() >= row)
        .sorted(Comparator.comparingLong(Block::firstRow))
        .forEach(block -> writeBlock(block, out, buffer));
    return out.endExtent();
  }

  /** Writes a block as one item: its number of rows, its length and its bytes. */
  private static void writeBlock(Block block, ChunkWriter out, IoBuffer buffer) {
    byte[] bytes = block.content().read(buffer);
    out.room(2 * Integer.BYTES + bytes.length).putInt(block.rows()).putInt(bytes.length).put(bytes);
  }

  /** Takes the number of rows with which a block's item starts. Its bytes come next. */
  public static int readRows(ChunkReader in) {
    int rows = in.next(Integer.BYTES).getInt();
    in.require(rows >= 0 && rows <= Explorer.Batch.MAX_STATES, "a block of a wrong size");
    return rows;
  }

  private static void writeBits(Frontier frontier, Block block, ChunkWriter out) {
    ByteBuffer room = out.room(Frontier.wordsOf(block.rows()) * Long.BYTES);
    for (long word : bitsOf(frontier, block)) {
      room.putLong(word);
    }
  }

  private static long[] readBits(int rows, ChunkReader in) {
    long[] words = new long[Frontier.wordsOf(rows)];
    ByteBuffer item = in.next((long) words.length * Long.BYTES);
    for (int i = 0; i < words.length; i++) {
      words[i] = item.getLong();
    }
    in.require(Frontier.fitsRows(words, rows), "a live bit with no state");
    return words;
  }

  private static long[] bitsOf(Frontier level, Block block) {
    long[] words = new long[Frontier.wordsOf(block.rows())];
    long end = block.firstRow() + block.rows();
    Arrays.setAll(words, word -> level.bits(block.firstRow() + (long) word * Long.SIZE, end));
    return words;
  }

  /**
   * Makes one frontier of some parts, in a spool that it takes over.
   *
   * @param buffer for reading what is kept, so not the spool's own
   */
  public static Restored restore(
      List<SectionPart> parts,
      Downloads downloads,
      Map<Extent, Kept> kept,
      Spool spool,
      PagePool.Local pool,
      IoBuffer buffer) {
    List<long[]> live = new ArrayList<>();
    List<Slice> slices = new ArrayList<>();
    List<long[]> left = new ArrayList<>();
    long rows = 0;
    Stream<Extent> missing =
        parts.stream()
            .flatMap(part -> part.extents().stream())
            .filter(extent -> !kept.containsKey(extent));
    try (var source = ReadAhead.of(downloads, missing)) {
      for (SectionPart part : parts) {
        List<Integer> sizes = new ArrayList<>();
        Kept held = kept.get(part.firstExtent());
        if (held == null) {
          for (var in = new ChunkReader(source, part.firstExtent()); in.hasNext(); ) {
            int blockRows = readRows(in);
            spool.append(in.nextBytes(), rows, blockRows, 0, false, pool);
            live.add(readBits(blockRows, in));
            sizes.add(blockRows);
            rows += blockRows;
          }
        } else {
          List<Block> blocks =
              held.level().blocks().subList(held.slice().from(), held.slice().to());
          for (Block block : Block.checked(blocks, part)) {
            spool.append(block.content().read(buffer), rows, block.rows(), 0, false, pool);
            live.add(bitsOf(held.level(), block));
            sizes.add(block.rows());
            rows += block.rows();
          }
        }
        slices.add(new Slice(left.size(), live.size(), part.firstExtent()));
        if (part.extents().size() > 1) {
          var in = new ChunkReader(source, part.extents().get(1));
          sizes.forEach(blockRows -> left.add(readBits(blockRows, in)));
        } else {
          left.addAll(live.subList(left.size(), live.size()));
        }
      }
    }
    var frontier = new Frontier(List.of(spool), rows);
    markAll(frontier, live);
    Frontier untaken = frontier.blank();
    markAll(untaken, left);
    return new Restored(frontier, untaken, slices);
  }

  private static void markAll(Frontier frontier, List<long[]> bitsOfBlocks) {
    for (int block = 0; block < bitsOfBlocks.size(); block++) {
      frontier.markAll(frontier.blocks().get(block).firstRow(), bitsOfBlocks.get(block));
    }
  }
}
