package fathom.worker.liveness.edges;

import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.control.ShardMap;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.PagePool;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * The states that this worker has expanded, with their edges, in about that order. Most are of its
 * own shards, but a few are <em>foreign</em>, since any worker may expand the frontier of a
 * checkpoint. Threads may append concurrently. Every other method needs them to be idle.
 */
public final class EdgeLog implements AutoCloseable {
  private final ShardMap shards;
  private final int self;
  private final int labelWords;
  private final Spool spool;
  private final PagePool.Local pool;
  private final IoBuffer buffer;
  private final List<EdgeWriter> writers = new ArrayList<>();
  private final BitSet withForeign = new BitSet();
  private int blocks;
  private long states;
  private long edges;

  /** What the store holds: the parts, which have so many blocks from the start of the log. */
  public record Saved(int blocks, List<SectionPart> parts) {
    public static final Saved NONE = new Saved(0, List.of());
  }

  /**
   * Makes an empty log, which takes the spool over.
   *
   * @param buffer for reading, so not the spool's own
   */
  public EdgeLog(
      ShardMap shards,
      int self,
      int labelWords,
      Spool spool,
      PagePool.Local pool,
      IoBuffer buffer) {
    this.shards = shards;
    this.self = self;
    this.labelWords = labelWords;
    this.spool = spool;
    this.pool = pool;
    this.buffer = buffer;
  }

  /** Makes one thread's writer. */
  public synchronized EdgeWriter newWriter() {
    var writer = new EdgeWriter(shards, labelWords, this::append);
    writers.add(writer);
    return writer;
  }

  private void append(byte[] bytes) {
    var block = new EdgeBlock(bytes);
    boolean hasForeign = !isOwnedBy(self, block);
    synchronized (this) {
      withForeign.set(blocks++, hasForeign);
      spool.append(bytes, states, block.states, 0, false, pool);
      states += block.states;
      edges += block.edges;
    }
  }

  private boolean isOwnedBy(int worker, EdgeBlock block) {
    for (int shard = block.firstShard; shard <= block.lastShard; shard++) {
      if (shards.owners()[shard] != worker) {
        return false;
      }
    }
    return true;
  }

  /** Takes in what the writers hold, and returns all the blocks. */
  public List<Block> seal() {
    writers.forEach(EdgeWriter::flush);
    return spool.seal();
  }

  /** How many states the sealed blocks hold. */
  public long states() {
    return states;
  }

  public long edges() {
    return edges;
  }

  /** Whether the block with this index may hold a foreign state. */
  public boolean hasForeign(int block) {
    return withForeign.get(block);
  }

  /** Hands over those of a block's states that a worker owns, if there are any, as blocks. */
  public void select(byte[] bytes, int worker, Consumer<byte[]> sink) {
    var block = new EdgeBlock(bytes);
    if (isOwnedBy(worker, block)) {
      sink.accept(bytes);
      return;
    }
    var out = new EdgeWriter(shards, labelWords, sink);
    while (block.nextState()) {
      if (shards.ownerOf(block.high()) == worker) {
        out.copyState(block);
      }
    }
    out.flush();
  }

  /**
   * Writes the blocks added since the last save, and returns what the store then holds. Blocks with
   * foreign states make a separate part, since every worker has to read that.
   */
  public Saved save(Saved before, ChunkWriter out) {
    List<Block> all = seal();
    List<Block> own = new ArrayList<>();
    List<Block> mixed = new ArrayList<>();
    for (int place = before.blocks(); place < all.size(); place++) {
      (hasForeign(place) ? mixed : own).add(all.get(place));
    }
    List<SectionPart> parts = new ArrayList<>(before.parts());
    for (List<Block> fresh : List.of(mixed, own)) {
      if (!fresh.isEmpty()) {
        parts.add(write(fresh, out));
      }
    }
    return new Saved(all.size(), parts);
  }

  private SectionPart write(List<Block> fresh, ChunkWriter out) {
    int firstShard = Integer.MAX_VALUE;
    int lastShard = 0;
    long count = 0;
    for (Block block : fresh) {
      byte[] bytes = block.content().read(buffer);
      var header = new EdgeBlock(bytes);
      firstShard = Math.min(firstShard, header.firstShard);
      lastShard = Math.max(lastShard, header.lastShard);
      count += header.states;
      out.room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }
    return new SectionPart(firstShard, lastShard, count, List.of(out.endExtent()));
  }

  /** Takes this worker's states from the parts. Other owners of their shards read them too. */
  public Saved restore(List<SectionPart> parts, CheckpointFiles files) {
    for (SectionPart part : parts) {
      try (ChunkReader in = new ChunkReader(files, part.extents().get(0))) {
        while (in.hasNext()) {
          byte[] block = in.nextBytes();
          in.require(EdgeBlock.isWellFormed(block, shards, labelWords), "a wrong block of edges");
          select(block, self, this::append);
        }
      }
    }
    return new Saved(blocks, parts);
  }

  /** Deletes the file. */
  @Override
  public void close() {
    spool.drop(pool);
  }
}
