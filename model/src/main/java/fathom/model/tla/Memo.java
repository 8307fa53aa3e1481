package fathom.model.tla;

import fathom.model.compile.Part;
import fathom.model.state.IntList;
import fathom.model.state.StateView;
import java.util.Arrays;
import java.util.List;

/**
 * Runs a list of parts on the current state, and remembers each result under the slots that were
 * read to get it.
 *
 * <p>A part is deterministic, so the values that it has read so far decide which slot it reads
 * next. Its runs therefore form a decision tree, and the trees of all parts are merged into one:
 * parts that start with the same reads share those lookups, and the many that fail an early guard
 * leave nothing behind. Reads are recorded as they happen, so a key cannot miss one.
 *
 * <p>A node, in {@link #nodes}, is: the length of its output, its number of branches, the output,
 * and the branches. A branch is: the slot to read, where {@link #groups} lists its tasks, and its
 * first edge as an id and a node. Its other edges are in a hash table.
 */
final class Memo {
  private static final int BRANCH_INTS = 4;
  private static final int EMPTY_NODE = 0;
  private static final int MAX_TASKS = 1024;

  /** How many states are seen before each task's hit rate is judged. */
  private static final int WINDOW = 1 << 13;

  /** Appends a part's output to a list. */
  interface Runner {
    void run(int part, IntList output);
  }

  private final StateView view;
  private final Runner runner;
  private final long budgetBytes;
  private final int parts;

  /** A task is a run of this many parts, which is one unless there are very many. */
  private final int partsPerTask;

  private final boolean[] isPure;
  private final int[] misses;

  /** For each task, the window in which it is next memoized, and how long it last had to wait. */
  private final int[] resumes;

  private final int[] waits;
  private final IntList memoized = new IntList();
  private final IntList direct = new IntList();
  private int window;
  private int seen;

  private final IntList nodes = new IntList();

  /** For each branch: how many slots were read before it, its number of tasks, and the tasks. */
  private final IntList groups = new IntList();

  private final Edges edges = new Edges();
  private int root = -1;
  private final int[] stack;

  /** What the tasks of one miss read and gave, and for each task where its share starts and ends. */
  private final IntList reads = new IntList();

  private final IntList outputs = new IntList();
  private final int[] shares;

  Memo(List<Part> all, StateView view, Runner runner, long budgetBytes) {
    this.view = view;
    this.runner = runner;
    this.budgetBytes = budgetBytes;
    parts = all.size();
    partsPerTask = parts / MAX_TASKS + 1;
    int tasks = (parts + partsPerTask - 1) / partsPerTask;
    isPure = new boolean[tasks];
    Arrays.fill(isPure, budgetBytes > 0);
    for (int part = 0; part < parts; part++) {
      isPure[part / partsPerTask] &= all.get(part).isPure();
    }
    misses = new int[tasks];
    resumes = new int[tasks];
    waits = new int[tasks];
    shares = new int[4 * tasks];
    stack = new int[tasks + 1];
    assignTasks();
  }

  /** Appends the output of every part. A part's output stays whole, but parts come in any order. */
  void collect(IntList output) {
    if (++seen == WINDOW) {
      review();
    }
    if (memoized.size > 0) {
      lookUp(output);
    }
    for (int i = 0; i < direct.size; i++) {
      runTask(direct.items[i], output);
    }
  }

  private void lookUp(IntList output) {
    if (root < 0) {
      root = learn(memoized.items, 0, memoized.size, 0);
    }
    int[] ids = view.ids;
    int[] pending = stack;
    int[] tree = nodes.items;
    int top = 0;
    pending[top++] = root;
    while (top > 0) {
      int node = pending[--top];
      int length = tree[node];
      int branch = node + 2 + length;
      if (length > 0) {
        output.addAll(tree, node + 2, length);
      }
      for (int left = tree[node + 1]; left > 0; left--, branch += BRANCH_INTS) {
        int id = ids[tree[branch]];
        int child = id == tree[branch + 2] ? tree[branch + 3] : edges.find(branch, id);
        if (child < 0) {
          child = extend(branch, id);
          tree = nodes.items;
        }
        pending[top] = child;
        top += child == EMPTY_NODE ? 0 : 1;
      }
    }
    if (4L * (nodes.size + groups.size) * 3 / 2 + edges.bytes() > budgetBytes) {
      clear();
    }
  }

  void clear() {
    nodes.size = 0;
    nodes.add(0);
    nodes.add(0);
    groups.size = 0;
    edges.clear();
    root = -1;
  }

  private int extend(int branch, int id) {
    int group = nodes.items[branch + 1];
    int child = learn(groups.items, group + 2, groups.items[group + 1], groups.items[group] + 1);
    edges.put(branch, id, child);
    return child;
  }

  /** Runs tasks that have all read the same first slots, and returns a tree for the rest. */
  private int learn(int[] source, int from, int count, int depth) {
    int[] tasks = Arrays.copyOfRange(source, from, from + count);
    reads.size = 0;
    outputs.size = 0;
    for (int task : tasks) {
      misses[task]++;
      shares[4 * task] = reads.size;
      shares[4 * task + 2] = outputs.size;
      view.startRecording(reads);
      try {
        runTask(task, outputs);
      } finally {
        view.stopRecording();
      }
      shares[4 * task + 1] = reads.size;
      shares[4 * task + 3] = outputs.size;
    }
    return build(tasks, 0, count, depth);
  }

  private void runTask(int task, IntList output) {
    for (int part = task * partsPerTask; part < Math.min(parts, (task + 1) * partsPerTask); part++) {
      runner.run(part, output);
    }
  }

  /** Returns the slot that a task read after so many others, or -1 if it ended there. */
  private int readAt(int task, int depth) {
    int at = shares[4 * task] + depth;
    return at < shares[4 * task + 1] ? reads.items[at] : -1;
  }

  private int build(int[] tasks, int from, int to, int depth) {
    sortByRead(tasks, from, to, depth);
    int node = nodes.size;
    nodes.add(0);
    nodes.add(0);
    int first = from;
    for (; first < to && readAt(tasks[first], depth) < 0; first++) {
      int start = shares[4 * tasks[first] + 2];
      nodes.addAll(outputs.items, start, shares[4 * tasks[first] + 3] - start);
    }
    int branch = nodes.size;
    if (first == to && branch == node + 2) {
      nodes.size = node;
      return EMPTY_NODE;
    }
    int branches = 0;
    for (int start = first; start < to; start = groupEnd(tasks, start, to, depth)) {
      branches++;
    }
    nodes.reserve(branches * BRANCH_INTS);
    nodes.size += branches * BRANCH_INTS;
    nodes.items[node] = branch - node - 2;
    nodes.items[node + 1] = branches;
    for (int start = first; start < to; branch += BRANCH_INTS) {
      int end = groupEnd(tasks, start, to, depth);
      int slot = readAt(tasks[start], depth);
      nodes.items[branch] = slot;
      nodes.items[branch + 1] = groups.size;
      nodes.items[branch + 2] = view.ids[slot];
      groups.add(depth);
      groups.add(end - start);
      groups.addAll(tasks, start, end - start);
      int child = build(tasks, start, end, depth + 1);
      nodes.items[branch + 3] = child;
      start = end;
    }
    return node;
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

  /** A task that mostly misses costs more with the memo, so it goes without for a growing while. */
  private void review() {
    window++;
    seen = 0;
    boolean changed = false;
    for (int task = 0; task < misses.length; task++) {
      if (misses[task] > WINDOW * 2 / 5) {
        waits[task] = Math.min(1 << 20, Math.max(32, 4 * waits[task]));
        // Tasks come back together, since each change empties the tree.
        resumes[task] = (window / waits[task] + 1) * waits[task];
        changed = true;
      }
      changed |= resumes[task] == window;
      misses[task] = 0;
    }
    if (changed) {
      assignTasks();
    }
  }

  private void assignTasks() {
    memoized.size = 0;
    direct.size = 0;
    for (int task = 0; task < misses.length; task++) {
      (isPure[task] && resumes[task] <= window ? memoized : direct).add(task);
    }
    clear();
  }
}
