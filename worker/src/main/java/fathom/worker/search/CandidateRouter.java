package fathom.worker.search;

import fathom.model.Explorer;
import fathom.protocol.control.ShardMap;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.candidates.StateRefsWriter;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.resource.FingerprintRecords;

/**
 * One thread's way to the owners of its candidates. Either each owner gets the states themselves,
 * or they are all kept here, side by side as they were found, and the owners get slips.
 */
final class CandidateRouter {
  private final ShardMap shards;
  private final RetainedStates keeper;
  private final Post post;
  private final Outbox[] outboxes;
  private final Outbox kept;
  private final StateRefsWriter[] slips;
  private long[] sent;
  private int depth;
  private float place;
  private boolean keeps;

  /** Delivers a parcel to a worker, which may be this one, and does not keep its records. */
  interface Post {
    void deliver(int worker, PeerMessage parcel);
  }

  /** Makes a router whose outboxes, kept batch and slips may each take the given share. */
  CandidateRouter(
      Explorer explorer,
      int width,
      long shareBytes,
      ShardMap shards,
      RetainedStates keeper,
      Post post) {
    this.shards = shards;
    this.keeper = keeper;
    this.post = post;
    int workers = shards.workers();
    kept = new Outbox(explorer.newBatch(), width, shareBytes);
    outboxes = new Outbox[workers];
    slips = new StateRefsWriter[workers];
    for (int i = 0; i < workers; i++) {
      outboxes[i] = new Outbox(explorer.newBatch(), width, shareBytes / workers);
      slips[i] = new StateRefsWriter(keeper.number(), width, shareBytes / workers);
    }
    sent = new long[workers];
  }

  /** Says what the next candidates are. It must be flushed before their depth changes. */
  void aim(int newDepth, float parentPlace, boolean isKeeping) {
    depth = newDepth;
    place = parentPlace;
    keeps = isKeeping;
  }

  /** Routes the state that the explorer is handing over. */
  void add(long high, int low, long parent, long rank) {
    if (keeps) {
      if (kept.add(high, low, parent, rank)) {
        keep();
      }
      return;
    }
    int worker = outboxes.length == 1 ? 0 : shards.ownerOf(high);
    if (outboxes[worker].add(high, low, parent, rank)) {
      sendStates(worker);
    }
  }

  /** Sends every partial batch. */
  void flush() {
    if (!kept.isEmpty()) {
      keep();
    }
    for (int worker = 0; worker < outboxes.length; worker++) {
      if (!outboxes[worker].isEmpty()) {
        sendStates(worker);
      }
      if (!slips[worker].isEmpty()) {
        sendSlip(worker);
      }
    }
  }

  private void keep() {
    PeerMessage parcel = kept.seal(depth, place);
    FingerprintRecords records = parcel.records();
    long firstRow = keeper.keep(parcel);
    for (int i = 0; i < records.size(); i++) {
      int worker = shards.ownerOf(records.high(i));
      if (slips[worker].add(records, i, firstRow)) {
        sendSlip(worker);
      }
    }
    kept.clear();
  }

  private void sendStates(int worker) {
    send(worker, outboxes[worker].seal(depth, place));
    outboxes[worker].clear();
  }

  private void sendSlip(int worker) {
    send(worker, slips[worker].seal(depth));
    slips[worker].clear();
  }

  private void send(int worker, PeerMessage parcel) {
    post.deliver(worker, parcel);
    sent[worker] += parcel.states();
  }

  /** Returns how many candidates went to each worker since the last call. */
  long[] takeSent() {
    long[] taken = sent;
    sent = new long[taken.length];
    return taken;
  }
}
