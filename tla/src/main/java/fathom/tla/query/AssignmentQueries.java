package fathom.tla.query;

import fathom.tla.normal.StepNormalizer;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.DeferredAssignment;
import fathom.tla.runtime.Detachment;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.ExceptUpdate;
import fathom.tla.state.IntList;
import fathom.tla.state.StateView;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What each {@link DeferredAssignment} writes, in a decision tree over what it reads of the current
 * state and of the successor so far. No key holds these answers, so the trees can be emptied
 * without ending the epoch.
 */
public final class AssignmentQueries {
  /** The result of {@link #evaluate} for an assignment that fails or has an effect. */
  public static final int FAILED = -1;

  private static final int QUERY_BYTES = 400;

  /**
   * The results. Each is a list of the ids that later assignments see, and a list of those that the
   * successor stores. A list is its length and its items. The two differ under a normal form.
   */
  public final IntList writes = new IntList();

  private final StateView view;
  private final Detachment detachment;
  private final @Nullable StepNormalizer normalizer;
  private final ResultTrees results;
  private final Function<Closure, SiteUse> sites;
  private final Map<Key, Integer> numbers = new HashMap<>();
  private final List<ResultTrees.Computation> computations = new ArrayList<>();
  private final List<Closure> codes = new ArrayList<>();
  private final IntList trees = new IntList();

  /** The places in the spec whose assignments have failed, and are no longer deferred. */
  private final BitSet refused = new BitSet();

  private long budgetBytes;
  private long keyBytes;

  /** How much of {@link #writes} the trees refer to. */
  private int keptWrites;

  private record Key(Detachment.Key code, BitSet changedSelectors) {}

  AssignmentQueries(EvalContext context, Detachment detachment, Function<Closure, SiteUse> sites) {
    view = context.view();
    this.detachment = detachment;
    this.sites = sites;
    StepNormalizer ofActions = context.normalizer();
    normalizer = ofActions == null ? null : ofActions.forDeferred();
    results = new ResultTrees(view, detachment, () -> false, true);
  }

  boolean isRefused(Closure code) {
    return refused.get(Detachment.siteOf(code));
  }

  /** Returns the memory that only the end of the epoch frees. */
  long keyBytes() {
    return keyBytes;
  }

  /**
   * Returns an assignment's number, which holds for this epoch.
   *
   * @param changedSelectors those that its variable's normal form asks, and the step may change
   */
  public int numberOf(DeferredAssignment assignment, BitSet changedSelectors) {
    Integer known = numbers.putIfAbsent(new Key(assignment.key, changedSelectors), trees.size);
    if (known != null) {
      return known;
    }
    Closure code = assignment.code;
    int variable = assignment.variable;
    Closure writer = Closure.of(context -> write(code, variable, changedSelectors));
    computations.add(new ResultTrees.Computation(writer, assignment.frame, sites.apply(code)));
    codes.add(code);
    keyBytes += QUERY_BYTES + assignment.bytes;
    trees.add(0);
    return trees.size - 1;
  }

  private Value write(Closure code, int variable, BitSet changedSelectors) {
    Object value = detachment.assigned(code, variable);
    int start = writes.size;
    writes.add(0);
    ExceptUpdate.write(view, variable, value, writes);
    int stored = writes.size;
    writes.items[start] = stored - start - 1;
    writes.add(0);
    if (normalizer != null && normalizer.writes(variable)) {
      normalizer.writeDeferred(variable, value, changedSelectors, writes);
    } else {
      writes.addAll(writes.items, start + 1, stored - start - 1);
    }
    writes.items[stored] = writes.size - stored - 1;
    return IntValue.of(start);
  }

  /**
   * Returns the position in {@link #writes} of what an assignment gives in the present two states.
   * That holds until the next call.
   */
  public int evaluate(int number) {
    ResultTrees.Computation computation = computations.get(number);
    trim();
    writes.size = keptWrites;
    int answer = ResultTrees.FAILED;
    if (!computation.site().isOff()) {
      computation.site().used(1);
      answer = results.answer(trees.items[number], computation, null);
      trees.items[number] = results.root;
      keptWrites = writes.size;
    }
    // One that seldom reads the same twice, or reads too much to remember, is just run.
    answer = answer == ResultTrees.FAILED ? results.answerOnce(computation) : answer;
    if (answer == ResultTrees.FAILED) {
      refused.set(Detachment.siteOf(codes.get(number)));
      view.reads.endEpoch();
      return FAILED;
    }
    return answer - ResultTrees.ZERO;
  }

  /** Has the trees emptied whenever they outgrow a budget, even between two steps of one state. */
  public void limit(long bytes) {
    budgetBytes = bytes;
  }

  private void trim() {
    if (results.bytes() + 8L * keptWrites > budgetBytes) {
      results.clear();
      Arrays.fill(trees.items, 0, trees.size, 0);
      keptWrites = 0;
    }
  }

  void clear() {
    numbers.clear();
    computations.clear();
    codes.clear();
    trees.size = 0;
    results.clear();
    keptWrites = 0;
    keyBytes = 0;
  }
}
