package fathom.tla.explore;

import fathom.model.Trace;
import fathom.tla.explain.MoveListener;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.explain.TraceBuilder.TraceState;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.value.JsonText;
import fathom.tla.value.Value;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Picks, from the steps that it is handed, the one that a saved step stands for under a spec that
 * may have changed. That is a step to the saved state or, failing that, the same call with the same
 * choices. It cancels the listing once no better one can come.
 */
final class StepFinder implements MoveListener {
  private static final int MAX_TRIES = 200_000;

  private final TraceBuilder traces;
  private final ReplayOutcome.Saved saved;
  private final @Nullable List<Trace.Term> choices;
  private final boolean isInitial;
  private int tries;
  private long leastDistance = Long.MAX_VALUE;
  @Nullable TraceState state;
  Trace.@Nullable Move move;

  StepFinder(
      TraceBuilder traces,
      ReplayOutcome.Saved saved,
      @Nullable List<Trace.Term> choices,
      boolean isInitial) {
    this.traces = traces;
    this.saved = saved;
    this.choices = choices;
    this.isInitial = isInitial;
  }

  boolean isDone() {
    return leastDistance == 0;
  }

  @Override
  public void move(String action, Trace.Move candidate, Value[] successor) {
    boolean isSame =
        isInitial
            || (candidate.call().equals(saved.call())
                && (choices == null || choices.equals(candidate.choices())));
    long differing =
        traces.named(successor).entrySet().stream()
            .filter(it -> !saved.allows(it.getKey(), JsonText.itf(it.getValue())))
            .limit(isSame ? Long.MAX_VALUE : 1)
            .count();
    long distance = 2 * differing + (isSame || saved.call().isEmpty() ? 0 : 1);
    if ((isSame || differing == 0) && distance < leastDistance) {
      leastDistance = distance;
      state = new TraceState(action, successor);
      move = candidate;
    }
    if (isDone() || ++tries % MAX_TRIES == 0) {
      throw new CancellationException();
    }
  }
}
