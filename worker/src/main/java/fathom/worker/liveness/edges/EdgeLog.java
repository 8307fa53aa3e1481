package fathom.worker.liveness.edges;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.control.ShardMap;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.ConcurrentSpool;
import fathom.worker.frontier.IoBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The states that this worker has expanded, with their edges, in about that order. Some are
 * <em>foreign</em>, or of shards that it does not own: any worker may expand the frontier of a
 * checkpoint, and edges stay where they are when a shard changes hands. Threads may append
 * concurrently. Every other method needs them to be idle.
 */
public final class EdgeLog implements AutoCloseable {
  /** A part goes to one worker whole, so parts are small enough to be shared evenly. */
  private static final int PART_BYTES = 32 << 20;

  private final ShardMap shards;
  private final int self;
  private final int labelWords;
  private final ConcurrentSpool spool;
  private final IoBuffer buffer;
  private final Queue<EdgeWriter> writers = new ConcurrentLinkedQueue<>();
  private final Queue<Logged> unsealed = new ConcurrentLinkedQueue<>();
  private final List<Logged> sealed = new ArrayList<>();

  /** The blocks of each extent that the log has been written to or read from. */
  private final Map<Extent, List<Logged>> saved = new HashMap<>();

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
    unsealed.add(Logged.in(spool, bytes, this::isAllOwn));
  }

  /** The header settles it, without a scan, for a worker whose shards are one range. */
  private boolean isAllOwn(EdgeBlock block) {
    boolean ownsRange =
        IntStream.rangeClosed(block.firstShard, block.lastShard)
            .allMatch(shard -> shards.owners()[shard] == self);
    while (!ownsRange && block.nextState()) {
      if (shards.ownerOf(block.high()) != self) {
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

  /** Writes the blocks added since the last save, and returns what the store then holds. */
  public Saved save(Saved before, ChunkWriter out) {
    List<Logged> all = seal();
    List<SectionPart> parts = new ArrayList<>(before.parts());
    for (int from = before.blocks(); from < all.size(); ) {
      from += writePart(all.subList(from, all.size()), out, parts);
    }
    return new Saved(all.size(), parts);
  }

  /** Adds a part with the first of the blocks, and returns how many it has. */
  private int writePart(List<Logged> fresh, ChunkWriter out, List<SectionPart> parts) {
    int firstShard = Integer.MAX_VALUE;
    int lastShard = 0;
    long partStates = 0;
    int count = 0;
    for (long partBytes = 0; count < fresh.size() && partBytes < PART_BYTES; count++) {
      byte[] bytes = fresh.get(count).read(buffer);
      var header = new EdgeBlock(bytes);
      firstShard = Math.min(firstShard, header.firstShard);
      lastShard = Math.max(lastShard, header.lastShard);
      partStates += header.states;
      partBytes += bytes.length;
      out.room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }
    Extent extent = out.endExtent();
    saved.put(extent, List.copyOf(fresh.subList(0, count)));
    parts.add(new SectionPart(firstShard, lastShard, partStates, List.of(extent)));
    return count;
  }

  /** The blocks that the store has too, by their extent. */
  public Map<Extent, List<Logged>> savedBlocks() {
    return saved;
  }

  /**
   * Takes in the parts whole. No other worker has them.
   *
   * @param kept the {@link #savedBlocks} of the last epoch, which are not read again
   */
  public Saved restore(
      List<SectionPart> parts, Downloads downloads, Map<Extent, List<Logged>> kept) {
    try (var source = ReadAhead.ofMissing(downloads, parts, kept.keySet())) {
      for (SectionPart part : parts) {
        int first = sealed.size();
        List<Logged> held = kept.get(part.firstExtent());
        if (held == null) {
          read(new ChunkReader(source, part.firstExtent()));
        } else {
          held.forEach(block -> append(block.read(buffer)));
        }
        List<Logged> all = seal();
        saved.put(part.firstExtent(), List.copyOf(all.subList(first, all.size())));
      }
    }
    return new Saved(sealed.size(), parts);
  }

  private void read(ChunkReader in) {
    while (in.hasNext()) {
      byte[] block = in.nextBytes();
      in.require(EdgeBlock.isWellFormed(block, shards, labelWords), "a wrong block of edges");
      append(block);
    }
  }

  /** Deletes the files. */
  @Override
  public void close() {
    saved.clear();
    spool.drop();
  }
}
