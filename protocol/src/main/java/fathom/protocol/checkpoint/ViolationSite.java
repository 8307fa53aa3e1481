package fathom.protocol.checkpoint;

import fathom.model.Finding;

/**
 * A finding, and the state at which it was made.
 *
 * @param depth that state's depth; 0 if the finding was made among the initial states
 */
public record ViolationSite(Finding finding, long state, int depth) {
  /** How many states its trace has. */
  public int length() {
    return depth == 0 || finding.stepped() ? depth + 1 : depth;
  }
}
