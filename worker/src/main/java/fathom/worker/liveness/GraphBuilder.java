package fathom.worker.liveness;

import fathom.protocol.liveness.TaskResult;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.liveness.edges.EdgeBlock;
import fathom.worker.liveness.edges.EdgeLog;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.GraphStorage;
import fathom.worker.resource.PagePool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The phases that make a {@link BehaviourGraph} of the log. Each goes through it a block at a time.
 */
final class GraphBuilder implements AutoCloseable {
  private final BehaviourGraph graph;
  private final EdgeLog log;
  private final SuperstepOutbox outbox;
  private final int workers;
  private final IoBuffer buffer;
  private final PagePool.Local pool;

  /** The states that other workers have expanded, and that this one searches. */
  private final Spool received;

  GraphBuilder(
      BehaviourGraph graph,
      EdgeLog log,
      SuperstepOutbox outbox,
      int workers,
      GraphStorage storage) {
    this.graph = graph;
    this.log = log;
    this.outbox = outbox;
    this.workers = workers;
    buffer = storage.newBuffer();
    pool = storage.newLocalPool();
    received = storage.newLogSpool();
  }

  TaskPhase distribute() {
    return new Distribute();
  }

  TaskPhase enumerate() {
    return new Scan() {
      @Override
      void take(EdgeBlock block) {
        while (nextOwnState(block)) {
          graph.addState(block.high(), block.low(), block.depth(), block.degree());
        }
      }

      @Override
      public TaskResult result() {
        return TaskResult.counting(graph.states());
      }
    };
  }

  TaskPhase link(StateIndex stateIndex) {
    return new Link(stateIndex);
  }

  @Override
  public void close() {
    received.drop(pool);
  }

  private final class Distribute implements TaskPhase {
    private final List<Block> blocks = log.seal();
    private int next;

    @Override
    public boolean work() {
      if (next < blocks.size()) {
        send(next++);
      }
      return next < blocks.size();
    }

    private void send(int place) {
      if (graph.isWhole() && graph.self != 0) {
        outbox.send(0, blocks.get(place).content().read(buffer));
      } else if (!graph.isWhole() && log.hasForeign(place)) {
        byte[] block = blocks.get(place).content().read(buffer);
        for (int worker = 0; worker < workers; worker++) {
          int owner = worker;
          if (owner != graph.self) {
            log.select(block, owner, foreign -> outbox.send(owner, foreign));
          }
        }
      }
    }

    @Override
    public void receive(ByteBuffer batch) {
      byte[] block = new byte[batch.remaining()];
      batch.get(block);
      received.append(block, 0, 0, 0, false, pool);
    }
  }

  /** Visits the graph's states in the order of their numbers. */
  private abstract class Scan implements TaskPhase {
    private final List<Block> blocks = new ArrayList<>(log.seal());
    private int next;

    Scan() {
      blocks.addAll(received.seal());
    }

    abstract void take(EdgeBlock block);

    boolean nextOwnState(EdgeBlock block) {
      while (block.nextState()) {
        if (graph.holderOf(block.high()) == graph.self) {
          return true;
        }
      }
      return false;
    }

    @Override
    public boolean work() {
      if (next < blocks.size()) {
        take(new EdgeBlock(blocks.get(next++).content().read(buffer)));
      }
      return next < blocks.size();
    }
  }

  /**
   * Resolves each edge's target to an address, by asking the worker that holds it. A question is
   * the edge, the asker and the target's fingerprint. An answer is the edge's bitwise complement
   * and the address.
   */
  private final class Link extends Scan {
    private static final int QUESTION_BYTES = 2 * Long.BYTES + Short.BYTES + Integer.BYTES;
    private static final int LOOKUP_GROUP = 64;

    private final StateIndex stateIndex;

    // The questions for this worker, its own included. They are answered in groups, so that their
    // cache misses overlap.
    private final long[] edges = new long[LOOKUP_GROUP];
    private final int[] askers = new int[LOOKUP_GROUP];
    private final long[] highs = new long[LOOKUP_GROUP];
    private final int[] lows = new int[LOOKUP_GROUP];
    private int waiting;

    private long state;
    private long edge;
    private long found;

    Link(StateIndex stateIndex) {
      this.stateIndex = stateIndex;
    }

    @Override
    public boolean work() {
      boolean hasMore = super.work();
      answerAll();
      return hasMore;
    }

    @Override
    void take(EdgeBlock block) {
      long[] labels = stateIndex.isFirst() ? block.numberLabels(graph.labels::number) : new long[0];
      for (; nextOwnState(block); state++) {
        for (; block.nextEdge(); edge++) {
          if (stateIndex.isFirst()) {
            graph.setLabel(edge, labels[block.label()]);
          }
          if (block.isLoop() && stateIndex.isFirst()) {
            link(edge, graph.addressOf(state));
          } else if (!block.isLoop() && stateIndex.covers(block.targetHigh())) {
            ask(block.targetHigh(), block.targetLow());
          }
        }
      }
    }

    private void ask(long high, int low) {
      int holder = graph.holderOf(high);
      if (holder == graph.self) {
        queue(edge, holder, high, low);
      } else {
        ByteBuffer batch = outbox.to(holder, QUESTION_BYTES);
        batch.putLong(edge).putShort((short) graph.self).putLong(high).putInt(low);
      }
    }

    @Override
    public void receive(ByteBuffer batch) {
      long asked = batch.getLong();
      if (asked < 0) {
        link(~asked, batch.getLong());
      } else {
        queue(asked, batch.getShort(), batch.getLong(), batch.getInt());
      }
    }

    private void queue(long asked, int asker, long high, int low) {
      edges[waiting] = asked;
      askers[waiting] = asker;
      highs[waiting] = high;
      lows[waiting] = low;
      if (++waiting == LOOKUP_GROUP) {
        answerAll();
      }
    }

    private void answerAll() {
      for (int i = 0; i < waiting; i++) {
        stateIndex.prefetch(highs[i]);
      }
      for (int i = 0; i < waiting; i++) {
        long target = stateIndex.find(highs[i], lows[i]);
        if (target >= 0 && askers[i] == graph.self) {
          link(edges[i], graph.addressOf(target));
        } else if (target >= 0) {
          outbox.to(askers[i], 2 * Long.BYTES).putLong(~edges[i]).putLong(graph.addressOf(target));
        }
      }
      waiting = 0;
    }

    private void link(long asked, long address) {
      graph.setTarget(asked, address);
      found++;
    }

    @Override
    public TaskResult result() {
      return TaskResult.counting(found);
    }

    @Override
    public void end() {
      stateIndex.drop();
    }
  }
}
