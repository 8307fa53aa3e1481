package fathom.tla.memo;

import fathom.tla.runtime.SideEffectSignal;
import fathom.tla.state.IntList;
import fathom.tla.state.StateView;
import java.util.Arrays;

/**
 * Runs a list of parts on the current state, and remembers each result under the slots that were
 * read to get it.
 *
 * <p>A part is deterministic, so the values that it has read so far decide which slot it reads
 * next. Its runs therefore form a decision tree, and the trees of all parts are merged into one:
 * parts that start with the same reads share those lookups, and the many that fail an early guard
 * leave nothing behind. Reads are recorded as they happen, so a key cannot miss one. A run is cut
 * short where it reaches an {@link SideEffectSignal}, or reads more than the {@link MemoPolicy}
 * keeps. A state that gets so far runs that part afresh.
 *
 * <p>A branch reads one slot, and has an edge for each id that it has seen there. An edge leads to
 * an output and to further branches, which stand side by side in {@link #branches}. Neighbours in
 * the frontier are much alike, so a branch holds its latest edge itself; all are in a hash table.
 */
public final class Memo {
  /** A branch's ints: the slot, then the latest edge's id, its children and its output. */
  private static final int BRANCH_INTS = 4;

  /** The children of an edge are the first one's position, times this, plus their number. */
  private static final int FANOUT = 8;

  private static final int MAX_BRANCH_INTS = Integer.MAX_VALUE / FANOUT;
  private static final int MAX_TASKS = 1024;

  /** Appends a part's output to a list. */
  public interface Runner {
    void run(int part, IntList output);
  }

  private final StateView view;
  private final Runner runner;
  private final long budgetBytes;
  private final int parts;

  /** A task is a run of this many parts, which is one unless there are very many. */
  private final int partsPerTask;

  private final int taskCount;
  private final MemoPolicy policy;
  private final IntList memoized = new IntList();
  private final IntList direct = new IntList();
  private final IntList deferred = new IntList();
  private boolean hasCuts;
  private int seen;

  private final IntList branches = new IntList();

  /** For each branch, where {@link #groups} describes it; negated once it has a second edge. */
  private final IntList groupOf = new IntList();

  /** For each branch: how many slots were read before it, its number of tasks, and the tasks. */
  private final IntList groups = new IntList();

  /**
   * Each output's length and its ints, and then its notes up to a 0. A note is a task plus one:
   * negated if a deep run of it ends here, and otherwise one that was cut and must now be run.
   * Position 0 is the empty output.
   */
  private final IntList stored = new IntList();

  private final MemoEdges edges = new MemoEdges();

  /** The edge at the root of the tree, or -1. An edge is its children and then its output. */
  private long root = -1;

  private boolean isFull;
  private long generation;
  private int[] queue = new int[64];
  private int[] found = new int[64];

  /** The positions of {@link StateView#ids} that some branch reads. */
  private final boolean[] isRead;

  /**
   * What the tasks of one miss read and gave, and where each task's range of each starts and ends.
   */
  private final IntList reads = new IntList();

  private final IntList outputs = new IntList();
  private final int[] ranges;

  /** For each task of that miss, whether its later reads and its output were left out. */
  private final boolean[] isCut;

  public Memo(int parts, StateView view, Runner runner, long budgetBytes) {
    this.view = view;
    this.runner = runner;
    this.budgetBytes = budgetBytes;
    this.parts = parts;
    partsPerTask = parts / MAX_TASKS + 1;
    taskCount = (parts + partsPerTask - 1) / partsPerTask;
    policy = new MemoPolicy(taskCount, budgetBytes > 0);
    isCut = new boolean[taskCount];
    ranges = new int[4 * taskCount];
    isRead = new boolean[view.ids.length];
    assignTasks();
  }

  /** Appends the output of every part. A part's output stays whole, but parts come in any order. */
  public void collect(IntList output) {
    collectMemoized(output);
    if (deferred.size > 0) {
      runDeferred(output);
    }
    for (int i = 0; i < direct.size; i++) {
      runTask(direct.items[i], output);
    }
  }

  /** Appends the output that it remembers or learns, and lists the parts that are left to run. */
  public void screen(IntList output, IntList left) {
    collectMemoized(output);
    deferred.addAll(direct.items, 0, direct.size);
    for (int i = 0; i < deferred.size; i++) {
      int first = deferred.items[i] * partsPerTask;
      for (int part = first; part < Math.min(parts, first + partsPerTask); part++) {
        left.add(part);
      }
    }
  }

  private void collectMemoized(IntList output) {
    if (++seen == MemoPolicy.WINDOW) {
      seen = 0;
      if (policy.review()) {
        assignTasks();
      }
    }
    if (isFull) {
      clear();
    }
    deferred.size = 0;
    if (memoized.size > 0) {
      lookUp(output);
    }
  }

  /** Runs them in the spec's order, so that what they print comes in the order that is expected. */
  private void runDeferred(IntList output) {
    Arrays.sort(deferred.items, 0, deferred.size);
    for (int i = 0; i < deferred.size; i++) {
      runTask(deferred.items[i], output);
    }
  }

  /** Returns how many times the tree has been emptied. */
  long generation() {
    return generation;
  }

  /** Whether no part has read this slot since the tree was last emptied. */
  boolean ignores(int slot) {
    return direct.size == 0 && !hasCuts && !isRead[slot];
  }

  /**
   * Goes breadth-first, so that the processor can wait for several branches at once, and with few
   * jumps that it could guess wrong: it writes more than it needs, and then counts what it keeps.
   */
  private void lookUp(IntList output) {
    if (root < 0) {
      root = learn(memoized.items, 0, memoized.size, 0);
    }
    int[] ids = view.ids;
    int[] tree = branches.items;
    int children = (int) (root >>> 32);
    int result = (int) root;
    int hits = 0;
    for (int head = 0, tail = 0; ; head++) {
      if (tail + FANOUT >= queue.length) {
        queue = Arrays.copyOf(queue, 2 * queue.length);
        found = Arrays.copyOf(found, queue.length);
      }
      found[hits] = result;
      hits += -result >>> 31;
      tail = enqueue(children, tail);
      if (head == tail) {
        break;
      }
      int branch = queue[head];
      int id = ids[tree[branch]];
      if (id != tree[branch + 1]) {
        switchEdge(branch, id);
        tree = branches.items;
      }
      children = tree[branch + 2];
      result = tree[branch + 3];
    }
    for (int i = 0; i < hits; i++) {
      int length = stored.items[found[i]];
      output.addAll(stored.items, found[i] + 1, length);
      if (stored.items[found[i] + 1 + length] != 0) {
        followNotes(found[i] + 1 + length);
      }
    }
  }

  private void followNotes(int first) {
    for (int at = first; stored.items[at] != 0; at++) {
      int note = stored.items[at];
      if (note < 0) {
        policy.visitedDeep(-note - 1);
      } else {
        deferred.add(note - 1);
      }
    }
  }

  private int enqueue(int children, int tail) {
    int[] waiting = queue;
    int first = children >>> 3;
    int count = children & (FANOUT - 1);
    waiting[tail] = first;
    waiting[tail + 1] = first + BRANCH_INTS;
    for (int i = 2; i < count; i++) {
      waiting[tail + i] = first + i * BRANCH_INTS;
    }
    return tail + count;
  }

  /** Makes the edge for an id the branch's latest. */
  private void switchEdge(int branch, int id) {
    long edge = edges.find(branch, id);
    if (edge < 0) {
      edge = extend(branch, id);
    }
    setLatest(branch, id, edge);
  }

  private void setLatest(int branch, int id, long edge) {
    branches.items[branch + 1] = id;
    branches.items[branch + 2] = (int) (edge >>> 32);
    branches.items[branch + 3] = (int) edge;
  }

  public void clear() {
    // Position 0 is kept free, in each list, to mean "none".
    branches.size = BRANCH_INTS;
    groupOf.size = 1;
    groups.size = 1;
    stored.size = 1;
    edges.clear();
    Arrays.fill(isRead, false);
    root = -1;
    isFull = false;
    hasCuts = false;
    generation++;
  }

  private long extend(int branch, int id) {
    int group = Math.abs(groupOf.items[branch / BRANCH_INTS]);
    long edge = learn(groups.items, group + 2, groups.items[group + 1], groups.items[group] + 1);
    // Most branches deep in the tree never get a second edge, and so never enter the hash table.
    if (groupOf.items[branch / BRANCH_INTS] > 0) {
      groupOf.items[branch / BRANCH_INTS] = -group;
      int[] tree = branches.items;
      edges.put(branch, tree[branch + 1], (long) tree[branch + 2] << 32 | tree[branch + 3]);
    }
    edges.put(branch, id, edge);
    long ints = (long) branches.size + groupOf.size + groups.size + stored.size;
    isFull = 6 * ints + edges.bytes() > budgetBytes || branches.size > MAX_BRANCH_INTS / 2;
    return edge;
  }

  /** Runs tasks that have all read the same first slots, and returns a tree for the rest. */
  private long learn(int[] source, int from, int count, int depth) {
    int[] group = Arrays.copyOfRange(source, from, from + count);
    reads.size = 0;
    outputs.size = 0;
    for (int task : group) {
      ranges[4 * task] = reads.size;
      ranges[4 * task + 2] = outputs.size;
      boolean isWhole = record(task);
      int made = reads.size - ranges[4 * task];
      int kept = Math.max(depth, policy.missed(task, made, outputs.size == ranges[4 * task + 2]));
      isCut[task] = kept < made || !isWhole;
      hasCuts |= isCut[task];
      ranges[4 * task + 1] = ranges[4 * task] + kept;
      ranges[4 * task + 3] = isCut[task] ? ranges[4 * task + 2] : outputs.size;
    }
    return build(group, 0, count, depth);
  }

  /** Runs a task with its reads recorded, and says whether it ended without needing an effect. */
  private boolean record(int task) {
    view.startRecording(reads);
    try {
      runTask(task, outputs);
      return true;
    } catch (SideEffectSignal e) {
      return false;
    } finally {
      view.stopRecording();
    }
  }

  private void runTask(int task, IntList output) {
    for (int part = task * partsPerTask;
        part < Math.min(parts, (task + 1) * partsPerTask);
        part++) {
      runner.run(part, output);
    }
  }

  /** Returns the slot that a task read after so many others, or -1 if it ended there. */
  private int readAt(int task, int depth) {
    int at = ranges[4 * task] + depth;
    return at < ranges[4 * task + 1] ? reads.items[at] : -1;
  }

  private long build(int[] tasks, int from, int to, int depth) {
    sortByRead(tasks, from, to, depth);
    int first = from;
    int output = stored.size;
    stored.add(0);
    for (; first < to && readAt(tasks[first], depth) < 0; first++) {
      int start = ranges[4 * tasks[first] + 2];
      stored.addAll(outputs.items, start, ranges[4 * tasks[first] + 3] - start);
    }
    stored.items[output] = stored.size - output - 1;
    for (int i = from; i < first; i++) {
      if (isCut[tasks[i]] || depth > MemoPolicy.DEEP) {
        stored.add(isCut[tasks[i]] ? tasks[i] + 1 : -tasks[i] - 1);
      }
    }
    stored.add(0);
    if (stored.size == output + 2) {
      stored.size = output;
      output = 0;
    }
    return (long) buildBranches(tasks, first, to, depth) << 32 | output;
  }

  /**
   * Returns the children for tasks that read on. Where there are too many, the last child is a
   * relay to the rest: it reads the position that always holds 0.
   */
  private int buildBranches(int[] tasks, int from, int to, int depth) {
    int count = 0;
    for (int at = from; at < to && count < FANOUT; at = groupEnd(tasks, at, to, depth)) {
      count++;
    }
    boolean hasRelay = count == FANOUT;
    count = Math.min(count, FANOUT - 1);
    int first = branches.size;
    branches.reserve(count * BRANCH_INTS);
    branches.size += count * BRANCH_INTS;
    groupOf.reserve(count);
    groupOf.size += count;
    for (int i = 0, start = from; i < count; i++) {
      int branch = first + i * BRANCH_INTS;
      if (hasRelay && i == count - 1) {
        branches.items[branch] = view.ids.length - 1;
        setLatest(branch, 0, (long) buildBranches(tasks, start, to, depth) << 32);
      } else {
        int end = groupEnd(tasks, start, to, depth);
        buildBranch(branch, tasks, start, end, depth);
        start = end;
      }
    }
    return first * FANOUT + count;
  }

  private void buildBranch(int branch, int[] tasks, int from, int to, int depth) {
    int slot = readAt(tasks[from], depth);
    isRead[slot] = true;
    branches.items[branch] = slot;
    groupOf.items[branch / BRANCH_INTS] = groups.size;
    groups.add(depth);
    groups.add(to - from);
    groups.addAll(tasks, from, to - from);
    setLatest(branch, view.ids[slot], build(tasks, from, to, depth + 1));
  }

  private int groupEnd(int[] tasks, int start, int to, int depth) {
    int end = start + 1;
    while (end < to && readAt(tasks[end], depth) == readAt(tasks[start], depth)) {
      end++;
    }
    return end;
  }

  private void sortByRead(int[] tasks, int from, int to, int depth) {
    if (to - from > 1) {
      for (int i = from; i < to; i++) {
        tasks[i] += (readAt(tasks[i], depth) + 1) * MAX_TASKS;
      }
      Arrays.sort(tasks, from, to);
      for (int i = from; i < to; i++) {
        tasks[i] %= MAX_TASKS;
      }
    }
  }

  private void assignTasks() {
    memoized.size = 0;
    direct.size = 0;
    for (int task = 0; task < taskCount; task++) {
      (policy.mode(task) == MemoPolicy.Mode.DIRECT ? direct : memoized).add(task);
    }
    clear();
  }
}
