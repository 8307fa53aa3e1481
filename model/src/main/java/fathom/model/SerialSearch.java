package fathom.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole search of a model whose meaning depends on the order of the search. It runs on one
 * thread, which needs a stack of {@link Explorer#STACK_BYTES}, and holds its states in memory.
 */
public interface SerialSearch {
  /** The last detail of the refusal of a search that has filled its memory. */
  String NEEDS_MEMORY = "Give it more with --memory.";

  /** Searches for about so long, or to the end. */
  Progress advance(long nanos);

  /**
   * The counts since the start of the search.
   *
   * @param levels how many states were first found at each depth
   * @param queued how many states have not been expanded
   * @param ending null while the search goes on
   */
  record Progress(
      List<Long> levels, long generated, long queued, Coverage coverage, @Nullable Ending ending) {}

  /**
   * How a search has ended.
   *
   * @param traces to the violations or, if there is none, to each goal that was reached
   * @param bounded whether states at the greatest depth were left unexpanded
   * @param exhaustive whether it has kept going, past its violations, through the whole space
   * @param ranOutOfMemory whether it would have kept going with more memory
   * @param lacksFairBehaviour whether the constraints leave a liveness property none
   * @param approximations why a violation may have been missed, a sentence each
   */
  record Ending(
      List<Traced> traces,
      boolean bounded,
      boolean exhaustive,
      boolean ranOutOfMemory,
      boolean lacksFairBehaviour,
      List<String> approximations) {}

  /** A finding, and the trace that ends in it. */
  record Traced(Finding finding, Trace trace) {}
}
