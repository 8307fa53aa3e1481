package fathom.protocol.liveness;

/**
 * One phase of a cycle check. It lasts until no worker is busy and no message is in flight.
 *
 * <p>A <em>node</em> is a state together with a state of a pattern's automaton. Its number means
 * something only to workers, and only during this check. An <em>SCC candidate</em> is a node that
 * may lie on a fair cycle. An <em>anchor</em> is a node that is known to lie on one. A
 * <em>mask</em> has a bit for each of the pattern's Streett pairs of request and response.
 */
public sealed interface CycleTask {
  /** No node. */
  long NONE = -1;

  /**
   * The bit of an extra pair that the check adds: every edge requests it, and only an edge to
   * another node responds. So a node's self-loops are never mistaken for a longer cycle.
   */
  int MOVED_BIT = 0;

  /**
   * Begins a cycle check: each state's edges are sent to the worker that will search them.
   *
   * @param gathers whether that is the first worker, rather than the state's owner
   */
  record Distribute(boolean gathers) implements CycleTask {}

  /** Numbers the states. It counts them. */
  record Enumerate() implements CycleTask {}

  /** Makes the table from fingerprints to numbers, for one of so many pieces of the states. */
  record Index(int piece, int pieces) implements CycleTask {}

  /** Reads those of the checkpoint's SCC candidates that are in the piece. */
  record LoadSaved(int pattern) implements CycleTask {}

  /** Finds the numbers of the edges' targets that are in the piece. It counts those found. */
  record Link() implements CycleTask {}

  /** Finds the nodes that can be reached. It gives an anchor where stuttering is fair. */
  record Reach(int pattern) implements CycleTask {}

  /** Selects as SCC candidates the reached nodes that have an edge which a cycle could take. */
  record SelectCandidates() implements CycleTask {}

  /** Takes the loaded candidates, in place of {@link Reach} and {@link SelectCandidates}. */
  record Resume(int pattern) implements CycleTask {}

  /** Decomposes the candidates into SCCs, on a worker that has them all. It may give an anchor. */
  record Decompose() implements CycleTask {}

  /** Counts each candidate's incoming edges. */
  record Count() implements CycleTask {}

  /** Removes the candidates that have no predecessor, repeatedly. */
  record Trim() implements CycleTask {}

  /**
   * Propagates colours along the edges, each with the responses that it has passed.
   *
   * @param depth the greatest depth of a state
   */
  record PropagateColours(int pass, int depth) implements CycleTask {}

  /**
   * Splits and removes candidates by the colours and responses that reached them. It may give an
   * anchor.
   */
  record Refine() implements CycleTask {}

  /**
   * Begins a breadth-first search for a path. Each of its tasks counts the nodes of the next level,
   * and gives a segment without hops once a goal is among them.
   *
   * @param from a node, or {@link #NONE} for all the initial ones
   * @param allowed the requests that a cycle may make; empty for a path along any edges
   * @param wanted unless it is empty, the path must pass one of these responses
   */
  record FindPath(long from, long[] goals, long[] allowed, long[] wanted) implements CycleTask {}

  /** Takes that search one level further, or more if one worker has the whole graph. */
  record Advance() implements CycleTask {}

  /** Follows the path back, as far as one worker can. That worker gives a segment. */
  record Backtrack(long place, long after) implements CycleTask {}

  /** Ends the cycle check. */
  record Release() implements CycleTask {}
}
