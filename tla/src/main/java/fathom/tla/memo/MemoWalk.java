package fathom.tla.memo;

import fathom.tla.query.DecisionTrees;
import fathom.tla.state.Contents;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
import fathom.tla.state.ReadLog;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import org.jspecify.annotations.Nullable;

/**
 * Finds the outputs that a {@link MemoTree} has for the present state, and has the tree grow where
 * it has none. The tree is threaded, so a walk is one loop with no stack.
 */
final class MemoWalk {
  /** A visit is a branch, its read, the answer and the output. */
  private static final int VISIT_INTS = 4;

  /** The positions of the outputs that the last walk found. */
  final IntList found = new IntList();

  private final StateVectors state;
  private final ReadLog log;
  private final MemoTree tree;

  /** The visits of an earlier walk, for {@link #compare}. */
  private final IntList reference = new IntList();

  /** How many more differences from that walk are allowed before it is made anew. */
  private int patience;

  MemoWalk(StateView view, MemoTree tree) {
    state = view.vectors;
    log = view.reads;
    this.tree = tree;
  }

  void clear() {
    found.size = 0;
    patience = 0;
  }

  /** Walks from the edge at the root. */
  void follow(int root) {
    found.size = 0;
    walk(take(root), DecisionTrees.END);
  }

  /**
   * Does the same for a tree without scans, by checking the answers of an earlier walk, and walking
   * only where they differ. That suits rules, since a step changes little of what they read.
   */
  void compare(int root) {
    found.size = 0;
    int first = take(root);
    if (patience <= 0) {
      record(first);
      return;
    }
    for (int at = skipSame(0); at < reference.size; at = skipSame(at)) {
      int[] visits = reference.items;
      if (log.answer(visits[at + 1]) == visits[at + 2]) {
        keep(visits[at + 3]);
        at += VISIT_INTS;
        continue;
      }
      patience--;
      int after = tree.trees.branches.items[visits[at] + DecisionTrees.AFTER];
      walk(visits[at], after);
      do {
        at += VISIT_INTS;
      } while (at < reference.size && visits[at] != after);
    }
  }

  /** Passes over the visits that read a slot which still has the same value, and had no output. */
  private int skipSame(int from) {
    int[] visits = reference.items;
    int[] ordinals = state.ordinals;
    int at = from;
    for (int end = reference.size; at < end; at += VISIT_INTS) {
      int read = visits[at + 1];
      if (read < 0 || ((ordinals[read] ^ visits[at + 2]) | visits[at + 3]) != 0) {
        break;
      }
    }
    return at;
  }

  private void record(int first) {
    reference.size = 0;
    for (int branch = first; branch != DecisionTrees.END; ) {
      int read = tree.trees.branches.items[branch];
      int answer = log.answer(read);
      int edge = edge(branch, answer, null);
      reference.reserve(VISIT_INTS);
      reference.items[reference.size++] = branch;
      reference.items[reference.size++] = read;
      reference.items[reference.size++] = answer;
      reference.items[reference.size++] = tree.trees.edges.items[edge + DecisionTrees.OUTPUT];
      branch = take(edge);
    }
    patience = 8 + reference.size / VISIT_INTS;
  }

  private void walk(int first, int stop) {
    for (int branch = first; branch != stop; ) {
      branch = walkKnown(branch, stop);
      if (branch != stop) {
        branch = visit(branch);
      }
    }
  }

  /** Goes as far as slots are read and one probe finds each edge, and returns the branch there. */
  private int walkKnown(int first, int stop) {
    int[] ordinals = state.ordinals;
    int[] branches = tree.trees.branches.items;
    int[] edges = tree.trees.edges.items;
    int[] outputs = found.items;
    int count = found.size;
    int branch = first;
    for (int read = branches[branch]; read >= 0 && branch != stop && count < outputs.length; ) {
      int answer = ordinals[read];
      int edge = DecisionTrees.firstProbe(branches, branch, answer);
      if (edges[edge] != answer) {
        break;
      }
      // It writes every output, and counts those that are not 0, so that there is no jump to guess.
      int output = edges[edge + DecisionTrees.OUTPUT];
      outputs[count] = output;
      count += -output >>> 31;
      branch = edges[edge + DecisionTrees.NEXT];
      read = edges[edge + DecisionTrees.NEXT_READ];
    }
    found.size = count;
    return branch;
  }

  /** Takes any one branch, and returns the next. */
  private int visit(int branch) {
    int read = tree.trees.branches.items[branch];
    found.reserve(1);
    if (read < 0 && log.query(read) instanceof Query.Scan scan) {
      return scan(branch, scan.contents);
    }
    return take(edge(branch, log.answer(read), null));
  }

  private int scan(int branch, Contents contents) {
    int after = tree.trees.branches.items[branch + DecisionTrees.AFTER];
    long[] present = contents.bits;
    long[] idle = tree.idleKeys(branch, present.length);
    for (int word = 0; word < present.length; word++) {
      for (long rest = present[word] & ~idle[word]; rest != 0; rest &= rest - 1) {
        int number = word << 6 | Long.numberOfTrailingZeros(rest);
        int outputs = found.size;
        int next = take(edge(branch, number + 1, contents));
        if (next != after) {
          walk(next, after);
        } else if (found.size == outputs) {
          idle[word] |= 1L << number;
        }
      }
    }
    return after;
  }

  private int edge(int branch, int answer, @Nullable Contents scanned) {
    int edge = tree.trees.find(branch, answer);
    if (edge != 0) {
      return edge;
    }
    return tree.extend(
        branch, answer, scanned == null ? null : scanned.collection.key(answer - 1).value);
  }

  /** Keeps an edge's output, and returns the next branch. */
  private int take(int edge) {
    int[] edges = tree.trees.edges.items;
    keep(edges[edge + DecisionTrees.OUTPUT]);
    return edges[edge + DecisionTrees.NEXT];
  }

  private void keep(int output) {
    if (output != 0) {
      found.add(output);
    }
  }
}
