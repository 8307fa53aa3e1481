package fathom.tla.query;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.Detachment;
import fathom.tla.runtime.Frame;
import fathom.tla.state.Footprint;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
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
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What detached closures have given, each in a decision tree over what it read. A tree is the
 * position of its first branch, or its negated answer if it reads nothing, or 0 while it is empty.
 * No branch comes after another's subtree, so that field holds the number of reads up to its own.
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

  /** A closure, the frame that it runs in, and all that its answers so far depend on. */
  record Computation(Closure code, Frame frame, SiteUse site, Footprint footprint) {
    Computation(Closure code, Frame frame, SiteUse site) {
      this(code, frame, site, new Footprint());
    }
  }

  private final StateVectors state;
  private final ReadLog reads;
  private final Detachment detachment;
  private final BooleanSupplier isOverBudget;
  private final boolean holdsNumbers;
  private final DecisionTrees trees = new DecisionTrees();
  private final List<Value> values = new ArrayList<>();
  private final Map<Value, Integer> numbers = new HashMap<>();

  /** The reads of the runs under way, the innermost last. */
  private final IntList recorded = new IntList();

  private int nesting;
  private long valueBytes;

  /** The root of the tree that {@link #answer} was last given, which may be new. */
  int root;

  /**
   * Makes empty trees.
   *
   * @param holdsNumbers whether every result is a number, as that of a quantifier's body is
   */
  ResultTrees(
      StateView view, Detachment detachment, BooleanSupplier isOverBudget, boolean holdsNumbers) {
    this.holdsNumbers = holdsNumbers;
    state = view.vectors;
    reads = view.reads;
    this.detachment = detachment;
    this.isOverBudget = isOverBudget;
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
    root = tree;
    if (tree <= 0) {
      return tree < 0 ? -tree : learn(tree, 0, 0, computation, element);
    }
    for (int branch = tree, read = trees.branches.items[tree]; ; ) {
      int seen = read >= 0 ? state.ordinals[read] : ask(reads.query(read), computation);
      int edge = trees.find(branch, seen);
      if (edge == 0) {
        return learn(tree, branch, seen, computation, element);
      }
      int[] edges = trees.edges.items;
      branch = edges[edge + DecisionTrees.NEXT];
      if (branch == DecisionTrees.END) {
        root = tree;
        return edges[edge + DecisionTrees.OUTPUT];
      }
      read = edges[edge + DecisionTrees.NEXT_READ];
    }
  }

  private int ask(Query query, Computation asker) {
    int answer = query.answer(state);
    asker.footprint().addAll(query.footprint);
    return answer;
  }

  /** Returns a computation's answer without remembering it. */
  int answerOnce(Computation computation) {
    int start = recorded.size;
    int answer = run(computation, null);
    recorded.size = start;
    return answer;
  }

  private int learn(
      int tree, int parent, int seen, Computation computation, @Nullable Value element) {
    int depth = trees.branches.items[parent + DecisionTrees.AFTER];
    int start = recorded.size;
    int answer = nesting == MAX_NESTING ? FAILED : run(computation, element);
    computation.site().ran();
    int end = recorded.size;
    for (int at = start; at < end; at++) {
      int read = recorded.items[at];
      if (read >= 0) {
        computation.footprint().add(state.owner(read / 2), read % 2 == 1);
      } else {
        computation.footprint().addAll(reads.query(read).footprint);
      }
    }
    boolean hasStrayed =
        end - start < depth
            || DecisionTrees.hashOf(recorded, start, depth) != trees.pathHash(parent);
    if (hasStrayed || end - start > MAX_READS) {
      answer = FAILED;
      end = start;
    }
    if (isOverBudget.getAsBoolean()) {
      reads.endEpoch();
    }
    int pathHash = DecisionTrees.hashOf(recorded, start, end - start);
    int next = DecisionTrees.END;
    for (int at = end - 1; at >= start + depth; at--) {
      int answerThere = reads.answer(recorded.items[at]);
      int branch = trees.addBranch(recorded.items[at], at - start + 1, pathHash);
      pathHash -= DecisionTrees.termOf(at - start, recorded.items[at]);
      trees.addEdge(branch, answerThere, next, answer);
      next = branch;
    }
    recorded.size = start;
    // A computation that calls itself has put an edge there already.
    if (parent != 0 && trees.find(parent, seen) == 0) {
      trees.addEdge(parent, seen, next, answer);
    }
    root = parent != 0 ? tree : next == DecisionTrees.END ? -answer : next;
    return answer;
  }

  private int run(Computation computation, @Nullable Value element) {
    ReadLog.Outer outer = reads.start(recorded, true);
    nesting++;
    try {
      Value result = detachment.run(computation.code(), computation.frame(), element);
      return result == null
          ? FAILED
          : element == null && !holdsNumbers ? number(result) : count(result);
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
