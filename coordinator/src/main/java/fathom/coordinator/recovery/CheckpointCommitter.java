package fathom.coordinator.recovery;

import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.protocol.FaultKind;
import fathom.protocol.Usage;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.storage.Store;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes and commits an epoch's checkpoints, in three steps.
 *
 * <ol>
 *   <li>{@link #write}: at a barrier, each worker writes its files.
 *   <li>{@link #sync}: the search goes on while those become durable.
 *   <li>{@link #commit}: {@link Journal#commit} appends the entry that names them. That one
 *       create-if-absent is the commit point.
 * </ol>
 *
 * <p>A fault of the store holds the search at its barrier, with nothing lost, until a whole
 * checkpoint succeeds.
 */
public final class CheckpointCommitter {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long WAIT_MILLIS = 1000;

  /** A job's first checkpoint is taken ahead of schedule only if it saves this much work. */
  private static final long MIN_SAVED_NANOS = TimeUnit.SECONDS.toNanos(5);

  // Work that a full disk has undone is done again with so many checkpoints along the way.
  private static final int REDO_CHECKPOINTS = 10;
  private static final long MIN_REDO_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long REDO_MARGIN_NANOS = TimeUnit.SECONDS.toNanos(10);

  // A full store is tried again only after a wait much longer than the failed attempt.
  private static final int IDLE_RATIO = 20;
  private static final long MOST_IDLE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Journal journal;
  private final long epoch;
  private final int workers;
  private final long everyNanos;
  private final LongSupplier clockNanos;
  private final SearchCounts counts;
  private final Exploration search;
  private final Backoff backoff;
  private final DiskHeadroom headroom = new DiskHeadroom();
  private long savedNanos;
  private long dueAfterNanos;
  private long polledNanos;
  private long triedNanos;
  private String reason = "";
  private long begunNanos;

  /** The moment of the search that a fault would go back to. */
  private long committedNanos;

  /** How long the epoch before took to fill a disk; 0 unless it ended so. */
  private long redoneNanos;

  /** A checkpoint that is written, but not committed. */
  private @Nullable Checkpoint written;

  // Each worker's parts of that checkpoint, and of the last that this epoch has committed.
  private List<Sections> writtenShares = List.of();
  private List<Sections> committedShares = List.of();

  /** What follows the checkpoint that the search is held for. */
  private @Nullable Supplier<Round<?>> held;

  public CheckpointCommitter(JobContext context, EpochContext current, Exploration search) {
    epoch = current.epoch();
    workers = current.workers();
    counts = current.counts();
    this.search = search;
    journal = context.journal();
    clockNanos = context.clockNanos();
    everyNanos = context.policy().checkpointEvery().toNanos();
    backoff = new Backoff(clockNanos);
  }

  /** Starts the clock. The first checkpoint is due after the given time, or the usual if sooner. */
  public void start(long firstNanos) {
    begunNanos = clockNanos.getAsLong();
    committedNanos = begunNanos;
    schedule(firstNanos);
  }

  private void schedule(long withinNanos) {
    savedNanos = clockNanos.getAsLong();
    dueAfterNanos = Math.min(withinNanos, everyNanos);
    if (isRedoing()) {
      long intervalNanos = Math.max(MIN_REDO_INTERVAL_NANOS, redoneNanos / REDO_CHECKPOINTS);
      dueAfterNanos = Math.min(dueAfterNanos, intervalNanos);
    }
  }

  /** Takes frequent checkpoints while the search does so much lost work again, if that is any. */
  public void redo(long lostNanos) {
    redoneNanos = lostNanos;
  }

  /**
   * Whether it still takes frequent checkpoints, which it does until well past the point of the
   * fault.
   */
  public boolean isRedoing() {
    return redoneNanos > 0
        && clockNanos.getAsLong() - begunNanos < 3 * redoneNanos + REDO_MARGIN_NANOS;
  }

  /** How much of the search no committed checkpoint holds. */
  public long unsavedNanos() {
    return clockNanos.getAsLong() - committedNanos;
  }

  /** Makes a checkpoint due if a worker's files have come closer to their limit. */
  public void watchDisk(Usage usage) {
    headroom.observe(usage);
  }

  /** Does what is due at a barrier, if anything, and goes on. */
  public Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn) {
    if (headroom.callsForCheckpoint()) {
      return saveNow(goOn);
    }
    long nowNanos = clockNanos.getAsLong();
    boolean isDue = isDue(nowNanos, isBetweenLevels);
    if (written == null) {
      return isDue ? write(goOn, () -> sync(false, goOn)) : goOn.get();
    }
    // A store that is slower than the interval slows the search, so that no more work is at risk.
    if (isDue) {
      return sync(true, () -> pass(isBetweenLevels, goOn));
    }
    return nowNanos - polledNanos >= POLL_NANOS ? sync(false, goOn) : goOn.get();
  }

  /** Whether no checkpoint is due between levels, and none is waiting to become durable. */
  public boolean isIdle() {
    return written == null
        && !headroom.callsForCheckpoint()
        && !isDue(clockNanos.getAsLong(), true);
  }

  private boolean isDue(long nowNanos, boolean isBetweenLevels) {
    // Between levels there are no candidates to write, so it pays to be a little early.
    return nowNanos - savedNanos >= dueAfterNanos - (isBetweenLevels ? dueAfterNanos / 10 : 0);
  }

  /** As {@link #saveNow}, unless the job is so short that it has no need of the store. */
  public Round<?> saveWork(Supplier<Round<?>> then) {
    boolean isShort = !journal.ownsStore() && clockNanos.getAsLong() - savedNanos < MIN_SAVED_NANOS;
    return isShort ? then.get() : saveNow(then);
  }

  /** Commits a checkpoint of this very barrier, and then goes on. */
  public Round<?> saveNow(Supplier<Round<?>> then) {
    return write(then, () -> sync(true, then));
  }

  private Round<?> write(Supplier<Round<?>> afterHold, Supplier<Round<?>> then) {
    written = null;
    headroom.checkpointBegins();
    triedNanos = clockNanos.getAsLong();
    CheckpointLocation site;
    try {
      site = journal.claim();
    } catch (IOException e) {
      return hold(describe(journal, e), afterHold);
    }
    return ask(
        new Command.Save(epoch, site, counts.depth()),
        afterHold,
        reports -> {
          writtenShares = reports.stream().map(r -> ((Report.Saved) r).sections()).toList();
          written = search.checkpoint(Sections.union(writtenShares));
          schedule(everyNanos);
          return then.get();
        });
  }

  private Round<?> sync(boolean waits, Supplier<Round<?>> then) {
    return ask(
        new Command.Sync(epoch, waits ? WAIT_MILLIS : 0),
        then,
        reports -> {
          polledNanos = clockNanos.getAsLong();
          if (reports.stream().allMatch(report -> ((Report.Synced) report).durable())) {
            return commit(then);
          }
          return waits ? sync(true, then) : then.get();
        });
  }

  private Round<?> commit(Supplier<Round<?>> then) {
    try {
      journal.commit(Objects.requireNonNull(written));
    } catch (IOException e) {
      return hold(describe(journal, e), then);
    }
    written = null;
    committedShares = writtenShares;
    committedNanos = savedNanos;
    backoff.reset();
    return then.get();
  }

  /** Asks every worker. A fault of the store is an answer too, and holds the search. */
  private Round<?> ask(
      Command command, Supplier<Round<?>> afterHold, Function<List<Report>, Round<?>> then) {
    return Round.all(
        workers,
        worker -> command,
        Report.class,
        reports -> {
          for (Report report : reports) {
            if (report instanceof Report.Failed failed) {
              return hold(failed.message(), afterHold);
            }
          }
          return then.apply(reports);
        });
  }

  /** Whether a failure in this round is handled here, without ending the epoch. */
  public static boolean handles(Round<?> round, Report.Failed failed) {
    return failed.kind() == FaultKind.STORE && isCheckpointRound(round);
  }

  public static boolean isCheckpointRound(Round<?> round) {
    return round.asksFor(Command.Save.class) || round.asksFor(Command.Sync.class);
  }

  private Round<?> hold(String message, Supplier<Round<?>> then) {
    written = null;
    held = then;
    reason = message;
    if (FaultKind.isNoRoom(message)) {
      long idleNanos = IDLE_RATIO * (clockNanos.getAsLong() - triedNanos);
      backoff.hold(describeFullDisk(journal, message), Math.min(MOST_IDLE_NANOS, idleNanos));
    } else {
      backoff.hold(message);
    }
    return Round.idle();
  }

  /** Tries again if the search is held and has waited long enough; otherwise returns null. */
  public @Nullable Round<?> retry() {
    Supplier<Round<?>> then = held;
    if (then == null || backoff.isWaiting()) {
      return null;
    }
    held = null;
    return saveNow(then);
  }

  /** Each worker's parts of the last checkpoint; empty if this epoch has committed none. */
  public List<Sections> committedShares() {
    return committedShares;
  }

  /** Whether the search waits for the next try. */
  public boolean isHeld() {
    return held != null;
  }

  /** The store's fault, while the search is held. */
  public String reason() {
    return reason;
  }

  /** Why the last checkpoint failed; empty if it did not. */
  public String fault() {
    return backoff.cause();
  }

  /** The message for a full disk, which says what is saved in the meantime. */
  public static String describeFullDisk(Journal journal, String fault) {
    Checkpoint latest = journal.latest();
    String saved =
        latest == null ? "no checkpoint yet" : "a checkpoint at depth " + latest.counts().depth();
    return fault + "; waiting for room, with " + saved;
  }

  public static String describe(Journal journal, IOException e) {
    return "cannot use the checkpoint store " + journal.location() + ": " + Store.reason(e);
  }
}
