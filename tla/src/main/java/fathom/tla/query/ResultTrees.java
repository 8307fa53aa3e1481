package fathom.tla.query;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.Detachment;
import fathom.tla.runtime.Frame;
import fathom.tla.state.IntList;
import fathom.tla.state.ReadLog;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What detached closures have given, each in a decision tree over what it read. A node of a tree is
 * a branch's position, or a negated answer; 0 is a tree with nothing in it yet.
 */
final class ResultTrees {
  /** The answer where a closure has no value, or none that can be kept. */
  static final int FAILED = 1;

  /** The answers from here stand for FALSE or 0, for TRUE or 1, and so on. */
  static final int ZERO = 2;

  /** A run that reads more is not worth remembering. */
  private static final int MAX_READS = 256;

  /** The most detached runs inside each other. */
  private static final int MAX_NESTING = 32;

  private static final int VALUE_BYTES = 96;

  /** A closure, and the frame that it runs in. */
  record Computation(Closure code, Frame frame, SiteUse site) {}

  private final StateVectors state;
  private final ReadLog reads;
  private final Detachment detachment;
  private final DecisionTrees trees = new DecisionTrees();
  private final List<Value> values = new ArrayList<>();
  private final Map<Value, Integer> numbers = new HashMap<>();

  /** The reads of the runs under way, the innermost last. */
  private final IntList recorded = new IntList();

  private int nesting;
  private long valueBytes;

  /** The root of the tree that {@link #answer} was last given, which may be new. */
  int root;

  ResultTrees(StateView view, Detachment detachment) {
    state = view.vectors;
    reads = view.reads;
    this.detachment = detachment;
    clear();
  }

  long bytes() {
    return trees.bytes() + valueBytes;
  }

  void clear() {
    trees.clear();
    values.clear();
    numbers.clear();
    valueBytes = 0;
  }

  /** Returns the value of an operator's answer. */
  Value value(int answer) {
    return values.get(answer - ZERO);
  }

  /**
   * Returns a computation's answer in the present state.
   *
   * @param element the argument of a quantifier's body, whose answer is a number
   */
  int answer(int tree, Computation computation, @Nullable Value element) {
    int node = tree;
    int parent = 0;
    int seen = 0;
    int depth = 0;
    for (; node > 0; depth++) {
      int read = trees.branches.items[node];
      seen = read >= 0 ? state.ordinals[read] : reads.answer(read);
      parent = node;
      int[] branches = trees.branches.items;
      int edge = branches[node + 1] + (seen & branches[node + 2]) * DecisionTrees.EDGE_INTS;
      node =
          trees
              .edges
              .items[trees.edges.items[edge] == seen ? edge + 1 : trees.find(node, seen) + 1];
    }
    if (node == 0) {
      return learn(tree, parent, seen, depth, computation, element);
    }
    root = tree;
    return -node;
  }

  private int learn(
      int tree, int parent, int seen, int depth, Computation computation, @Nullable Value element) {
    int start = recorded.size;
    int answer = nesting == MAX_NESTING ? FAILED : run(computation, element);
    computation.site().ran();
    int end = recorded.size;
    if (end - start > MAX_READS) {
      answer = FAILED;
      end = start;
    }
    int node = -answer;
    for (int at = end - 1; at >= start + depth; at--) {
      int answerThere = reads.answer(recorded.items[at]);
      int branch = trees.addBranch(recorded.items[at]);
      trees.addEdge(branch, answerThere, node, 0, 0);
      node = branch;
    }
    recorded.size = start;
    // A computation that calls itself has put an edge there already.
    if (parent != 0 && trees.find(parent, seen) == 0) {
      trees.addEdge(parent, seen, node, 0, 0);
    }
    root = parent == 0 ? node : tree;
    return answer;
  }

  private int run(Computation computation, @Nullable Value element) {
    ReadLog.Outer outer = reads.start(recorded);
    nesting++;
    try {
      Value result = detachment.run(computation.code(), computation.frame(), element);
      return result == null ? FAILED : element == null ? number(result) : count(result);
    } finally {
      nesting--;
      reads.stop(outer);
    }
  }

  private static int count(Value result) {
    if (result instanceof IntValue ways) {
      return ways.number >= 0 && ways.number <= Integer.MAX_VALUE - ZERO
          ? ZERO + ways.number
          : FAILED;
    }
    return result instanceof BoolValue ? ZERO + (result == BoolValue.TRUE ? 1 : 0) : FAILED;
  }

  /** A result that still reads the state, or is lazy, is better left to its caller. */
  private int number(Value result) {
    if (!Values.isListedThroughout(result)) {
      return FAILED;
    }
    long bytes = SlotTable.hashAndWeigh(result);
    Integer known = numbers.putIfAbsent(result, ZERO + values.size());
    if (known != null) {
      return known;
    }
    values.add(result.explicit());
    valueBytes += VALUE_BYTES + bytes;
    return ZERO + values.size() - 1;
  }
}
