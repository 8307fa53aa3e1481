package fathom.worker.search;

import fathom.worker.candidates.StateRefs;
import fathom.worker.exchange.PeerMessage;
import fathom.worker.frontier.Block;
import fathom.worker.frontier.Frontier;
import fathom.worker.frontier.FrontierPartition;
import fathom.worker.frontier.IoBuffer;
import fathom.worker.frontier.StolenWork;
import fathom.worker.resource.SearchThreads;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Sends the messages that decide which worker expands a state: answers about retained states, and
 * stolen work. It uses all threads. Each call returns how many states each worker got.
 */
record RebalanceSender(
    int self,
    int workers,
    SearchThreads threadPool,
    IntFunction<IoBuffer> buffers,
    CandidateRouter.Delivery delivery) {

  /** Tells the sender of each deduplicated {@link StateRefs} which of its states are new. */
  long[] answer(Frontier level, int depth) {
    var answered = new AtomicLongArray(workers);
    threadPool.share(
        level.blocks().size(),
        (thread, i) -> {
          Block block = level.blocks().get(i);
          var refs = new StateRefs(block.content().read(buffers.apply(thread)));
          byte[] fresh = refs.answer(level, block.firstRow());
          var answer = new PeerMessage(PeerMessage.Kind.ANSWER, depth, fresh, 0);
          if (answer.states() > 0) {
            int worker = refs.sender() % workers;
            delivery.deliver(worker, answer);
            answered.addAndGet(worker, answer.states());
          }
        });
    return IntStream.range(0, workers).mapToLong(answered::get).toArray();
  }

  /** Gives each worker about the states that it wants. The last worker gets the frontier's end. */
  long[] giveAway(PendingStates pending, long[] wanted, int depth) {
    long[] given = new long[workers];
    for (int worker = workers - 1; worker >= 0; worker--) {
      int receiver = worker;
      List<FrontierPartition.RowRange> ranges = pending.giveAway(wanted[worker]);
      given[worker] = ranges.stream().mapToLong(FrontierPartition.RowRange::states).sum();
      threadPool.share(
          ranges.size(),
          (thread, i) -> {
            // Places order all the workers' frontiers as one sequence, by worker index.
            float place = ranges.get(i).place() + self - receiver;
            byte[] work = StolenWork.encode(ranges.get(i), buffers.apply(thread));
            delivery.deliver(
                receiver, new PeerMessage(PeerMessage.Kind.STOLEN_WORK, depth, work, place));
          });
    }
    return given;
  }
}
