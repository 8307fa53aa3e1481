package fathom.coordinator;

import fathom.model.Problem;
import fathom.protocol.FaultKind;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an {@link Epoch} ends. */
public sealed interface EpochExit {
  /**
   * The job has its verdict.
   *
   * @param isFinal false if another run may get further, so that the checkpoints must stay
   */
  record Decided(
      Verdict verdict, @Nullable Problem problem, List<Violation> violations, boolean isFinal)
      implements EpochExit {
    static Decided as(Verdict verdict) {
      return new Decided(verdict, null, List.of(), !verdict.equals(Verdict.STOPPED));
    }

    static Decided failed(Problem problem) {
      return new Decided(Verdict.FAILED, problem, List.of(), false);
    }
  }

  /** The search has a verdict that rests on reductions which are not proved. */
  record Unproved(Decided decided, List<String> obstacles) implements EpochExit {}

  /** It was asked to end, and all of its work is in a checkpoint. */
  record Yielded() implements EpochExit {}

  /** Its work since the last checkpoint is lost. */
  record Broken(FaultKind kind, String message) implements EpochExit {}

  /** A worker has been in a later epoch, so this one is fenced off. */
  record Superseded(long epoch) implements EpochExit {}
}
