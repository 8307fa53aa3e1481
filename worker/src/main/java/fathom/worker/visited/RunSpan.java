package fathom.worker.visited;

import java.util.List;

/** How many states a run holds, and the least and the greatest of their high parts. */
record RunSpan(long states, long first, long last) {
  /** The span of the run that these would merge into. No state is in two runs. */
  static RunSpan of(List<? extends MergeSource> runs) {
    long states = 0;
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (MergeSource run : runs) {
      states += run.span().states;
      first = Math.min(first, run.span().first);
      last = Math.max(last, run.span().last);
    }
    return new RunSpan(states, first, last);
  }
}
