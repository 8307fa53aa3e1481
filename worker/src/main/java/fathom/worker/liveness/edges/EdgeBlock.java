package fathom.worker.liveness.edges;

import fathom.protocol.control.ShardMap;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * Reads a block of states with their edges, which needs nothing else to be understood.
 *
 * <pre>
 * block   states (4), edges (4), first and last shard (4 each), labels (4), words in a label (4),
 *         the labels, the states
 * state   fingerprint (12), depth, number of edges, the edges; those to itself come first
 * edge    twice its label's index, plus one if it leads to the state itself; else the target (12)
 * </pre>
 *
 * Sizes are in bytes, and numbers are little-endian. One without a size takes 7 bits to a byte.
 */
public final class EdgeBlock {
  static final int HEADER_BYTES = 6 * Integer.BYTES;

  final int states;
  final int edges;
  final int firstShard;
  final int lastShard;

  private final ByteBuffer in;
  private final long[][] labels;
  private long high;
  private int low;
  private int depth;
  private int degree;
  private int edgesLeft;
  private int tag;
  private long targetHigh;
  private int targetLow;

  public EdgeBlock(byte[] block) {
    in = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
    states = in.getInt();
    edges = in.getInt();
    firstShard = in.getInt();
    lastShard = in.getInt();
    labels = new long[in.getInt()][in.getInt()];
    for (long[] label : labels) {
      for (int i = 0; i < label.length; i++) {
        label[i] = in.getLong();
      }
    }
  }

  /** Whether bytes from a checkpoint can be read to their end, and hold what their header says. */
  static boolean isWellFormed(byte[] block, ShardMap shards, int labelWords) {
    try {
      ByteBuffer header = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
      int labels = header.position(Math.min(block.length, 4 * Integer.BYTES)).getInt();
      return header.getInt() == labelWords
          && labels >= 0
          && (long) labels * labelWords * Long.BYTES <= header.remaining()
          && new EdgeBlock(block).matchesHeader(shards);
    } catch (BufferUnderflowException endsTooEarly) {
      return false;
    }
  }

  private boolean matchesHeader(ShardMap shards) {
    long statesLeft = states;
    long edgesUnseen = edges;
    while (nextState()) {
      int shard = shards.shardOf(high);
      if (shard < firstShard || shard > lastShard || degree < 0 || depth < 0) {
        return false;
      }
      for (statesLeft--; nextEdge(); edgesUnseen--) {
        if (label() >= labels.length) {
          return false;
        }
      }
    }
    return statesLeft == 0
        && edgesUnseen == 0
        && firstShard >= 0
        && lastShard < shards.owners().length;
  }

  /** Moves to the next state, past any edges that are left, and says whether there is one. */
  public boolean nextState() {
    while (edgesLeft > 0) {
      nextEdge();
    }
    if (!in.hasRemaining()) {
      return false;
    }
    high = in.getLong();
    low = in.getInt();
    depth = readNumber();
    degree = readNumber();
    edgesLeft = degree;
    return true;
  }

  /** Moves to the state's next edge, and says whether there is one. */
  public boolean nextEdge() {
    if (edgesLeft == 0) {
      return false;
    }
    edgesLeft--;
    tag = readNumber();
    targetHigh = isLoop() ? high : in.getLong();
    targetLow = isLoop() ? low : in.getInt();
    return true;
  }

  private int readNumber() {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = in.get();
      number |= (part & 0x7F) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }

  /** The current edge's label itself. */
  long[] labelBits() {
    return labels[label()];
  }

  /** Returns the number that a table gives each of this block's labels. */
  public long[] numberLabels(ToLongFunction<long[]> table) {
    return Arrays.stream(labels).mapToLong(table).toArray();
  }

  public long high() {
    return high;
  }

  public int low() {
    return low;
  }

  public int depth() {
    return depth;
  }

  public int degree() {
    return degree;
  }

  /** The index of the edge's label in this block. */
  public int label() {
    return tag >>> 1;
  }

  /** Whether the edge leads to the state itself. */
  public boolean isLoop() {
    return (tag & 1) != 0;
  }

  public long targetHigh() {
    return targetHigh;
  }

  public int targetLow() {
    return targetLow;
  }
}
