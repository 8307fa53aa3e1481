package fathom.worker.search;

import fathom.model.Explorer;
import fathom.protocol.control.ShardMap;
import fathom.worker.candidates.RetainedStates;
import fathom.worker.candidates.StateRefsWriter;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.records.FingerprintRecords;

/**
 * Routes one thread's candidates to their owners. Either each owner gets the states themselves, or
 * this worker retains them all, in the order in which they were found, and the owners get {@code
 * StateRefs}.
 */
final class CandidateRouter {
  private final ShardMap shards;
  private final RetainedStates retained;
  private final Delivery delivery;
  private final Outbox[] outboxes;
  private final Outbox toRetain;
  private final StateRefsWriter[] refs;
  private long[] sent;
  private int depth;
  private float place;
  private boolean retains;

  /** Delivers a message to a worker, which may be this one. It must not hold on to the records. */
  interface Delivery {
    void deliver(int worker, PeerMessage message);
  }

  /**
   * Makes a router. Its outboxes together, its batch to retain and its reference writers together
   * may each take {@code shareBytes}.
   */
  CandidateRouter(
      Explorer explorer,
      int width,
      long shareBytes,
      ShardMap shards,
      RetainedStates retained,
      Delivery delivery) {
    this.shards = shards;
    this.retained = retained;
    this.delivery = delivery;
    int workers = shards.workers();
    toRetain = new Outbox(explorer.newBatch(), width, shareBytes);
    outboxes = new Outbox[workers];
    refs = new StateRefsWriter[workers];
    for (int i = 0; i < workers; i++) {
      outboxes[i] = new Outbox(explorer.newBatch(), width, shareBytes / workers);
      refs[i] = new StateRefsWriter(retained.number(), width, shareBytes / workers);
    }
    sent = new long[workers];
  }

  /** Sets how the next candidates are routed. It must be flushed before their depth changes. */
  void prepare(int newDepth, float parentPlace, boolean isRetaining) {
    depth = newDepth;
    place = parentPlace;
    retains = isRetaining;
  }

  /** Routes the state that the explorer is handing over. */
  void add(long high, int low, long parent, long rank) {
    if (retains) {
      if (toRetain.add(high, low, parent, rank)) {
        retain();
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
    if (!toRetain.isEmpty()) {
      retain();
    }
    for (int worker = 0; worker < outboxes.length; worker++) {
      if (!outboxes[worker].isEmpty()) {
        sendStates(worker);
      }
      if (!refs[worker].isEmpty()) {
        sendRefs(worker);
      }
    }
  }

  private void retain() {
    PeerMessage message = toRetain.seal(depth, place);
    FingerprintRecords records = message.records();
    long firstRow = retained.retain(message);
    for (int i = 0; i < records.size(); i++) {
      int worker = shards.ownerOf(records.high(i));
      if (refs[worker].add(records, i, firstRow)) {
        sendRefs(worker);
      }
    }
    toRetain.clear();
  }

  private void sendStates(int worker) {
    send(worker, outboxes[worker].seal(depth, place));
    outboxes[worker].clear();
  }

  private void sendRefs(int worker) {
    send(worker, refs[worker].seal(depth));
    refs[worker].clear();
  }

  private void send(int worker, PeerMessage message) {
    delivery.deliver(worker, message);
    sent[worker] += message.states();
  }

  /** Returns how many candidates went to each worker since the last call. */
  long[] takeSent() {
    long[] taken = sent;
    sent = new long[taken.length];
    return taken;
  }
}
