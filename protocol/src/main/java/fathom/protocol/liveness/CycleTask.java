package fathom.protocol.liveness;

/**
 * One phase of a look for cycles. It lasts until no worker is busy and no letter is on its way.
 *
 * <p>A <em>node</em> is a state together with a state of a pattern's automaton. Its number means
 * something only to workers, and only during this look. A <em>suspect</em> is a node that may lie
 * on a fair cycle. A <em>mask</em> has a bit for each of the pattern's pairs.
 */
public sealed interface CycleTask {
  /** No node. */
  long NONE = -1;

  /**
   * A mask's bit for a pair of the search's own: every edge requests it, and an edge to another
   * node responds. So a node's edges to itself are never taken for a cycle.
   */
  int MOVED_BIT = 0;

  /**
   * Begins a look: each state's edges are lent to the worker that will search them.
   *
   * @param gathers whether that is the first worker, rather than the state's owner
   */
  record Distribute(boolean gathers) implements CycleTask {}

  /** Numbers the states. It counts them. */
  record Enumerate() implements CycleTask {}

  /** Makes the table from fingerprints to numbers, for one of so many pieces of the states. */
  record Index(int piece, int pieces) implements CycleTask {}

  /** Reads those of the checkpoint's suspects that are in the piece. */
  record LoadSaved(int pattern) implements CycleTask {}

  /** Finds the numbers of the edges' targets that are in the piece. It counts those found. */
  record Link() implements CycleTask {}

  /** Finds the nodes that can be reached. It gives an anchor where stuttering is fair. */
  record Reach(int pattern) implements CycleTask {}

  /** Makes suspects of the reached nodes from which a cycle could go on. */
  record SelectCandidates() implements CycleTask {}

  /** Takes the recalled suspects, in place of {@link Reach} and {@link SelectCandidates}. */
  record Resume(int pattern) implements CycleTask {}

  /** Decides every suspect, on a worker that has them all. It may give an anchor. */
  record Decompose() implements CycleTask {}

  /** Counts each suspect's predecessors. */
  record Count() implements CycleTask {}

  /** Clears the suspects that have no predecessor, and those that then have none. */
  record Trim() implements CycleTask {}

  /**
   * Spreads colours along the edges, and with each the responses that it has passed.
   *
   * @param depth the greatest depth of a state
   */
  record PropagateColours(int pass, int depth) implements CycleTask {}

  /** Divides and clears suspects by what has spread to them. It may give an anchor. */
  record Refine() implements CycleTask {}

  /**
   * Begins a breadth-first walk. Each of its tasks counts the nodes of the next level, and gives a
   * trail without hops once a goal is among them.
   *
   * @param from a node, or {@link #NONE} for all the initial ones
   * @param allowed the requests that a cycle may make; empty for a walk along any edges
   * @param wanted unless it is empty, the walk must pass one of these responses
   */
  record FindPath(long from, long[] goals, long[] allowed, long[] wanted) implements CycleTask {}

  /** Takes the walk one level further, or more if one worker has all of it. */
  record Advance() implements CycleTask {}

  /** Follows the walk back, as far as one worker can. That worker gives a trail. */
  record Backtrack(long place, long after) implements CycleTask {}

  /** Ends the look. */
  record Release() implements CycleTask {}
}
