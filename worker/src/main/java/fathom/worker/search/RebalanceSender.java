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

/** Sends answers and loans on all threads. Each call returns how many states each worker got. */
final class RebalanceSender {
  private final int self;
  private final int workers;
  private final SearchThreads crew;
  private final IntFunction<IoBuffer> buffers;
  private final CandidateRouter.Post post;

  RebalanceSender(
      int self,
      int workers,
      SearchThreads crew,
      IntFunction<IoBuffer> buffers,
      CandidateRouter.Post post) {
    this.self = self;
    this.workers = workers;
    this.crew = crew;
    this.buffers = buffers;
    this.post = post;
  }

  /** Tells the keeper of each settled slip which of its states are new. */
  long[] answer(Frontier slips, int depth) {
    var answered = new AtomicLongArray(workers);
    crew.share(
        slips.blocks().size(),
        Integer.MAX_VALUE,
        (thread, i) -> {
          Block block = slips.blocks().get(i);
          var slip = new StateRefs(block.content().read(buffers.apply(thread)));
          byte[] fresh = slip.answer(slips, block.firstRow());
          var answer = new PeerMessage(PeerMessage.Kind.ANSWER, depth, fresh, 0);
          if (answer.states() > 0) {
            int worker = slip.keeper() % workers;
            post.deliver(worker, answer);
            answered.addAndGet(worker, answer.states());
          }
        });
    return IntStream.range(0, workers).mapToLong(answered::get).toArray();
  }

  /** Gives each worker about the states that it wants, the last worker the last of them. */
  long[] lend(PendingStates backlog, long[] wanted, int depth) {
    long[] lent = new long[workers];
    for (int worker = workers - 1; worker >= 0; worker--) {
      int borrower = worker;
      List<FrontierPartition.Stretch> stretches = backlog.lend(wanted[worker]);
      lent[worker] = stretches.stream().mapToLong(FrontierPartition.Stretch::states).sum();
      crew.share(
          stretches.size(),
          Integer.MAX_VALUE,
          (thread, i) -> {
            // The workers' frontiers count as one, in the order of the workers.
            float place = stretches.get(i).place() + self - borrower;
            byte[] loan = StolenWork.encode(stretches.get(i), buffers.apply(thread));
            post.deliver(borrower, new PeerMessage(PeerMessage.Kind.LOAN, depth, loan, place));
          });
    }
    return lent;
  }
}
