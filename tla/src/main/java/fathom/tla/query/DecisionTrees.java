package fathom.tla.query;

import fathom.tla.state.IntList;
import fathom.tla.value.Hashes;
import java.util.Arrays;

/**
 * The memory of decision trees, as arrays of ints. A branch reads one thing, and has a small hash
 * table with an edge for each answer that it has seen. Answers are mostly small numbers, so a
 * lookup is one probe, and the processor has no jump to guess.
 */
public final class DecisionTrees {
  /** The position of no branch. Its read is negative. */
  public static final int END = 0;

  /**
   * A branch is its read, the position and the mask of its table, and the branch after its subtree.
   */
  public static final int BRANCH_INTS = 4;

  private static final int TABLE = 1;
  private static final int MASK = 2;
  public static final int AFTER = 3;

  /**
   * An edge is its answer, which is never 0, the next branch, that branch's read, and an output.
   */
  private static final int EDGE_INTS = 4;

  public static final int NEXT = 1;
  public static final int NEXT_READ = 2;
  public static final int OUTPUT = 3;

  private static final int MAX_INTS = 1 << 29;

  public final IntList branches = new IntList();
  public final IntList edges = new IntList();

  /** For each branch, its number of edges. */
  private final IntList counts = new IntList();

  /** For each branch, its {@link #pathHash}. */
  private final IntList pathHashes = new IntList();

  public DecisionTrees() {
    clear();
    branches.items[END] = Integer.MIN_VALUE;
  }

  /** Counts the room for growth too. */
  public long bytes() {
    long ints = (long) branches.size + edges.size + counts.size + pathHashes.size;
    return ints > MAX_INTS ? Long.MAX_VALUE / 2 : 8 * ints;
  }

  public void clear() {
    // The first edge stays empty. It is the table of every branch that has no edge yet.
    branches.size = BRANCH_INTS;
    edges.size = EDGE_INTS;
    counts.size = 1;
    pathHashes.size = 1;
  }

  /** Returns what a read adds to a {@link #pathHash}, given how many come before it. */
  public static int termOf(int depth, int read) {
    return (int) Hashes.highTerm(depth + 1, read);
  }

  /** Returns the sum of the terms of a run's first reads. */
  public static int hashOf(IntList reads, int first, int count) {
    int sum = 0;
    for (int depth = 0; depth < count; depth++) {
      sum += termOf(depth, reads.items[first + depth]);
    }
    return sum;
  }

  /**
   * Returns the hash of the reads down to a branch's own. A run may extend the tree there only if
   * it has made those same reads. Now and then it has not: a constant that has been hashed since,
   * for one, can now be part of a query's key.
   */
  public int pathHash(int branch) {
    return pathHashes.items[branch / BRANCH_INTS];
  }

  /** Adds a branch straight after the last, and returns its position. */
  public int addBranch(int read, int after, int pathHash) {
    branches.reserve(BRANCH_INTS);
    int branch = branches.size;
    branches.size += BRANCH_INTS;
    branches.items[branch] = read;
    branches.items[branch + TABLE] = 0;
    branches.items[branch + MASK] = 0;
    branches.items[branch + AFTER] = after;
    counts.add(0);
    pathHashes.add(pathHash);
    return branch;
  }

  /** Returns the position of the edge at which a search of a branch's table starts. */
  public static int firstProbe(int[] branches, int branch, int answer) {
    return branches[branch + TABLE] + (answer & branches[branch + MASK]) * EDGE_INTS;
  }

  /** Returns the position of a branch's edge for an answer, or 0. */
  public int find(int branch, int answer) {
    int edge = firstProbe(branches.items, branch, answer);
    return edges.items[edge] == answer ? edge : search(branch, answer, answer);
  }

  /** Returns the first edge with some answer among those where another answer may be, or 0. */
  private int search(int branch, int answer, int wanted) {
    int stride = (answer * 0x9e3779b9) >>> 8 | 1;
    for (int probe = answer, left = branches.items[branch + MASK];
        left >= 0;
        probe += stride, left--) {
      int edge = firstProbe(branches.items, branch, probe);
      if (edges.items[edge] == wanted) {
        return edge;
      }
      if (edges.items[edge] == 0) {
        break;
      }
    }
    return 0;
  }

  /** Adds an edge, and returns its position, which holds until the branch gets another. */
  public int addEdge(int branch, int answer, int next, int output) {
    int count = ++counts.items[branch / BRANCH_INTS];
    int size = count == 1 ? 0 : branches.items[branch + MASK] + 1;
    boolean collides = size == 0 || edges.items[firstProbe(branches.items, branch, answer)] != 0;
    // A small table grows rather than collide, and a large one stays half empty.
    if (collides && size < (size <= 16 ? 8 : 2) * count) {
      grow(branch, size);
    }
    int edge = search(branch, answer, 0);
    edges.items[edge] = answer;
    edges.items[edge + NEXT] = next;
    edges.items[edge + NEXT_READ] = branches.items[next];
    edges.items[edge + OUTPUT] = output;
    return edge;
  }

  private void grow(int branch, int size) {
    int old = branches.items[branch + TABLE];
    int grown = size == 0 ? 1 : size == 1 ? 4 : 2 * size;
    edges.reserve(grown * EDGE_INTS);
    Arrays.fill(edges.items, edges.size, edges.size + grown * EDGE_INTS, 0);
    branches.items[branch + TABLE] = edges.size;
    branches.items[branch + MASK] = grown - 1;
    edges.size += grown * EDGE_INTS;
    for (int edge = old; edge < old + size * EDGE_INTS; edge += EDGE_INTS) {
      if (edges.items[edge] != 0) {
        System.arraycopy(
            edges.items, edge, edges.items, search(branch, edges.items[edge], 0), EDGE_INTS);
      }
    }
  }
}
