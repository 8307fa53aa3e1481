package fathom.coordinator.round;

import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.util.List;
import java.util.function.Supplier;

/**
 * The points at which an {@link Exploration} lets its epoch decide what comes next. Each {@code
 * goOn} opens the exploration's next round.
 */
public interface Barrier {
  /** Nothing is in flight, so a checkpoint is taken here if one is due. */
  Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn);

  /** Whether {@link #pass} between two levels would now just go on, so that it may be left out. */
  boolean isIdle();

  /** A long stretch of work ends here. It is checkpointed now, so that no later fault undoes it. */
  Round<?> saveWork(Supplier<Round<?>> goOn);

  /**
   * The workers have restored a checkpoint; if not {@code isWhole}, their counts differ from it.
   */
  Round<?> restored(boolean isWhole, Supplier<Round<?>> goOn);

  /** Whether the job's time is up, which ends a simulation as well as its count does. */
  boolean hasExpired();

  /** Whether the next barrier would end the epoch. */
  boolean isEnding();

  /** The exploration has its verdict, with the traces to its violations or to its goals. */
  Round<?> conclude(Verdict verdict, List<Result.Violation> violations);
}
