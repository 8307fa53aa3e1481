package fathom.worker.liveness.graph;

import fathom.protocol.control.ShardMap;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import fathom.worker.liveness.paged.PageCache;
import fathom.worker.resource.WorkerFault;

/**
 * This worker's states during one cycle check, numbered from 0, with their edges in one array.
 * Across workers, a state is identified by its <em>address</em>: its number in the upper bits, and
 * its worker's in the lower.
 */
public final class BehaviourGraph {
  static final int ADDRESS_BITS = 38;

  /** The memory that a state and an edge take here. */
  public static final int STATE_BYTES = 3 * Long.BYTES;

  public static final int EDGE_BYTES = Long.BYTES;

  // Threads claim nodes in chunks: about 64 for each thread, of between 64 and 4,096 nodes.
  private static final int CHUNKS_PER_THREAD = 64;
  private static final int LEAST_CHUNK_BITS = 6;
  private static final int MOST_CHUNK_BITS = 12;

  private static final long ADDRESS_MASK = (1L << ADDRESS_BITS) - 1;
  private static final int MAX_LABELS = 1 << (Long.SIZE - ADDRESS_BITS);

  public final PageCache cache;
  public final LabelTable labels;

  public final int self;
  public final boolean isGathered;

  private final ShardMap shards;
  private final int workerBits;
  private final long mostStates;

  /** For each state, two longs: its fingerprint's high part, then its low part and its depth. */
  private final LongArray names;

  private final LongArray firstEdges;

  /**
   * For each edge, the label in the upper bits and the target's address plus one in the lower.
   * Those stay zero if the target is not expanded.
   */
  private final LongArray edges;

  private LongSet initial;
  private long states;
  private int chunkBits = LEAST_CHUNK_BITS;

  /** Makes an empty graph. If it is gathered, the first worker gets every state. */
  public BehaviourGraph(
      ShardMap shards, int self, boolean isGathered, int labelWords, GraphStorage storage) {
    this.shards = shards;
    this.self = self;
    this.isGathered = isGathered;
    cache = storage.newCache();
    workerBits = isGathered ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(shards.workers() - 1);
    mostStates = Math.min(Integer.MAX_VALUE, ADDRESS_MASK >>> workerBits);
    labels = new LabelTable(labelWords, storage.labelBytes(), cache);
    initial = newSet(0);
    names = new LongArray(cache);
    firstEdges = new LongArray(cache);
    edges = new LongArray(cache);
  }

  /** Whether one worker has all the states. */
  public boolean isWhole() {
    return workerBits == 0;
  }

  /** The worker that has the state with this fingerprint. */
  public int holderOf(long high) {
    return isWhole() ? 0 : shards.ownerOf(high);
  }

  /** Says how many states there are, and how many threads will search them. */
  public void resize(long count, int threads) {
    if (count > mostStates) {
      throw new WorkerFault(
          "one worker can check for cycles among at most " + mostStates + " states");
    }
    states = count;
    int wantedBits = Long.SIZE - Long.numberOfLeadingZeros(count / threads / CHUNKS_PER_THREAD);
    chunkBits = Math.max(LEAST_CHUNK_BITS, Math.min(MOST_CHUNK_BITS, wantedBits));
    initial = newSet(count);
  }

  /** Makes an empty set of the numbers below a bound, in chunks that suit this graph. */
  public LongSet newSet(long bound) {
    return new LongSet(cache, bound, chunkBits);
  }

  /** Describes a state, whose edges end where those of the next begin. */
  public void setState(long state, long high, int low, int depth, long endEdge) {
    names.set(2 * state, high);
    names.set(2 * state + 1, (long) low << 32 | depth);
    firstEdges.set(state + 1, endEdge);
    if (depth == 1) {
      initial.add(state);
    }
  }

  LongSet initial() {
    return initial;
  }

  public void setLabel(long edge, long label) {
    if (label >= MAX_LABELS) {
      throw new WorkerFault(
          "the edges of one worker have over " + MAX_LABELS + " labels; add workers");
    }
    edges.set(edge, label << ADDRESS_BITS);
  }

  public void setTarget(long edge, long address) {
    edges.set(edge, edges.get(edge) | (address + 1));
  }

  public long states() {
    return states;
  }

  public long high(long state) {
    return names.get(2 * state);
  }

  public int low(long state) {
    return (int) (names.get(2 * state + 1) >> 32);
  }

  public int depth(long state) {
    return (int) names.get(2 * state + 1);
  }

  /** A state's edges go from this one up to the next state's first. */
  long firstEdge(long state) {
    return firstEdges.get(state);
  }

  /** An edge, for {@link #labelOf} and {@link #targetOf}. */
  long edge(long index) {
    return edges.get(index);
  }

  static int labelOf(long edge) {
    return (int) (edge >>> ADDRESS_BITS);
  }

  /** The address of an edge's target; negative if that state has not been expanded. */
  static long targetOf(long edge) {
    return (edge & ADDRESS_MASK) - 1;
  }

  public long addressOf(long state) {
    return state << workerBits | self;
  }

  /** The worker of an address. Bits above the address are ignored. */
  public int workerAt(long address) {
    return (int) address & ((1 << workerBits) - 1);
  }

  /** The state of an address. Bits above the address are ignored. */
  public long stateAt(long address) {
    return (address & ADDRESS_MASK) >>> workerBits;
  }
}
