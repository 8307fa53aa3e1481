package fathom.worker.candidates;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.checkpoint.files.ReadAhead;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.PagePool;
import fathom.worker.resource.SearchThreads;
import fathom.worker.resource.WorkerFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Holds the successors that this worker found for the next level, until their owners answer which
 * are new. A sender's number is its worker's index. After a restore on fewer workers, a worker also
 * takes over the senders whose numbers equal its own modulo the number of workers. Each sender
 * numbers its rows separately.
 */
public final class RetainedStates {
  private final int number;
  private final Spools blocks;
  private final Spools answers;
  private final PagePool.Local pool;
  private final ArrivalCounter arrivals = new ArrivalCounter("states");

  /** Where each sender's rows start among the level's. This worker's are last, since they grow. */
  private final Map<Integer, Long> firstRows = new HashMap<>();

  /**
   * What the store holds.
   *
   * @param depth the level that the blocks are for
   * @param rows how many of its rows the parts hold
   */
  public record Saved(int depth, long rows, List<SectionPart> parts) {
    public static final Saved NONE = new Saved(0, 0, List.of());
  }

  public RetainedStates(int number, LevelStorage storage) {
    this.number = number;
    blocks = new Spools(storage);
    answers = new Spools(storage);
    pool = storage.newLocalPool();
    firstRows.put(number, 0L);
  }

  public int number() {
    return number;
  }

  public long rows() {
    return blocks.rows();
  }

  /**
   * Takes a message's block, from any thread, and returns its first row as {@link StateRefs} number
   * it.
   */
  public long retain(PeerMessage message) {
    return blocks.add(message.block(), message.states(), message.place()) - firstRowOf(number);
  }

  private long firstRowOf(int sender) {
    Long firstRow = firstRows.get(sender);
    if (firstRow == null) {
      throw new WorkerFault("an answer for sender " + sender + " came to sender " + number);
    }
    return firstRow;
  }

  /** Hands over the level's blocks, in which no row is live before {@link #promote}. */
  public Frontier seal() {
    return blocks.seal();
  }

  /** Takes an owner's answer, from any thread. */
  public void accept(PeerMessage answer) {
    answers.add(answer.block(), answer.states(), 0);
    arrivals.add(answer.states());
  }

  /** Waits for the answers that name so many states, and makes those live in the sealed level. */
  public void promote(
      Frontier level,
      long expected,
      FailureLatch failures,
      SearchThreads threadPool,
      IntFunction<IoBuffer> buffers) {
    arrivals.await(expected, failures);
    Frontier all = answers.seal();
    try {
      List<Block> spooled = all.blocks();
      threadPool.share(
          spooled.size(),
          (thread, i) ->
              mark(level, new StateRefs(spooled.get(i).content().read(buffers.apply(thread)))));
    } finally {
      all.drop(pool);
    }
    arrivals.reset();
    firstRows.clear();
    firstRows.put(number, 0L);
  }

  private void mark(Frontier level, StateRefs answer) {
    long firstRow = firstRowOf(answer.sender());
    for (int i = 0; i < answer.size(); i++) {
      level.mark((int) (firstRow + answer.row(i)));
    }
  }

  /** Writes the blocks added since the last save, and returns what the store then holds. */
  public Saved save(Saved before, int depth, ChunkWriter out, IoBuffer buffer) {
    Saved known = before.depth() == depth ? before : Saved.NONE;
    List<SectionPart> parts = new ArrayList<>(known.parts());
    if (rows() > known.rows()) {
      var extent = blocks.save(known.rows(), out, buffer);
      parts.add(SectionPart.ofWorker(number, rows() - known.rows(), List.of(extent)));
    }
    return new Saved(depth, rows(), parts);
  }

  /** The blocks that the store has too, by their extent. */
  public Map<Extent, List<Block>> savedBlocks() {
    return blocks.savedBlocks();
  }

  /**
   * Takes in parts. Those of each sender must be in the order in which they were written.
   *
   * @param kept the {@link #savedBlocks} of the last epoch, which are not read again
   */
  public Saved restore(
      List<SectionPart> parts,
      int depth,
      Downloads downloads,
      Map<Extent, List<Block>> kept,
      IoBuffer buffer) {
    List<SectionPart> ordered = new ArrayList<>(parts);
    ordered.sort(
        Comparator.comparing(part -> part.worker() == number ? Integer.MAX_VALUE : part.worker()));
    firstRows.clear();
    try (var source = ReadAhead.ofMissing(downloads, ordered, kept.keySet())) {
      for (SectionPart part : ordered) {
        firstRows.putIfAbsent(part.worker(), rows());
        blocks.restore(part, source, kept.get(part.firstExtent()), buffer);
      }
    }
    firstRows.putIfAbsent(number, rows());
    return new Saved(depth, rows(), parts);
  }

  /** Deletes the files. */
  public void drop() {
    blocks.drop();
    answers.drop();
  }
}
