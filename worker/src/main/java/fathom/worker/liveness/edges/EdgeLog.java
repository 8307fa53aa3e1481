package fathom.worker.liveness.edges;

import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.control.ShardMap;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.ConcurrentSpool;
import fathom.worker.frontier.IoBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;

/**
 * The states that this worker has expanded, with their edges, in about that order. Most are of its
 * own shards, but a few are <em>foreign</em>, since any worker may expand the frontier of a
 * checkpoint. Threads may append concurrently. Every other method needs them to be idle.
 */
public final class EdgeLog implements AutoCloseable {
  private final ShardMap shards;
  private final int self;
  private final int labelWords;
  private final ConcurrentSpool spool;
  private final IoBuffer buffer;
  private final Queue<EdgeWriter> writers = new ConcurrentLinkedQueue<>();
  private final Queue<Logged> unsealed = new ConcurrentLinkedQueue<>();
  private final List<Logged> sealed = new ArrayList<>();
  private long states;
  private long edges;

  /**
   * A block of the log.
   *
   * @param hasForeign whether it may hold a foreign state
   */
  public record Logged(Block block, int states, int edges, boolean hasForeign) {
    public byte[] read(IoBuffer buffer) {
      return block.content().read(buffer);
    }

    /** Appends an {@link EdgeBlock} to a spool. */
    public static Logged in(ConcurrentSpool spool, byte[] bytes, Predicate<EdgeBlock> isOwn) {
      var block = new EdgeBlock(bytes);
      return new Logged(spool.append(bytes), block.states, block.edges, !isOwn.test(block));
    }
  }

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
      ShardMap shards, int self, int labelWords, ConcurrentSpool spool, IoBuffer buffer) {
    this.shards = shards;
    this.self = self;
    this.labelWords = labelWords;
    this.spool = spool;

    this.buffer = buffer;
  }

  /** Makes one thread's writer. */
  public EdgeWriter newWriter() {
    var writer = new EdgeWriter(shards, labelWords, this::append);
    writers.add(writer);
    return writer;
  }

  private void append(byte[] bytes) {
    unsealed.add(Logged.in(spool, bytes, block -> isOwnedBy(self, block)));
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
  public List<Logged> seal() {
    writers.forEach(EdgeWriter::flush);
    spool.seal();
    for (Logged block = unsealed.poll(); block != null; block = unsealed.poll()) {
      sealed.add(block);
      states += block.states();
      edges += block.edges();
    }
    return sealed;
  }

  /** How many states the sealed blocks hold. */
  public long states() {
    return states;
  }

  public long edges() {
    return edges;
  }

  /** Hands over all of a block's states as blocks, each with the worker that owns its states. */
  public void split(byte[] bytes, ObjIntConsumer<byte[]> sink) {
    Map<Integer, EdgeWriter> byOwner = new TreeMap<>();
    for (var block = new EdgeBlock(bytes); block.nextState(); ) {
      byOwner
          .computeIfAbsent(
              shards.ownerOf(block.high()),
              owner -> new EdgeWriter(shards, labelWords, piece -> sink.accept(piece, owner)))
          .copyState(block);
    }
    byOwner.values().forEach(EdgeWriter::flush);
  }

  /**
   * Writes the blocks added since the last save, and returns what the store then holds. Blocks with
   * foreign states make a separate part, since every worker has to read that.
   */
  public Saved save(Saved before, ChunkWriter out) {
    List<Logged> all = seal();
    List<Logged> own = new ArrayList<>();
    List<Logged> mixed = new ArrayList<>();
    for (Logged block : all.subList(before.blocks(), all.size())) {
      (block.hasForeign() ? mixed : own).add(block);
    }
    List<SectionPart> parts = new ArrayList<>(before.parts());
    for (List<Logged> fresh : List.of(mixed, own)) {
      if (!fresh.isEmpty()) {
        parts.add(write(fresh, out));
      }
    }
    return new Saved(all.size(), parts);
  }

  private SectionPart write(List<Logged> fresh, ChunkWriter out) {
    int firstShard = Integer.MAX_VALUE;
    int lastShard = 0;
    long count = 0;
    for (Logged block : fresh) {
      byte[] bytes = block.read(buffer);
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
          if (isOwnedBy(self, new EdgeBlock(block))) {
            append(block);
          } else {
            split(block, this::appendIfOwn);
          }
        }
      }
    }
    return new Saved(seal().size(), parts);
  }

  private void appendIfOwn(byte[] block, int owner) {
    if (owner == self) {
      append(block);
    }
  }

  /** Deletes the files. */
  @Override
  public void close() {
    spool.drop();
  }
}
