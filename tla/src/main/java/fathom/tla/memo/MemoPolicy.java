package fathom.tla.memo;

/**
 * Judges, after each window of states, how much of each task is worth remembering. A task that
 * misses too often is demoted, and tried again after a delay that grows each time.
 */
final class MemoPolicy {
  /** How many states are seen before the tasks are judged. */
  static final int WINDOW = 1 << 13;

  /** A run that reads more slots than this is deep: few states are likely to agree on them all. */
  static final int DEEP = 32;

  private static final int LEAST_DEEP_MISSES = 32;

  /** How a task is run. */
  enum Mode {
    MEMOIZED,
    /** Only its guards are remembered. Where they hold, it is run afresh. */
    SCREENED,
    DIRECT
  }

  private final History[] tasks;
  private int window;

  private static final class History {
    Mode mode = Mode.MEMOIZED;
    int misses;
    int deepMisses;
    int deepVisits;

    /** The most slots that it read in a run that gave nothing, up to {@link #DEEP}. */
    int guardReads;

    /** The window in which it is next memoized, and how long it last had to wait. */
    int resumes;

    int waits;
  }

  MemoPolicy(int count, boolean memoizes) {
    tasks = new History[count];
    for (int task = 0; task < tasks.length; task++) {
      tasks[task] = new History();
      tasks[task].mode = memoizes ? Mode.MEMOIZED : Mode.DIRECT;
    }
  }

  Mode mode(int task) {
    return tasks[task].mode;
  }

  /** Notes a run that the memo could not answer, and returns how many of its reads to keep. */
  int missed(int task, int reads, boolean gaveNothing) {
    History history = tasks[task];
    history.misses++;
    if (gaveNothing && reads <= DEEP) {
      history.guardReads = Math.max(history.guardReads, reads);
    }
    history.deepMisses += reads > DEEP ? 1 : 0;
    return history.mode == Mode.SCREENED ? Math.min(reads, history.guardReads) : reads;
  }

  /** Notes that a lookup came to the end of a deep run, even one that it has just learnt. */
  void visitedDeep(int task) {
    tasks[task].deepVisits++;
  }

  /** Ends a window, and returns whether any task's mode has changed. */
  boolean review() {
    window++;
    boolean changed = false;
    for (History task : tasks) {
      Mode before = task.mode;
      if (task.misses > WINDOW * 7 / 10 && (before == Mode.SCREENED || !isTooDeep(task))) {
        demote(task, Mode.DIRECT);
      } else if (before == Mode.MEMOIZED && isTooDeep(task)) {
        demote(task, Mode.SCREENED);
      } else if (task.resumes == window) {
        task.mode = Mode.MEMOIZED;
      }
      changed |= task.mode != before;
      task.misses = 0;
      task.deepMisses = 0;
      task.deepVisits = 0;
    }
    return changed;
  }

  /** A recorded run costs about three plain ones, since it cannot use the operator cache. */
  private static boolean isTooDeep(History task) {
    return task.deepMisses >= LEAST_DEEP_MISSES && 3 * task.deepMisses > task.deepVisits;
  }

  private void demote(History task, Mode mode) {
    task.mode = mode;
    task.waits = Math.min(1 << 20, Math.max(32, 4 * task.waits));
    // Tasks come back together, since each change empties the tree.
    task.resumes = (window / task.waits + 1) * task.waits;
  }
}
