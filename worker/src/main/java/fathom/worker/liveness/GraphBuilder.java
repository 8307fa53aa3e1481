package fathom.worker.liveness;

import fathom.protocol.liveness.TaskResult;
import fathom.worker.frontier.ConcurrentSpool;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.liveness.edges.EdgeBlock;
import fathom.worker.liveness.edges.EdgeLog;
import fathom.worker.liveness.edges.EdgeLog.Logged;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.GraphStorage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The phases that make a {@link BehaviourGraph} of the log. In each, threads claim a block at a
 * time. The blocks' sizes say in advance which numbers their states and edges get.
 */
final class GraphBuilder implements AutoCloseable {
  private final BehaviourGraph graph;
  private final EdgeLog log;

  private final int threads;

  /** The states that this worker searches, but that its log lacks or mixes with foreign ones. */
  private final ConcurrentSpool received;

  private final Queue<Logged> receivedBlocks = new ConcurrentLinkedQueue<>();

  /** The blocks of the graph, in the order of their numbers. */
  private final List<Numbered> numbered = new ArrayList<>();

  private record Numbered(Logged block, long firstState, long firstEdge) {}

  GraphBuilder(BehaviourGraph graph, EdgeLog log, int threads, GraphStorage storage) {
    this.graph = graph;
    this.log = log;

    this.threads = threads;
    received = storage.newLogSpool();
  }

  /** Whether a block of the log has only states that this worker searches. */
  private boolean stays(Logged block) {
    return graph.isWhole() ? graph.self == 0 : !block.hasForeign();
  }

  TaskPhase distribute() {
    return new Distribute(log.seal().stream().filter(block -> !stays(block)).toList());
  }

  TaskPhase enumerate() {
    received.seal();
    List<Logged> blocks = new ArrayList<>(log.seal().stream().filter(this::stays).toList());
    blocks.addAll(receivedBlocks);
    long states = 0;
    long edges = 0;
    for (Logged block : blocks) {
      numbered.add(new Numbered(block, states, edges));
      states += block.states();
      edges += block.edges();
    }
    graph.resize(states, threads);
    return new Enumerate();
  }

  TaskPhase link(StateIndex stateIndex) {
    return new Link(stateIndex);
  }

  @Override
  public void close() {
    received.drop();
  }

  /** Hands out each item of a list once, and counts what the threads make of them. */
  private abstract static class Scan<T> implements TaskPhase {
    final AtomicLong count = new AtomicLong();
    private final List<T> items;
    private final AtomicInteger claimed = new AtomicInteger();

    Scan(List<T> items) {
      this.items = items;
    }

    /** Passes on the next item, if there is one, and says whether more are left. */
    final boolean takeNext(Consumer<T> taker) {
      int index = claimed.getAndIncrement();
      if (index < items.size()) {
        taker.accept(items.get(index));
      }
      return index + 1 < items.size();
    }

    @Override
    public final long width() {
      return Math.max(0, items.size() - claimed.get());
    }

    @Override
    public final TaskResult result() {
      return TaskResult.counting(count.get());
    }
  }

  private final class Distribute extends Scan<Logged> {
    Distribute(List<Logged> leaving) {
      super(leaving);
    }

    @Override
    public Stepper newStepper(ThreadContext thread) {
      return new Stepper() {
        @Override
        public boolean step() {
          return takeNext(block -> send(block.read(thread.buffer()), thread.outbox()));
        }

        @Override
        public void receive(ByteBuffer batch) {
          byte[] block = new byte[batch.remaining()];
          batch.get(block);
          keep(block);
        }
      };
    }

    private void send(byte[] block, SuperstepOutbox.Writer outbox) {
      if (graph.isWhole()) {
        outbox.send(0, block);
        return;
      }
      log.split(
          block,
          (piece, owner) -> {
            if (owner == graph.self) {
              keep(piece);
            } else {
              outbox.send(owner, piece);
            }
          });
    }

    private void keep(byte[] block) {
      receivedBlocks.add(Logged.in(received, block, own -> true));
    }
  }

  private final class Enumerate extends Scan<Numbered> {
    Enumerate() {
      super(numbered);
    }

    @Override
    public Stepper newStepper(ThreadContext thread) {
      return () -> takeNext(block -> take(block, thread.buffer()));
    }

    private void take(Numbered numbers, IoBuffer buffer) {
      var block = new EdgeBlock(numbers.block().read(buffer));
      long state = numbers.firstState();
      for (long endEdge = numbers.firstEdge(); block.nextState(); state++) {
        endEdge += block.degree();
        graph.setState(state, block.high(), block.low(), block.depth(), endEdge);
      }
      count.addAndGet(state - numbers.firstState());
    }
  }

  /**
   * Resolves each edge's target to an address, by asking the worker that holds it. A question is
   * the edge, the asker and the target's fingerprint. An answer is the edge's bitwise complement
   * and the address.
   */
  private final class Link extends Scan<Numbered> {
    private static final int QUESTION_BYTES = 2 * Long.BYTES + Short.BYTES + Integer.BYTES;
    private static final int LOOKUP_GROUP = 64;

    private final StateIndex stateIndex;

    Link(StateIndex stateIndex) {
      super(numbered);
      this.stateIndex = stateIndex;
    }

    @Override
    public Stepper newStepper(ThreadContext thread) {
      return new Linker(thread.outbox(), thread.buffer());
    }

    @Override
    public void end() {
      stateIndex.drop();
    }

    private final class Linker implements Stepper {
      private final SuperstepOutbox.Writer outbox;
      private final IoBuffer buffer;

      // The questions for this worker, its own included. They are answered in groups, so that their
      // cache misses overlap.
      private final long[] edges = new long[LOOKUP_GROUP];
      private final int[] askers = new int[LOOKUP_GROUP];
      private final long[] highs = new long[LOOKUP_GROUP];
      private final int[] lows = new int[LOOKUP_GROUP];
      private int waiting;
      private long found;

      @SuppressWarnings("UnusedVariable")
      private long fetched;

      Linker(SuperstepOutbox.Writer outbox, IoBuffer buffer) {
        this.outbox = outbox;
        this.buffer = buffer;
      }

      @Override
      public boolean step() {
        return takeNext(this::take);
      }

      private void take(Numbered numbers) {
        var block = new EdgeBlock(numbers.block().read(buffer));
        long[] labels = stateIndex.isFirst() ? graph.labels.numberAll(block) : new long[0];
        long edge = numbers.firstEdge();
        for (long state = numbers.firstState(); block.nextState(); state++) {
          for (; block.nextEdge(); edge++) {
            if (stateIndex.isFirst()) {
              graph.setLabel(edge, labels[block.label()]);
            }
            if (block.isLoop() && stateIndex.isFirst()) {
              link(edge, graph.addressOf(state));
            } else if (!block.isLoop() && stateIndex.covers(block.targetHigh())) {
              ask(edge, block.targetHigh(), block.targetLow());
            }
          }
        }
      }

      private void ask(long edge, long high, int low) {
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
        long loaded = 0;
        for (int i = 0; i < waiting; i++) {
          loaded ^= stateIndex.prefetch(highs[i]);
        }
        fetched = loaded;
        for (int i = 0; i < waiting; i++) {
          long target = stateIndex.find(highs[i], lows[i]);
          if (target >= 0 && askers[i] == graph.self) {
            link(edges[i], graph.addressOf(target));
          } else if (target >= 0) {
            outbox
                .to(askers[i], 2 * Long.BYTES)
                .putLong(~edges[i])
                .putLong(graph.addressOf(target));
          }
        }
        waiting = 0;
      }

      private void link(long asked, long address) {
        graph.setTarget(asked, address);
        found++;
      }

      @Override
      public void finish() {
        answerAll();
        count.addAndGet(found);
      }
    }
  }
}
