package fathom.worker.liveness.edges;

import fathom.protocol.control.ShardMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;

/** Writes {@link EdgeBlock}s for one thread. It is given a state's edges, and then the state. */
public final class EdgeWriter {
  private static final int BLOCK_BYTES = 64 << 10;

  /** More than a state or an edge can take. */
  private static final int ITEM_BYTES = 24;

  /** An edge is compared with this many before it. A missed duplicate only costs space. */
  private static final int RECENT_EDGES = 8;

  private final ShardMap shards;
  private final int labelWords;
  private final LabelNumbering labels;
  private final Consumer<byte[]> sink;

  /**
   * The current state's edges, two longs each: the target's high part, then its low part and the
   * label.
   */
  private long[] open = new long[16];

  private int openLongs;
  private ByteBuffer out = allocate(0);
  private int states;
  private int edges;
  private int firstShard = Integer.MAX_VALUE;
  private int lastShard;

  EdgeWriter(ShardMap shards, int labelWords, Consumer<byte[]> sink) {
    this.shards = shards;
    this.labelWords = labelWords;
    this.sink = sink;
    labels = new LabelNumbering(labelWords);
  }

  public void edge(long high, int low, long[] label) {
    long rest = restOf(low, label);
    for (int at = Math.max(0, openLongs - 2 * RECENT_EDGES); at < openLongs; at += 2) {
      if (open[at] == high && open[at + 1] == rest) {
        return;
      }
    }
    add(high, rest);
  }

  private long restOf(int low, long[] label) {
    return (long) low << 32 | labels.intern(label);
  }

  private void add(long high, long rest) {
    if (openLongs == open.length) {
      open = Arrays.copyOf(open, 2 * openLongs);
    }
    open[openLongs++] = high;
    open[openLongs++] = rest;
  }

  /**
   * Ends a state. The low part of its fingerprint is taken from its stuttering edge. A state lacks
   * that edge only if it has a finding, after which no cycle check runs.
   */
  public void endState(long high, int depth) {
    int own = -1;
    for (int at = 0; at < openLongs; at += 2) {
      if (open[at] == high) {
        if (own >= 0 && lowAt(at) != lowAt(own)) {
          throw new IllegalStateException("a state and its successor share 64 bits of fingerprint");
        }
        own = at;
      }
    }
    endState(high, own < 0 ? 0 : lowAt(own), depth);
  }

  /** Copies a block's current state, none of whose edges may have been read yet. */
  void copyState(EdgeBlock block) {
    while (block.nextEdge()) {
      // The edges have been counted, so not even a duplicate may be dropped.
      add(block.targetHigh(), restOf(block.targetLow(), block.labelBits()));
    }
    endState(block.high(), block.low(), block.depth());
  }

  private void endState(long high, int low, int depth) {
    int neededBytes = (openLongs / 2 + 1) * ITEM_BYTES;
    if (out.remaining() < neededBytes) {
      out = allocate(2 * out.position() + neededBytes).put(out.flip());
    }
    out.putLong(high).putInt(low);
    writeNumber(depth);
    writeNumber(openLongs / 2);
    for (int at = 0; at < openLongs; at += 2) {
      if (open[at] == high && lowAt(at) == low) {
        writeNumber(2 * (int) open[at + 1] + 1);
      }
    }
    for (int at = 0; at < openLongs; at += 2) {
      if (open[at] != high || lowAt(at) != low) {
        writeNumber(2 * (int) open[at + 1]);
        out.putLong(open[at]).putInt(lowAt(at));
      }
    }
    states++;
    edges += openLongs / 2;
    openLongs = 0;
    firstShard = Math.min(firstShard, shards.shardOf(high));
    lastShard = Math.max(lastShard, shards.shardOf(high));
    if (out.position() >= BLOCK_BYTES) {
      flush();
    }
  }

  private int lowAt(int at) {
    return (int) (open[at + 1] >> 32);
  }

  private void writeNumber(int number) {
    int rest = number;
    for (; rest > 0x7F; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  /** Passes the finished states to the sink. No state may be half written. */
  @SuppressWarnings("ByteBufferBackingArray") // It is made by ByteBuffer.allocate.
  void flush() {
    if (states == 0) {
      return;
    }
    ByteBuffer block =
        allocate(EdgeBlock.HEADER_BYTES + labels.size() * labelWords * Long.BYTES + out.position());
    block.putInt(states).putInt(edges).putInt(firstShard).putInt(lastShard);
    block.putInt(labels.size()).putInt(labelWords);
    for (int number = 0; number < labels.size(); number++) {
      for (long word : labels.get(number)) {
        block.putLong(word);
      }
    }
    sink.accept(block.put(out.flip()).array());
    out.clear();
    labels.clear();
    states = 0;
    edges = 0;
    firstShard = Integer.MAX_VALUE;
    lastShard = 0;
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
