package fathom.tla.memo;

import fathom.tla.query.DecisionTrees;
import fathom.tla.runtime.Forks;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
import fathom.tla.state.ReadLog;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The merged decision tree of a {@link Memo}, and how it grows.
 *
 * <p>An edge has an output, and leads to further branches, all of which a state visits in turn. The
 * tree is threaded: where an edge has none, it leads on to the branch that is due next. Each branch
 * keeps the tasks that make its read, so that it can run them for an answer that it has not seen.
 * The branch of a {@link Query.Scan} has an edge for each key, and a state follows those of all its
 * keys.
 */
final class MemoTree {
  /** A run is cut short after so many reads. */
  private static final int MAX_READS = 1024;

  private static final int LEAST_EXCESS_BYTES = 1 << 20;
  private static final int TASK_BYTES = 72;
  private static final int GROUP_BYTES = 24;
  private static final long[] NO_KEYS = {};

  /** Runs a task, and appends its output to a list. */
  interface Executor {
    /** Returns how it ended, or null if it met an effect. */
    Forks.@Nullable Ending record(Task task, IntList output);

    /** Returns those of the fork at which the last run stopped. */
    Value[] alternatives();
  }

  final DecisionTrees trees = new DecisionTrees();

  /**
   * Each output's length and its ints, and then its notes up to a 0. A negative note is the
   * complement of a job of which a deep run ends here. A positive one is a position in {@link
   * #cut}, plus one. Position 0 is the empty output.
   */
  final IntList outputs = new IntList();

  /** The tasks whose runs were cut short. A state that gets so far must run them. */
  final List<Task> cut = new ArrayList<>();

  /** For each slot of the layout, whether the output may depend on it in the current state. */
  final boolean[] dependsOn;

  /** The same, as a bit for each slot modulo 32. */
  int slotMask;

  /** About how much memory it takes. */
  long bytes;

  private final StateVectors state;
  private final ReadLog log;
  private final Executor executor;
  private final MemoPolicy policy;

  /**
   * The tree is emptied only between states, and scans inside each other can fill it in one. From
   * this size on, runs are cut short.
   */
  private final long limitBytes;

  /** For each branch: its tasks, and how many reads come before its own. */
  private final List<Task[]> groups = new ArrayList<>();

  private final IntList depths = new IntList();

  /** For each branch of a scan, the keys whose edges lead to nothing. */
  private final List<long[]> idle = new ArrayList<>();

  private long objectBytes;

  /** What the runs of one miss read and gave. */
  private final IntList reads = new IntList();

  private final IntList given = new IntList();

  /** A task's run, as ranges of those two lists, with the runs of its alternatives if it forked. */
  private static final class Run {
    final Task task;
    final int firstRead;
    final int firstOutput;
    int readCount;
    int outputCount;
    boolean isCut;
    List<Run> alternatives = List.of();

    /** The read that it makes at the depth that is being built. */
    int next;

    Run(Task task, int firstRead, int firstOutput) {
      this.task = task;
      this.firstRead = firstRead;
      this.firstOutput = firstOutput;
    }
  }

  private static final Comparator<Run> BY_NEXT_READ = (a, b) -> Integer.compare(a.next, b.next);

  MemoTree(StateView view, Executor executor, MemoPolicy policy, long budgetBytes) {
    state = view.vectors;
    log = view.reads;
    dependsOn = new boolean[state.fixedSlots];
    this.executor = executor;
    this.policy = policy;
    limitBytes = budgetBytes + Math.max(budgetBytes, LEAST_EXCESS_BYTES);
  }

  void clear() {
    trees.clear();
    outputs.size = 1;
    cut.clear();
    groups.clear();
    depths.size = 0;
    idle.clear();
    slotMask = 0;
    objectBytes = 0;
    bytes = 0;
  }

  /** Returns a scan's mask of idle keys, with at least so many words. */
  long[] idleKeys(int branch, int words) {
    long[] mask = idle.get(numberOf(branch));
    if (mask.length < words) {
      objectBytes += (long) (words - mask.length) * Long.BYTES;
      mask = Arrays.copyOf(mask, words);
      idle.set(numberOf(branch), mask);
    }
    return mask;
  }

  private static int numberOf(int branch) {
    return branch / DecisionTrees.BRANCH_INTS - 1;
  }

  /** Runs tasks from their start, and returns the edge at the root of their tree. */
  int plant(Task[] tasks) {
    int root = trees.addBranch(0, DecisionTrees.END, 0);
    groups.add(tasks);
    idle.add(NO_KEYS);
    depths.add(-1);
    return extend(root, 1, null);
  }

  /**
   * Runs a branch's tasks in the present state, and returns its new edge.
   *
   * @param key the key that the answer stands for, if the branch is a scan
   */
  int extend(int branch, int answer, @Nullable Value key) {
    int number = numberOf(branch);
    int depth = depths.items[number] + 1;
    reads.size = 0;
    given.size = 0;
    List<Run> runs = new ArrayList<>();
    for (Task task : groups.get(number)) {
      runs.add(run(key == null ? task : task.then(key, 1), depth, trees.pathHash(branch)));
    }
    int edge = addEdge(branch, answer, runs, depth, key == null ? groups.get(number) : null);
    bytes = trees.bytes() + 8L * outputs.size + objectBytes;
    return edge;
  }

  /** Runs a task whose first reads are in the tree already, and then its alternatives. */
  private Run run(Task task, int knownReads, int pathHash) {
    Run run = new Run(task, reads.size, given.size);
    ReadLog.Outer outer = log.start(reads, policy.factors());
    Forks.Ending ending;
    try {
      ending = executor.record(task, given);
    } finally {
      log.stop(outer);
    }
    int made = reads.size - run.firstRead;
    if (made < knownReads || DecisionTrees.hashOf(reads, run.firstRead, knownReads) != pathHash) {
      // Its result does not follow from the reads above it. A new tree will suit it again.
      log.endEpoch();
      run.isCut = true;
      return run;
    }
    boolean gaveNothing = ending == Forks.Ending.COMPLETE && given.size == run.firstOutput;
    int wanted =
        Math.min(
            MAX_READS, policy.missed(task.job(), made, gaveNothing, given.size > run.firstOutput));
    boolean keepsNothing = ending == Forks.Ending.TANGLED || bytes > limitBytes;
    run.readCount = Math.max(knownReads, keepsNothing ? 0 : wanted);
    run.isCut = run.readCount < made || ending == null || ending == Forks.Ending.TANGLED;
    run.readCount = Math.min(run.readCount, made);
    run.outputCount = run.isCut ? 0 : given.size - run.firstOutput;
    if (ending == Forks.Ending.FORKED && !run.isCut) {
      Value[] choices = executor.alternatives();
      run.alternatives = new ArrayList<>();
      int hashAtFork = DecisionTrees.hashOf(reads, run.firstRead, made);
      for (Value choice : choices) {
        objectBytes += SlotTable.hashAndWeigh(choice);
        run.alternatives.add(run(task.then(choice, choices.length), made, hashAtFork));
      }
    }
    return run;
  }

  /**
   * Adds an edge for runs that have all made the same first reads, with a tree for the rest.
   *
   * @param tasks those of the runs, if an array of them exists
   */
  private int addEdge(int branch, int answer, List<Run> runs, int depth, Task @Nullable [] tasks) {
    List<Run> ended = new ArrayList<>();
    List<Run> reading = new ArrayList<>();
    divide(runs, depth, ended, reading);
    int output = ended.isEmpty() ? 0 : addOutput(ended, depth);
    reading.sort(BY_NEXT_READ);
    int first = trees.branches.size;
    int after = trees.branches.items[branch + DecisionTrees.AFTER];
    for (int from = 0; from < reading.size(); ) {
      List<Run> group = reading.subList(from, groupEnd(reading, from));
      from += group.size();
      int next = from == reading.size() ? after : trees.branches.size + DecisionTrees.BRANCH_INTS;
      addBranch(
          branch,
          group,
          depth,
          next,
          ended.isEmpty() && group.size() == reading.size() ? tasks : null);
    }
    for (int from = 0, child = first; from < reading.size(); child += DecisionTrees.BRANCH_INTS) {
      int read = reading.get(from).next;
      List<Run> group = reading.subList(from, groupEnd(reading, from));
      from += group.size();
      if (read >= 0 || !(log.query(read) instanceof Query.Scan)) {
        Task[] own = groups.get(numberOf(child));
        addEdge(child, log.answer(read), group, depth + 1, own);
      }
    }
    return trees.addEdge(branch, answer, reading.isEmpty() ? after : first, output);
  }

  /** Sorts out the runs that end at a depth, and puts their alternatives in with the others. */
  private void divide(List<Run> runs, int depth, List<Run> ended, List<Run> reading) {
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      if (depth < run.readCount) {
        run.next = reads.items[run.firstRead + depth];
        reading.add(run);
      } else {
        ended.add(run);
        divide(run.alternatives, depth, ended, reading);
      }
    }
  }

  private static int groupEnd(List<Run> sorted, int from) {
    int end = from + 1;
    while (end < sorted.size() && sorted.get(end).next == sorted.get(from).next) {
      end++;
    }
    return end;
  }

  private void addBranch(
      int parent, List<Run> group, int depth, int after, Task @Nullable [] same) {
    int read = group.get(0).next;
    trees.addBranch(read, after, trees.pathHash(parent) + DecisionTrees.termOf(depth, read));
    int slot = read >= 0 ? state.owner(read / 2) : log.query(read).slot();

    if (slot >= 0) {
      dependsOn[slot] = true;
      slotMask |= 1 << slot;
    } else if (slot == Query.ANY_SLOT) {
      Arrays.fill(dependsOn, true);
      slotMask = -1;
    }
    Task[] tasks = same != null ? same : new Task[group.size()];
    for (int i = 0; same == null && i < tasks.length; i++) {
      tasks[i] = group.get(i).task;
      objectBytes += tasks[i].path().length == 0 ? Integer.BYTES : TASK_BYTES;
    }
    objectBytes += same == null ? 2 * GROUP_BYTES : GROUP_BYTES;
    groups.add(tasks);
    depths.add(depth);
    idle.add(NO_KEYS);
  }

  private int addOutput(List<Run> ended, int depth) {
    int output = outputs.size;
    outputs.add(0);
    for (Run run : ended) {
      outputs.addAll(given.items, run.firstOutput, run.outputCount);
    }
    outputs.items[output] = outputs.size - output - 1;
    for (Run run : ended) {
      if (run.isCut) {
        cut.add(run.task);
        Arrays.fill(dependsOn, true);
        objectBytes += TASK_BYTES;
        outputs.add(cut.size());
      } else if (depth > MemoPolicy.DEEP) {
        outputs.add(~run.task.job());
      }
    }
    outputs.add(0);
    if (outputs.size == output + 2) {
      outputs.size = output;
      return 0;
    }
    return output;
  }
}
