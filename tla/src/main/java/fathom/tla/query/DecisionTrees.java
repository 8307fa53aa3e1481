package fathom.tla.query;

import fathom.tla.state.IntList;
import java.util.Arrays;

/**
 * The memory of decision trees, as arrays of ints. A branch reads one thing, and has a small hash
 * table with an edge for each answer that it has seen. Answers are mostly small numbers, so a
 * lookup is one probe, and the processor has no jump to guess.
 */
public final class DecisionTrees {
  /** A branch is its read, the position of its table, the table's mask, and its number of edges. */
  public static final int BRANCH_INTS = 4;

  /** An edge is its answer, which is never 0, and three ints of its owner's. */
  public static final int EDGE_INTS = 4;

  private static final int MAX_INTS = 1 << 29;

  public final IntList branches = new IntList();
  public final IntList edges = new IntList();

  public DecisionTrees() {
    clear();
  }

  /** Counts the room for growth too. */
  public long bytes() {
    long ints = (long) branches.size + edges.size;
    return ints > MAX_INTS ? Long.MAX_VALUE / 2 : 8 * ints;
  }

  public void clear() {
    // Position 0 of each list means "none". It is also the table of a branch without edges.
    branches.size = BRANCH_INTS;
    edges.size = EDGE_INTS;
  }

  /** Adds a branch straight after the last, and returns its position. */
  public int addBranch(int read) {
    branches.reserve(BRANCH_INTS);
    int branch = branches.size;
    branches.size += BRANCH_INTS;
    Arrays.fill(branches.items, branch, branches.size, 0);
    branches.items[branch] = read;
    return branch;
  }

  /** Returns the position of a branch's edge for an answer, or 0. */
  public int find(int branch, int answer) {
    int table = branches.items[branch + 1];
    int mask = branches.items[branch + 2];
    for (int probe = answer, left = mask; left >= 0; probe += stride(answer), left--) {
      int edge = table + (probe & mask) * EDGE_INTS;
      if (edges.items[edge] == answer) {
        return edge;
      }
      if (edges.items[edge] == 0) {
        break;
      }
    }
    return 0;
  }

  private static int stride(int answer) {
    return (answer * 0x9e3779b9) >>> 8 | 1;
  }

  /** Adds an edge, and returns its position, which holds until the branch gets another. */
  public int addEdge(int branch, int answer, int first, int second, int third) {
    int count = ++branches.items[branch + 3];
    int size = count == 1 ? 0 : branches.items[branch + 2] + 1;
    boolean collides =
        size == 0
            || edges.items[branches.items[branch + 1] + (answer & (size - 1)) * EDGE_INTS] != 0;
    // A small table grows rather than collide, and a large one stays a quarter empty.
    if (collides && (size <= 16 ? size < 4 * count : 3 * size < 4 * count)) {
      grow(branch, size);
    }
    int edge = freeEdge(branch, answer);
    edges.items[edge] = answer;
    edges.items[edge + 1] = first;
    edges.items[edge + 2] = second;
    edges.items[edge + 3] = third;
    return edge;
  }

  private int freeEdge(int branch, int answer) {
    int table = branches.items[branch + 1];
    int mask = branches.items[branch + 2];
    int probe = answer;
    while (edges.items[table + (probe & mask) * EDGE_INTS] != 0) {
      probe += stride(answer);
    }
    return table + (probe & mask) * EDGE_INTS;
  }

  private void grow(int branch, int size) {
    int old = branches.items[branch + 1];
    int grown = size == 0 ? 1 : size == 1 ? 4 : 2 * size;
    edges.reserve(grown * EDGE_INTS);
    Arrays.fill(edges.items, edges.size, edges.size + grown * EDGE_INTS, 0);
    branches.items[branch + 1] = edges.size;
    branches.items[branch + 2] = grown - 1;
    edges.size += grown * EDGE_INTS;
    for (int edge = old; edge < old + size * EDGE_INTS; edge += EDGE_INTS) {
      if (edges.items[edge] != 0) {
        System.arraycopy(
            edges.items, edge, edges.items, freeEdge(branch, edges.items[edge]), EDGE_INTS);
      }
    }
  }
}
