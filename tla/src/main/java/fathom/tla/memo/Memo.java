package fathom.tla.memo;

import fathom.tla.compile.part.Part;
import fathom.tla.query.DecisionTrees;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Forks;
import fathom.tla.runtime.SideEffectSignal;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
import fathom.tla.state.ReadLog;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a list of parts on the current state, and remembers each result under what was read to get
 * it.
 *
 * <p>A part is deterministic, so what it has read so far decides what it reads next. Its runs
 * therefore form a decision tree, and the trees of all parts are merged into one {@link MemoTree}:
 * parts that start with the same reads share those lookups, and the many that fail an early guard
 * leave nothing behind. Reads are recorded as they happen, so a key cannot miss one. The
 * alternatives of an action are {@linkplain Forks run one by one}, and merged in the same way.
 *
 * <p>A run is cut short where it reaches a {@link SideEffectSignal}, or reads more than the {@link
 * MemoPolicy} keeps. A state that gets so far runs that task afresh.
 */
public final class Memo {
  private static final int MAX_JOBS = 1024;

  /** Appends a part's output to a list. */
  public interface Runner {
    void run(int part, IntList output);
  }

  private final StateVectors state;
  private final ReadLog log;
  private final Runner runner;
  private final long budgetBytes;
  private final int parts;
  private final int partsPerJob;
  private final MemoPolicy policy;
  private final MemoTree tree;
  private @Nullable Forks forks;
  private IntPredicate mayFork = part -> false;

  private Task[] memoized = {};
  private Task[] direct = {};
  private final List<Task> deferred = new ArrayList<>();

  /** The edge at the root of the tree, or 0. */
  private int root;

  private long epoch;
  private boolean isFull;
  private long generation;

  /** The branches that the state has reached, and the outputs that it has found. */
  private int[] queue = new int[64];

  private int[] found = new int[64];
  private int queued;
  private int hits;

  public Memo(int parts, StateView view, Runner runner, long budgetBytes) {
    state = view.vectors;
    log = view.reads;
    this.runner = runner;
    this.budgetBytes = budgetBytes;
    this.parts = parts;
    partsPerJob = parts / MAX_JOBS + 1;
    policy = new MemoPolicy((parts + partsPerJob - 1) / partsPerJob, budgetBytes > 0);
    tree = new MemoTree(log, new Recorder(), policy);
    assignJobs();
  }

  /**
   * Has the alternatives of actions remembered one by one. The steps of a part then come in any
   * order.
   *
   * @param context the one in which the runner takes steps
   * @param actions the parts, of which those that draw must keep their order
   */
  public Memo forking(EvalContext context, List<Part> actions) {
    forks = context.forks();
    mayFork =
        part -> partsPerJob == 1 && !actions.get(part).draws() && !Boolean.getBoolean("nofork");
    return this;
  }

  /** Appends the output of every part. A task's output stays whole, but tasks come in any order. */
  public void collect(IntList output) {
    collectMemoized(output);
    if (!deferred.isEmpty()) {
      // In the spec's order, so that what they print comes in the order that is expected.
      deferred.sort((a, b) -> Integer.compare(a.job(), b.job()));
      for (int i = 0; i < deferred.size(); i++) {
        run(deferred.get(i), output);
      }
    }
    for (Task task : direct) {
      run(task, output);
    }
  }

  /** Appends the output that it remembers or learns, and lists the parts that are left to run. */
  public void screen(IntList output, IntList left) {
    collectMemoized(output);
    Collections.addAll(deferred, direct);
    for (Task task : deferred) {
      for (int part = firstPart(task.job()); part < firstPart(task.job() + 1); part++) {
        left.add(part);
      }
    }
  }

  private int firstPart(int job) {
    return Math.min(parts, job * partsPerJob);
  }

  private void collectMemoized(IntList output) {
    if (policy.countState()) {
      assignJobs();
    }
    if (log.settle() != epoch || isFull) {
      clear();
    }
    if (!deferred.isEmpty()) {
      deferred.clear();
    }
    if (memoized.length > 0) {
      lookUp();
      emit(output);
    }
  }

  /** Returns a number that changes whenever the tree is emptied. */
  long generation() {
    return generation;
  }

  /** Whether no part has depended on this slot since the tree was last emptied. */
  boolean ignores(int slot) {
    return direct.length == 0
        && tree.cut.isEmpty()
        && !tree.hasQueries
        && !tree.positionsRead.get(StateVectors.position(slot, false));
  }

  /**
   * Goes breadth-first, so that the processor can wait for several branches at once, and with few
   * jumps that it could guess wrong: it writes more than it needs, and then counts what it keeps.
   */
  private void lookUp() {
    if (root == 0) {
      root = tree.plant(memoized);
    }
    queued = 0;
    hits = 0;
    follow(root);
    for (int head = followKnown(0); head < queued; head = followKnown(head + 1)) {
      followOther(queue[head]);
    }
  }

  /** Follows branches from a position in the queue, up to one that takes more than one probe. */
  private int followKnown(int from) {
    int[] ordinals = state.ordinals;
    int[] branches = tree.trees.branches.items;
    int[] edges = tree.trees.edges.items;
    int[] waiting = queue;
    int[] outputs = found;
    int tail = queued;
    int outputCount = hits;
    int head = from;
    for (; head < tail; head++) {
      int branch = waiting[head];
      int read = branches[branch];
      if (read < 0) {
        break;
      }
      int answer = ordinals[read];
      int edge = branches[branch + 1] + (answer & branches[branch + 2]) * DecisionTrees.EDGE_INTS;
      int count = edges[edge + 2];
      if (edges[edge] != answer
          || tail + count + 4 > waiting.length
          || outputCount == outputs.length) {
        break;
      }
      int child = edges[edge + 1];
      waiting[tail] = child;
      waiting[tail + 1] = child + DecisionTrees.BRANCH_INTS;
      waiting[tail + 2] = child + 2 * DecisionTrees.BRANCH_INTS;
      waiting[tail + 3] = child + 3 * DecisionTrees.BRANCH_INTS;
      for (int i = 4; i < count; i++) {
        waiting[tail + i] = child + i * DecisionTrees.BRANCH_INTS;
      }
      tail += count;
      outputs[outputCount] = edges[edge + 3];
      outputCount += -edges[edge + 3] >>> 31;
    }
    queued = tail;
    hits = outputCount;
    return head;
  }

  private void followOther(int branch) {
    int read = tree.trees.branches.items[branch];
    if (read < 0 && log.query(read) instanceof Query.Scan scan) {
      IntList members = scan.contents.members();
      for (int i = 0; i < members.size; i++) {
        int number = members.items[i];
        int edge = tree.trees.find(branch, number + 1);
        follow(
            edge != 0
                ? edge
                : extend(branch, number + 1, scan.contents.collection.key(number).value));
      }
    } else {
      int answer = log.answer(read);
      int edge = tree.trees.find(branch, answer);
      follow(edge != 0 ? edge : extend(branch, answer, null));
    }
  }

  private int extend(int branch, int answer, @Nullable Value key) {
    int edge = tree.extend(branch, answer, key);
    isFull = tree.bytes() > budgetBytes;
    return edge;
  }

  private void follow(int edge) {
    int[] edges = tree.trees.edges.items;
    int count = edges[edge + 2];
    if (queued + count + 4 > queue.length || hits == found.length) {
      queue = Arrays.copyOf(queue, Math.max(queue.length, 2 * (queued + count + 4)));
      found = Arrays.copyOf(found, Math.max(found.length, 2 * hits + 2));
    }
    for (int i = 0; i < count; i++) {
      queue[queued++] = edges[edge + 1] + i * DecisionTrees.BRANCH_INTS;
    }
    found[hits] = edges[edge + 3];
    hits += -edges[edge + 3] >>> 31;
  }

  private void emit(IntList output) {
    int[] stored = tree.outputs.items;
    for (int i = 0; i < hits; i++) {
      int length = stored[found[i]];
      output.addAll(stored, found[i] + 1, length);
      for (int at = found[i] + 1 + length; stored[at] != 0; at++) {
        if (stored[at] < 0) {
          policy.visitedDeep(~stored[at]);
        } else {
          deferred.add(tree.cut.get(stored[at] - 1));
        }
      }
    }
  }

  public void clear() {
    tree.clear();
    root = 0;
    isFull = false;
    epoch = log.epoch();
    generation++;
  }

  private void run(Task task, IntList output) {
    if (forks == null || task.path().length == 0) {
      runParts(task.job(), output);
      return;
    }
    forks.begin(task.path(), task.width(), false);
    try {
      runParts(task.job(), output);
    } finally {
      forks.end();
    }
  }

  private void runParts(int job, IntList output) {
    for (int part = firstPart(job); part < firstPart(job + 1); part++) {
      runner.run(part, output);
    }
  }

  private void assignJobs() {
    memoized = policy.jobs(false);
    direct = policy.jobs(true);
    clear();
  }

  /** Runs tasks for the tree, which records their reads. */
  private final class Recorder implements MemoTree.Executor {
    @Override
    public Forks.@Nullable Ending record(Task task, IntList output) {
      Forks own = forks;
      if (own != null) {
        own.begin(task.path(), task.width(), mayFork.test(task.job()));
      }
      Forks.Ending ending = Forks.Ending.COMPLETE;
      boolean hasEffect = false;
      try {
        runParts(task.job(), output);
      } catch (SideEffectSignal e) {
        hasEffect = true;
      } finally {
        ending = own == null ? ending : own.end();
      }
      return hasEffect && ending == Forks.Ending.COMPLETE
          ? null
          : hasEffect ? Forks.Ending.TANGLED : ending;
    }

    @Override
    public Value[] alternatives() {
      return Objects.requireNonNull(forks).alternatives();
    }
  }
}
