package fathom.worker.liveness;

import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds the strongly connected components when one worker has all the candidates. Each thread runs
 * a {@link ComponentSearch} from the candidates that it claims. They are claimed from the last to
 * the first, so most edges lead to a node that is finished already, and the searches stay short and
 * apart.
 *
 * <p>A <em>pass</em> offers each candidate once as a start. What is left after it is decomposed in
 * the next: the nodes of abandoned searches, and the components that responded to only some of
 * their allowed requests.
 */
final class SccDecomposition implements TaskPhase {
  private final SccCandidates candidates;
  private final ComponentSearch.Pass pass;

  /** Each thread's search. The first may be any thread's, since it goes on where that stopped. */
  private final List<ComponentSearch> searches = new ArrayList<>();

  SccDecomposition(SccCandidates candidates, int threads) {
    this.candidates = candidates;
    pass = new ComponentSearch.Pass(threads);
    for (int thread = 0; thread < threads; thread++) {
      searches.add(new ComponentSearch(candidates, pass, thread));
    }
  }

  /** Only thread 0 is sure to run again, so it gets the largest search, and the others give up. */
  @Override
  public long width() {
    for (int thread = 1; thread < searches.size(); thread++) {
      if (searches.get(thread).openNodes() > searches.get(0).openNodes()) {
        Collections.swap(searches, 0, thread);
      }
      searches.get(thread).abandon();
      searches.get(thread).dropStarts();
    }
    searches.forEach(ComponentSearch::forgetLosses);
    if (candidates.size() == 0) {
      return 0;
    }
    boolean isBusy = searches.get(0).isBusy();
    if (!isBusy && pass.chunksLeft() == 0) {
      pass.begin(candidates.members.chunks());
    }
    return pass.chunksLeft() + (isBusy ? 1 : 0);
  }

  @Override
  public Stepper newStepper(ThreadContext thread) {
    ComponentSearch copy = searches.get(thread.number()).copy();
    searches.set(thread.number(), copy);
    return copy;
  }

  @Override
  public TaskResult result() {
    FairCycleNode best = null;
    for (ComponentSearch search : searches) {
      FairCycleNode anchor = search.anchor();
      best = anchor == null ? best : anchor.orShallower(best);
    }
    return new TaskResult(0, best, null);
  }

  @Override
  public void end() {
    searches.forEach(ComponentSearch::close);
  }
}
