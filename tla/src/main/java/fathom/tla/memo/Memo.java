package fathom.tla.memo;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Forks;
import fathom.tla.runtime.PendingAssignments;
import fathom.tla.runtime.SideEffectSignal;
import fathom.tla.state.IntList;
import fathom.tla.state.ReadLog;
import fathom.tla.state.StateView;
import fathom.tla.step.StepSource;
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

  private final ReadLog log;
  private final Runner runner;
  private final long budgetBytes;
  private final int parts;
  private final int partsPerJob;
  private final MemoPolicy policy;
  private final MemoTree tree;
  private final MemoWalk walk;
  private @Nullable Forks forks;
  private IntPredicate mayFork = part -> false;

  /** Such a job defers nothing, or each alternative would print what an earlier assignment does. */
  private IntPredicate mayForkWithEffects = part -> false;

  private @Nullable PendingAssignments pending;
  private @Nullable StepSource source;
  private final IntList completed = new IntList();

  private Task[] memoized = {};
  private Task[] direct = {};
  private final List<Task> cutShort = new ArrayList<>();

  /** The edge at the root of the tree, or 0. */
  private int root;

  private long epoch;
  private long generation;

  public Memo(int parts, StateView view, Runner runner, long budgetBytes) {
    log = view.reads;
    this.runner = runner;
    this.budgetBytes = budgetBytes;
    this.parts = parts;
    partsPerJob = parts / MAX_JOBS + 1;
    policy = new MemoPolicy((parts + partsPerJob - 1) / partsPerJob, budgetBytes > 0);
    tree = new MemoTree(view, new Recorder(), policy, budgetBytes);
    walk = new MemoWalk(view, tree);
    assignJobs();
  }

  /**
   * Has the alternatives of actions remembered one by one. The steps of a part then come in any
   * order.
   *
   * @param context the one in which the runner takes steps
   * @param actions the parts, of which those that draw must keep their order, and those that delay
   *     an effect must not repeat it for each alternative
   */
  public Memo forking(EvalContext context, List<Part> actions) {
    forks = context.forks();
    mayFork =
        part -> partsPerJob == 1 && !actions.get(part).draws() && !actions.get(part).delaysEffect();
    mayForkWithEffects = mayFork.and(part -> actions.get(part).hasEffects());
    return this;
  }

  /**
   * Lets the actions defer assignments if they miss often. Their steps can then only be {@linkplain
   * #locate located}.
   *
   * @param steps the source through which the runner lists them
   * @param isEager whether they do so from the start, as in tests
   */
  public Memo deferring(EvalContext context, StepSource steps, boolean isEager) {
    if (budgetBytes > 0) {
      pending = context.pending();
      source = steps;
      steps.limitAssignments(budgetBytes / 2);
      policy.allowDeferring(isEager);
    }
    return this;
  }

  /** Appends the output of every part. A task's output stays whole, but tasks come in any order. */
  public void collect(IntList output) {
    lookUp();
    emit(output);
    runRest(output);
  }

  /**
   * Does the same without copying what it remembers. Returns a list that holds all the output until
   * the next call, in pieces.
   *
   * @param pieces takes the start and the end of each
   */
  public IntList locate(IntList pieces) {
    lookUp();
    if (source != null && policy.defers()) {
      complete(source);
      pieces.add(0);
      pieces.add(completed.size);
      return completed;
    }
    IntList stored = tree.outputs;
    pieces.reserve(2 * walk.found.size + 2);
    int[] bounds = pieces.items;
    int size = pieces.size;
    for (int i = 0; i < walk.found.size; i++, size += 2) {
      int start = walk.found.items[i] + 1;
      bounds[size] = start;
      bounds[size + 1] = start + stored.items[start - 1];
      followNotes(bounds[size + 1]);
    }
    pieces.size = size;
    if (!cutShort.isEmpty() || direct.length > 0) {
      int start = stored.size;
      try {
        runRest(stored);
        pieces.add(start);
        pieces.add(stored.size);
      } finally {
        stored.size = start;
      }
    }
    return stored;
  }

  private void complete(StepSource steps) {
    completed.size = 0;
    int[] stored = tree.outputs.items;
    for (int i = 0; i < walk.found.size; i++) {
      int start = walk.found.items[i] + 1;
      int end = start + stored[start - 1];
      if (!steps.complete(stored, start, end, completed)) {
        // Nothing has had an effect yet, so plain runs can start over.
        completed.size = 0;
        for (int part = 0; part < parts; part++) {
          runner.run(part, completed);
        }
        return;
      }
      followNotes(end);
    }
    runRest(completed);
  }

  private void runRest(IntList output) {
    if (!cutShort.isEmpty()) {
      runCutShort(output);
    }
    for (Task task : direct) {
      run(task, output);
    }
  }

  /** Runs them in the spec's order, so that what they print comes in the order that is expected. */
  private void runCutShort(IntList output) {
    cutShort.sort((a, b) -> Integer.compare(a.job(), b.job()));
    for (int i = 0; i < cutShort.size(); i++) {
      run(cutShort.get(i), output);
    }
  }

  /** Appends the output that it remembers or learns, and lists the parts that are left to run. */
  public void screen(IntList output, IntList left) {
    lookUp();
    emit(output);
    Collections.addAll(cutShort, direct);
    for (Task task : cutShort) {
      for (int part = firstPart(task.job()); part < firstPart(task.job() + 1); part++) {
        left.add(part);
      }
    }
  }

  private int firstPart(int job) {
    return Math.min(parts, job * partsPerJob);
  }

  private void lookUp() {
    if (policy.countState()) {
      assignJobs();
    }
    // Deferred assignments get half of the budget.
    if (log.settle() != epoch || tree.bytes > (policy.defers() ? budgetBytes / 2 : budgetBytes)) {
      clear();
    }
    if (!cutShort.isEmpty()) {
      cutShort.clear();
    }
    if (memoized.length > 0) {
      if (root == 0) {
        root = tree.plant(memoized);
      }
      if (forks == null) {
        walk.compare(root);
      } else {
        walk.follow(root);
      }
    }
  }

  /** Returns a number that changes whenever the tree is emptied. */
  long generation() {
    return generation;
  }

  /** Whether no part has depended on this slot of the layout since the tree was last emptied. */
  boolean ignores(int slot) {
    return !tree.dependsOn[slot];
  }

  /** Returns a bit, modulo 32, for each slot that it does not ignore. */
  int slotMask() {
    return direct.length == 0 && tree.cut.isEmpty() ? tree.slotMask : -1;
  }

  private void emit(IntList output) {
    int[] stored = tree.outputs.items;
    int[] found = walk.found.items;
    for (int i = 0; i < walk.found.size; i++) {
      int length = stored[found[i]];
      output.addAll(stored, found[i] + 1, length);
      followNotes(found[i] + 1 + length);
    }
  }

  private void followNotes(int first) {
    int[] stored = tree.outputs.items;
    for (int at = first; stored[at] != 0; at++) {
      if (stored[at] < 0) {
        policy.visitedDeep(~stored[at]);
      } else {
        cutShort.add(tree.cut.get(stored[at] - 1));
      }
    }
  }

  public void clear() {
    tree.clear();
    Arrays.fill(tree.dependsOn, direct.length > 0);
    walk.clear();
    root = 0;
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
      allowDeferring(policy.defers() && !mayForkWithEffects.test(task.job()));
      try {
        runParts(task.job(), output);
      } catch (SideEffectSignal e) {
        hasEffect = true;
      } finally {
        allowDeferring(false);
        ending = own == null ? ending : own.end();
      }
      if (!hasEffect) {
        return ending;
      }
      return ending == Forks.Ending.COMPLETE ? null : Forks.Ending.TANGLED;
    }

    private void allowDeferring(boolean allows) {
      if (pending != null) {
        pending.allow(allows);
      }
    }

    @Override
    public Value[] alternatives() {
      return Objects.requireNonNull(forks).alternatives();
    }
  }
}
