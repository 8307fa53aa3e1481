package fathom.worker.cycles;

import fathom.protocol.cycles.Answer;
import fathom.worker.edges.EdgeBlock;
import fathom.worker.edges.EdgeLog;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.Spool;
import fathom.worker.resource.PagePool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The phases that make a {@link Graph} of the log. Each goes through it a block at a time. */
final class Builder implements AutoCloseable {
  private final Graph graph;
  private final EdgeLog log;
  private final Post post;
  private final int workers;
  private final IoBuffer buffer;
  private final PagePool.Stash stash;

  /** The states that other workers have expanded, and that this one searches. */
  private final Spool borrowed;

  Builder(Graph graph, EdgeLog log, Post post, int workers, Resources resources) {
    this.graph = graph;
    this.log = log;
    this.post = post;
    this.workers = workers;
    buffer = resources.newBuffer();
    stash = resources.newStash();
    borrowed = resources.newLogSpool();
  }

  Phase deal() {
    return new Deal();
  }

  Phase enumerate() {
    return new Scan() {
      @Override
      void take(EdgeBlock block) {
        while (nextOwnState(block)) {
          graph.addState(block.high(), block.low(), block.depth(), block.degree());
        }
      }

      @Override
      public Answer answer() {
        return Answer.counting(graph.states());
      }
    };
  }

  Phase link(Directory directory) {
    return new Link(directory);
  }

  @Override
  public void close() {
    borrowed.drop(stash);
  }

  private final class Deal implements Phase {
    private final List<Block> blocks = log.seal();
    private int next;

    @Override
    public boolean work() {
      if (next < blocks.size()) {
        lend(next++);
      }
      return next < blocks.size();
    }

    private void lend(int place) {
      if (graph.isWhole() && graph.self != 0) {
        post.send(0, blocks.get(place).content().read(buffer));
      } else if (!graph.isWhole() && log.hasStrays(place)) {
        byte[] block = blocks.get(place).content().read(buffer);
        for (int worker = 0; worker < workers; worker++) {
          int owner = worker;
          if (owner != graph.self) {
            log.select(block, owner, strays -> post.send(owner, strays));
          }
        }
      }
    }

    @Override
    public void receive(ByteBuffer letter) {
      byte[] block = new byte[letter.remaining()];
      letter.get(block);
      borrowed.append(block, 0, 0, false, stash);
    }
  }

  /** Meets the graph's states in the order of their numbers. */
  private abstract class Scan implements Phase {
    private final List<Block> blocks = new ArrayList<>(log.seal());
    private int next;

    Scan() {
      blocks.addAll(borrowed.seal());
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
   * Asks each target's holder for its address. A question is the edge, the asker and the target's
   * fingerprint. An answer is the edge's complement and the address.
   */
  private final class Link extends Scan {
    private final Directory directory;
    private long state;
    private long edge;
    private long found;

    Link(Directory directory) {
      this.directory = directory;
    }

    @Override
    void take(EdgeBlock block) {
      int[] labels = block.numberLabels(graph.labels);
      for (; nextOwnState(block); state++) {
        for (; block.nextEdge(); edge++) {
          if (directory.isFirst()) {
            graph.setLabel(edge, labels[block.label()]);
          }
          if (block.isLoop()) {
            link(directory.isFirst() ? state : -1);
          } else if (directory.covers(block.targetHigh())) {
            ask(block.targetHigh(), block.targetLow());
          }
        }
      }
    }

    private void ask(long high, int low) {
      int holder = graph.holderOf(high);
      if (holder == graph.self) {
        link(directory.find(high, low));
      } else {
        post.to(holder, 22).putLong(edge).putShort((short) graph.self).putLong(high).putInt(low);
      }
    }

    private void link(long target) {
      if (target >= 0) {
        graph.setTarget(edge, graph.addressOf(target));
        found++;
      }
    }

    @Override
    public void receive(ByteBuffer letter) {
      long asked = letter.getLong();
      if (asked < 0) {
        graph.setTarget(~asked, letter.getLong());
        found++;
        return;
      }
      int asker = letter.getShort();
      long target = directory.find(letter.getLong(), letter.getInt());
      if (target >= 0) {
        post.to(asker, 2 * Long.BYTES).putLong(~asked).putLong(graph.addressOf(target));
      }
    }

    @Override
    public Answer answer() {
      return Answer.counting(found);
    }

    @Override
    public void end() {
      directory.drop();
    }
  }
}
