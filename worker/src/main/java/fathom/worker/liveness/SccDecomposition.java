package fathom.worker.liveness;

import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.TaskResult;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.graph.ProductGraph.EdgeCursor;
import fathom.worker.liveness.paged.LongArray;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the strongly connected components when one worker has all the candidates, depth-first, by
 * the path-based form of Tarjan's algorithm. A component that responds to only some of its allowed
 * requests is allowed just those, and is decomposed again in the next pass.
 *
 * <p>A positive scratch value is the position on the stack of open nodes, from 1. The negated pass
 * number marks a candidate that this pass has finished.
 */
final class SccDecomposition implements TaskPhase {
  private final SccCandidates candidates;
  private final ProductGraph product;
  private final EdgeCursor edges;
  private final int words;
  private final long[] allowed;
  private final long[] responses;

  /** The indexes of the nodes whose component is not complete. */
  private final LongArray open;

  /** For each node of the path, its index and the position among its edges. */
  private final LongArray path;

  /** For each partial component: its first place, its responses, and those of the edge into it. */
  private final LongArray roots;

  private long openSize;
  private long pathSize;
  private long rootsSize;
  private long pass = 1;
  private long cursor;
  private @Nullable FairCycleNode anchor;

  SccDecomposition(SccCandidates candidates) {
    this.candidates = candidates;
    product = candidates.product;
    edges = product.edges;
    words = product.moves.words;
    allowed = new long[words];
    responses = new long[words];
    open = new LongArray(product.graph.cache);
    path = new LongArray(product.graph.cache);
    roots = new LongArray(product.graph.cache);
  }

  @Override
  public boolean work() {
    for (int i = 0; i < Worklist.NODES_PER_STEP && candidates.members.size() > 0; i++) {
      if (pathSize == 0) {
        start();
      } else {
        advance();
      }
    }
    return candidates.members.size() > 0;
  }

  private void start() {
    long index = candidates.members.next(cursor);
    cursor = index + 1;
    if (index < 0) {
      pass++;
    } else if (candidates.scratch(candidates.find(index)) != -pass) {
      enter(index, candidates.find(index));
    }
  }

  /** Goes to a node by an edge with {@link #responses}. */
  private void enter(long index, long record) {
    open.set(openSize++, index);
    candidates.setScratch(record, openSize);
    path.set(2 * pathSize++, index);
    long root = rootAt(rootsSize++);
    roots.set(root, openSize);
    for (int word = 0; word < words; word++) {
      roots.set(root + 1 + word, 0);
      roots.set(root + 1 + words + word, responses[word]);
    }
    edges.from(index, candidates.allowed(record, allowed));
  }

  private long rootAt(long place) {
    return place * (1 + 2 * words);
  }

  /** Follows the edges of the path's last node, to the first new node or to their end. */
  private void advance() {
    while (edges.next()) {
      long index = product.indexOf(edges.target());
      long record = candidates.find(index);
      if (record >= 0 && candidates.scratch(record) != -pass) {
        for (int word = 0; word < words; word++) {
          responses[word] = edges.responses(word);
        }
        if (candidates.scratch(record) <= 0) {
          path.set(2 * pathSize - 1, edges.position());
          enter(index, record);
          return;
        }
        merge(candidates.scratch(record));
      }
    }
    retreat();
  }

  /** An edge with {@link #responses} closes a cycle through the open node at this place. */
  private void merge(long place) {
    long root = rootAt(rootsSize - 1);
    for (; roots.get(root) > place; root = rootAt(--rootsSize - 1)) {
      for (int word = 0; word < words; word++) {
        responses[word] |= roots.get(root + 1 + word) | roots.get(root + 1 + words + word);
      }
    }
    for (int word = 0; word < words; word++) {
      roots.set(root + 1 + word, roots.get(root + 1 + word) | responses[word]);
    }
  }

  private void retreat() {
    long root = rootAt(rootsSize - 1);
    if (open.get(roots.get(root) - 1) == path.get(2 * --pathSize)) {
      rootsSize--;
      complete(root);
    }
    if (pathSize > 0) {
      long index = path.get(2 * pathSize - 2);
      edges.from(index, candidates.allowed(candidates.find(index), allowed));
      edges.skipTo(path.get(2 * pathSize - 1));
    }
  }

  private void complete(long root) {
    for (int word = 0; word < words; word++) {
      responses[word] = allowed[word] & roots.get(root + 1 + word);
    }
    boolean isFair = Arrays.equals(responses, allowed);
    boolean isDecided = isFair || !PairMasks.contains(responses, product.moves.required);
    for (long first = roots.get(root); openSize >= first; ) {
      long index = open.get(--openSize);
      long record = candidates.find(index);
      if (isFair) {
        anchor = product.anchor(anchor, index, allowed);
      }
      if (isDecided) {
        candidates.clear(index, record);
      } else {
        candidates.reset(record, candidates.group(record), responses);
        candidates.setScratch(record, -pass);
      }
    }
  }

  @Override
  public TaskResult result() {
    return new TaskResult(0, anchor, null);
  }

  @Override
  public void end() {
    open.close();
    path.close();
    roots.close();
  }
}
