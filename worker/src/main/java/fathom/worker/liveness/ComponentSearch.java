package fathom.worker.liveness;

import fathom.protocol.liveness.FairCycleNode;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.LongArray;
import fathom.worker.liveness.paged.LongSet;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * One thread's depth-first search for components, by the path-based form of Tarjan's algorithm. A
 * component that responds to only some of its allowed requests is allowed just those, and stays.
 *
 * <p>A node is <em>open</em> in at most one search, and no search goes past a node that is open in
 * another. It waits for that node to be finished, and if that takes long, the smaller search is
 * abandoned. So each component is found whole by one thread, whatever the schedule.
 *
 * <p>A positive scratch value is the search's number, above the node's position on its stack of
 * open nodes, from 1. The negated number of the pass marks a node that this pass has finished.
 */
final class ComponentSearch implements TaskPhase.Stepper, AutoCloseable, Cloneable {
  private static final int MOVES_PER_STEP = 1024;
  private static final int POSITION_BITS = 44;

  /** A search spins this often for another's node, and once more for each that it has open. */
  private static final int LEAST_SPINS = 64;

  /** A thread stops once it has lost this many more moves than it has finished nodes. */
  private static final int MOST_LOST_MOVES = 2048;

  private final SccCandidates candidates;
  private final ProductGraph product;
  private final Pass pass;
  private final int number;
  private ProductGraph.EdgeCursor edges;
  private final int words;
  private long[] allowed;
  private long[] responses;

  /** The indexes of the nodes whose component is not complete. */
  private final LongArray open;

  /** For each node of the path, its index and the position among its edges. */
  private final LongArray path;

  /** For each partial component: its first place, its responses, and those of the edge into it. */
  private final LongArray roots;

  private long openSize;
  private long pathSize;
  private long rootsSize;

  // The starts that are left of the claimed chunk: some bits of one word, and the words below it.
  private long startBits;
  private long startWord;
  private long lowestWord;

  /** How often it has found the target of the current edge to be open in another search. */
  private long spins;

  private long lostMoves;
  private @Nullable FairCycleNode anchor;

  /** What the searches share. */
  static final class Pass {
    private final AtomicLong chunksLeft = new AtomicLong();

    /** How many nodes each search had open when it last said so. */
    private final AtomicLongArray sizes;

    private long finished;

    Pass(int searches) {
      sizes = new AtomicLongArray(searches);
    }

    /** Begins the next pass, while no search has a node open. */
    void begin(long chunks) {
      finished--;
      chunksLeft.set(chunks);
    }

    long chunksLeft() {
      return Math.max(0, chunksLeft.get());
    }
  }

  ComponentSearch(SccCandidates candidates, Pass pass, int number) {
    this.candidates = candidates;
    this.pass = pass;
    this.number = number;
    product = candidates.product;
    edges = product.newCursor();
    words = product.moves.words;
    allowed = new long[words];
    responses = new long[words];
    open = new LongArray(product.graph.cache);
    path = new LongArray(product.graph.cache);
    roots = new LongArray(product.graph.cache);
  }

  /** Returns a search to use in place of this one, in the calling thread's own memory. */
  ComponentSearch copy() {
    try {
      var copy = (ComponentSearch) clone();
      copy.edges = product.newCursor();
      copy.allowed = allowed.clone();
      copy.responses = responses.clone();
      copy.edges.goOnFrom(edges, copy.allowed);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  long openNodes() {
    return openSize;
  }

  boolean isBusy() {
    return pathSize > 0 || startBits != 0 || startWord > lowestWord;
  }

  @Nullable FairCycleNode anchor() {
    return anchor;
  }

  /** A thread that stops has no node open, so none waits for it in vain. */
  @Override
  public boolean step() {
    boolean goesOn = true;
    for (int i = 0; i < MOVES_PER_STEP && goesOn; i++) {
      if (pathSize > 0) {
        advance();
        goesOn = pathSize > 0 || lostMoves < MOST_LOST_MOVES;
      } else {
        goesOn = start();
      }
    }
    pass.sizes.set(number, openSize);
    return goesOn;
  }

  @Override
  public void finish() {
    edges.report();
  }

  /** Lets the thread try again, after it has stopped for its losses. */
  void forgetLosses() {
    lostMoves = 0;
  }

  /** Tries the next start, and says whether the pass may have more. */
  private boolean start() {
    if (startBits == 0) {
      return nextWord();
    }
    long bit = Long.highestOneBit(startBits);
    startBits ^= bit;
    long index = startWord + Long.numberOfTrailingZeros(bit);
    long record = candidates.find(index);
    if (record >= 0 && leadsNowhere(index, record)) {
      // This may be done even to a node that another search has open, whose component it is alone.
      candidates.remove(index);
      lostMoves--;
    } else if (record >= 0) {
      long scratch = candidates.scratch(record);
      if (scratch <= 0 && scratch != pass.finished && claim(record, scratch)) {
        enter(index, record);
      }
    }
    return true;
  }

  private boolean nextWord() {
    LongSet members = candidates.members;
    if (startWord > lowestWord) {
      startWord -= Long.SIZE;
      startBits = members.wordOf(startWord);
      return true;
    }
    long chunk = pass.chunksLeft.decrementAndGet();
    if (chunk >= 0 && members.isMarked(chunk)) {
      startWord = members.firstOf(chunk + 1);
      lowestWord = members.firstOf(chunk);
    }
    return chunk >= 0;
  }

  /** Whether no allowed edge leads to another candidate. That spares most nodes the stacks. */
  private boolean leadsNowhere(long index, long record) {
    edges.from(index, candidates.allowed(record, allowed));
    while (edges.next()) {
      if (!edges.isLoop() && candidates.members.contains(product.indexOf(edges.target()))) {
        return false;
      }
    }
    return true;
  }

  private boolean claim(long record, long scratch) {
    return candidates.replaceScratch(
        record, scratch, (long) number << POSITION_BITS | (openSize + 1));
  }

  /** Goes to a claimed node by an edge with {@link #responses}. */
  private void enter(long index, long record) {
    open.set(openSize++, index);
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
    for (; spins > 0 || edges.next(); spins = 0) {
      long index = product.indexOf(edges.target());
      long record = candidates.find(index);
      long scratch = record < 0 ? pass.finished : candidates.scratch(record);
      if (scratch == pass.finished) {
        continue;
      }
      for (int word = 0; word < words; word++) {
        responses[word] = edges.responses(word);
      }
      if (scratch > 0 && scratch >>> POSITION_BITS == number) {
        merge(scratch & ((1L << POSITION_BITS) - 1));
      } else if (scratch <= 0 && claim(record, scratch)) {
        spins = 0;
        path.set(2 * pathSize - 1, edges.position());
        enter(index, record);
        return;
      } else {
        contend();
        return;
      }
    }
    retreat();
  }

  /** Waits a moment for a node of another search, or gives way. The largest search never does. */
  @SuppressWarnings("ThreadPriorityCheck") // The other may need this core.
  private void contend() {
    lostMoves++;
    if (spins++ == 0) {
      pass.sizes.set(number, openSize);
    }
    if (spins < LEAST_SPINS + openSize) {
      Thread.onSpinWait();
    } else if (isLargest()) {
      Thread.yield();
    } else {
      lostMoves += openSize;
      abandon();
    }
  }

  private boolean isLargest() {
    for (int other = 0; other < pass.sizes.length(); other++) {
      long size = pass.sizes.get(other);
      if (size > openSize || (size == openSize && other < number)) {
        return false;
      }
    }
    return true;
  }

  /** Leaves the open nodes to other searches, or to the next pass. */
  void abandon() {
    while (openSize > 0) {
      candidates.setScratch(candidates.recordOf(open.get(--openSize)), 0);
    }
    pathSize = 0;
    rootsSize = 0;
    spins = 0;
    pass.sizes.set(number, 0);
  }

  /** Leaves the rest of the claimed chunk likewise. */
  void dropStarts() {
    startBits = 0;
    startWord = lowestWord;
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
      edges.from(index, candidates.allowed(candidates.recordOf(index), allowed));
      edges.skipTo(path.get(2 * pathSize - 1));
    }
  }

  private void complete(long root) {
    for (int word = 0; word < words; word++) {
      responses[word] = allowed[word] & roots.get(root + 1 + word);
    }
    boolean isFair = Arrays.equals(responses, allowed);
    boolean isDecided = isFair || !PairMasks.contains(responses, product.moves.required);
    for (long first = roots.get(root); openSize >= first; lostMoves--) {
      long index = open.get(--openSize);
      long record = candidates.recordOf(index);
      if (isFair) {
        anchor = product.anchor(anchor, index, allowed);
      }
      if (isDecided) {
        candidates.remove(index);
      } else {
        candidates.allow(record, responses);
      }
      candidates.setScratch(record, pass.finished);
    }
  }

  @Override
  public void close() {
    open.close();
    path.close();
    roots.close();
  }
}
