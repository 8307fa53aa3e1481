package fathom.tla.memo;

import java.util.ArrayList;
import java.util.List;

/**
 * Judges, after each window of states, how much of each job is worth remembering. A job that misses
 * too often is demoted, and tried again after a delay that grows each time.
 */
final class MemoPolicy {
  /** How many states are seen before the jobs are judged. */
  static final int WINDOW = 1 << 13;

  /** A run that reads more slots than this is deep: few states are likely to agree on them all. */
  static final int DEEP = 128;

  private static final int LEAST_DEEP_MISSES = 32;

  /**
   * So many runs in a window call for {@link #factors}. The first must learn the common cases
   * anyway.
   */
  private static final int MANY_RUNS = WINDOW / 8;

  /** So many runs that give a step, even with factors, call for {@link #defers}. */
  private static final int MANY_STEP_RUNS = WINDOW / 2;

  private static final int READS_PER_RUN = 12;
  private static final int MANY_FIRST_RUNS = 2 * WINDOW;

  /** How a job is run. */
  enum Mode {
    MEMOIZED,
    /** Only its guards are remembered. Where they hold, it is run afresh. */
    SCREENED,
    DIRECT
  }

  private final History[] jobs;
  private int window;
  private int states;

  /** The runs in this window, of which a long one counts as several. */
  private int runs;

  /** The same, of the runs that gave a step. */
  private int stepRuns;

  private boolean factors;
  private boolean mayDefer;
  private boolean defers;

  private static final class History {
    Mode mode = Mode.MEMOIZED;

    /** The states in which it missed, and the last of them. */
    int misses;

    int lastMiss = -1;
    int deepMisses;

    int deepVisits;

    /** The most slots that it read in a run that gave nothing, up to {@link #DEEP}. */
    int guardReads;

    /** The window in which it is next memoized, and how long it last had to wait. */
    int resumes;

    int waits;
  }

  MemoPolicy(int count, boolean memoizes) {
    jobs = new History[count];
    for (int job = 0; job < jobs.length; job++) {
      jobs[job] = new History();
      jobs[job].mode = memoizes ? Mode.MEMOIZED : Mode.DIRECT;
    }
  }

  /** Returns the jobs that are run directly, or all the others. */
  Task[] jobs(boolean areDirect) {
    List<Task> found = new ArrayList<>();
    for (int job = 0; job < jobs.length; job++) {
      if ((jobs[job].mode == Mode.DIRECT) == areDirect) {
        found.add(new Task(job));
      }
    }
    return found.toArray(new Task[0]);
  }

  /** Notes a run that the memo could not answer, and returns how many of its reads to keep. */
  int missed(int job, int reads, boolean gaveNothing, boolean gaveStep) {
    History history = jobs[job];
    int cost = 1 + reads / READS_PER_RUN;
    runs += cost;
    stepRuns += gaveStep ? cost : 0;
    history.misses += history.lastMiss == states ? 0 : 1;
    history.lastMiss = states;

    if (gaveNothing && reads <= DEEP) {
      history.guardReads = Math.max(history.guardReads, reads);
    }
    history.deepMisses += reads > DEEP ? 1 : 0;
    return history.mode == Mode.SCREENED ? Math.min(reads, history.guardReads) : reads;
  }

  /** Notes that a lookup came to the end of a deep run, even one that it has just learnt. */
  void visitedDeep(int job) {
    jobs[job].deepVisits++;
  }

  /**
   * Whether runs depend on the results of costly operators, and not on all that those read. That
   * makes fewer keys but slower lookups, so it starts only once the runs are many.
   */
  boolean factors() {
    return factors;
  }

  /** Lets it decide to {@linkplain #defers defer}, or has it do so from now on. */
  void allowDeferring(boolean isEager) {
    mayDefer = true;
    defers = isEager;
  }

  /** Whether runs leave their assignments to trees of their own. That too slows each lookup. */
  boolean defers() {
    return defers;
  }

  /** Counts a state, and returns whether any job is now to be run in another way. */
  boolean countState() {
    if (!factors && runs > (window == 0 ? MANY_FIRST_RUNS : MANY_RUNS)) {
      factors = true;
      startWindow();
      return true;
    }
    if (factors && mayDefer && !defers && stepRuns > MANY_STEP_RUNS) {
      defers = true;
      startWindow();
      return true;
    }
    return ++states == WINDOW && review();
  }

  private void startWindow() {
    states = 0;
    runs = 0;
    stepRuns = 0;
    for (History job : jobs) {
      job.misses = 0;
      job.deepMisses = 0;
      job.deepVisits = 0;
    }
  }

  private boolean review() {
    window++;
    boolean changed = false;
    for (History job : jobs) {
      Mode before = job.mode;
      if (job.misses > WINDOW * 7 / 10 && (before == Mode.SCREENED || !isTooDeep(job))) {
        demote(job, Mode.DIRECT);
      } else if (before == Mode.MEMOIZED && isTooDeep(job)) {
        demote(job, Mode.SCREENED);
      } else if (job.resumes == window) {
        job.mode = Mode.MEMOIZED;
      }
      changed |= job.mode != before;
    }
    startWindow();
    return changed;
  }

  /** A recorded run costs about three plain ones. */
  private static boolean isTooDeep(History job) {
    return job.deepMisses >= LEAST_DEEP_MISSES && 3 * job.deepMisses > job.deepVisits;
  }

  private void demote(History job, Mode mode) {
    job.mode = mode;
    job.waits = Math.min(1 << 20, Math.max(32, 4 * job.waits));
    // Jobs come back together, since each change empties the tree.
    job.resumes = (window / job.waits + 1) * job.waits;
  }
}
