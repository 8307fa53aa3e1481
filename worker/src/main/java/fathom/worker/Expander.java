package fathom.worker;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.protocol.ShardMap;
import fathom.worker.edges.EdgeWriter;
import fathom.worker.exchange.Parcel;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Claims;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.resource.Records;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's expansion: it takes states from a frontier and routes their successors. */
final class Expander implements Explorer.Sink {
  private final Explorer explorer;
  private final ShardMap shards;
  private final Post post;
  private final RecentCache recent;
  private final Outbox[] outboxes;
  private final IoBuffer buffer;
  private final @Nullable EdgeWriter edges;
  private Tally tally;
  private @Nullable Block openBlock;
  private int successorDepth;
  private long current;
  private float place;

  /** Delivers a parcel to a worker, which may be this one, and does not keep its records. */
  interface Post {
    void deliver(int worker, Parcel parcel);
  }

  /** What is done with each state. */
  enum Task {
    CHECK,
    CHECK_AND_EXPAND,
    DIAGNOSE
  }

  /** Makes an expander, which has a writer for its edges only if the model has liveness. */
  Expander(
      Model model,
      ShardMap shards,
      Budget budget,
      IoBuffer buffer,
      Post post,
      @Nullable EdgeWriter edges) {
    this.edges = edges;
    this.shards = shards;
    this.post = post;
    this.buffer = buffer;
    explorer = model.newExplorer(budget.explorerBytes());
    recent = new RecentCache(budget.cacheBytes(), model.isReduced());
    tally = new Tally(shards.workers());
    outboxes = new Outbox[shards.workers()];
    int width = model.isReduced() ? Records.RANKED : Records.PLAIN;
    for (int i = 0; i < outboxes.length; i++) {
      outboxes[i] = new Outbox(explorer.newBatch(), width, budget.batchBytes() / outboxes.length);
    }
  }

  /** Routes the initial states. */
  void seed() {
    successorDepth = 1;
    current = 0;
    long generated =
        explorer.initialStates(
            new Explorer.Sink() {
              @Override
              public void state(long high, int low, long rank) {
                Expander.this.state(high, low, rank);
                makeRoom();
              }

              @Override
              public void finding(Finding finding) {
                Expander.this.finding(finding);
              }
            });
    tally.count(0, generated, true);
  }

  /** Works through the live states of a stretch, and says whether the invariants held in all. */
  boolean visit(Frontier frontier, Claims.Stretch stretch, int depth, Task task) {
    Block block = stretch.block();
    long end = stretch.to();
    long row = frontier.nextLive(stretch.from(), end);
    if (row < end && block != openBlock) {
      open(block);
    }
    successorDepth = depth + 1;
    place = stretch.place();
    long taken = 0;
    long generated = 0;
    boolean held = true;
    for (; row < end; row = frontier.nextLive(row + 1, end)) {
      explorer.select((int) (row - block.firstRow()), depth);
      current = explorer.fingerprint();
      if (task == Task.DIAGNOSE) {
        explorer.diagnose(this);
      } else if (!explorer.holds()) {
        held = false;
      } else if (task == Task.CHECK_AND_EXPAND) {
        generated += explorer.expand(this);
      }
      if (edges != null && task == Task.CHECK_AND_EXPAND) {
        edges.endState(current, depth);
      }
      taken++;
      makeRoom();
    }
    tally.count(taken, generated, held);
    return held;
  }

  private void open(Block block) {
    int states = explorer.open(block.content().read(buffer));
    if (states != block.rows()) {
      throw new IllegalStateException("a block of " + block.rows() + " states holds " + states);
    }
    openBlock = block;
  }

  private void makeRoom() {
    if (explorer.isFull()) {
      flush();
      explorer.reset();
    }
  }

  @Override
  public void state(long high, int low, long rank) {
    if (!recent.isRepeat(high, low, rank)) {
      int worker = outboxes.length == 1 ? 0 : shards.ownerOf(high);
      if (outboxes[worker].add(high, low, current, rank)) {
        send(worker);
      }
    }
  }

  @Override
  public void edge(long high, int low, long[] label) {
    Objects.requireNonNull(edges).edge(high, low, label);
  }

  @Override
  public void expect(long high) {
    recent.prefetch(high);
  }

  @Override
  public void finding(Finding finding) {
    tally.witness(finding, current);
  }

  /** Sends every partial batch. */
  void flush() {
    for (int worker = 0; worker < outboxes.length; worker++) {
      if (!outboxes[worker].isEmpty()) {
        send(worker);
      }
    }
  }

  private void send(int worker) {
    Parcel parcel = outboxes[worker].seal(successorDepth, place);
    post.deliver(worker, parcel);
    tally.countSent(worker, parcel.records().size());
    outboxes[worker].clear();
  }

  /** Whether it has taken a state since {@link #takeTally}. */
  boolean hasTaken() {
    return tally.taken() > 0;
  }

  /** Returns what was counted since the last call. */
  Tally takeTally() {
    Tally taken = tally;
    taken.note(explorer.takeCoverage());
    tally = new Tally(outboxes.length);
    return taken;
  }
}
