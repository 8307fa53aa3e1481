package fathom.coordinator;

import fathom.coordinator.journal.Journal;
import fathom.protocol.Command;
import fathom.protocol.Report;
import fathom.protocol.Trouble;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.checkpoint.Site;
import fathom.protocol.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes an epoch's checkpoints. The workers write their files at a barrier, and the search goes on
 * while those become durable. Only then is the checkpoint committed. A fault of the store holds the
 * search at its barrier, with nothing lost, until a whole checkpoint succeeds.
 */
final class Saver {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long WAIT_MILLIS = 1000;

  /** A first checkpoint out of turn is taken only to keep this much work. */
  private static final long WORTH_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Journal journal;
  private final long epoch;
  private final int workers;
  private final long everyNanos;
  private final LongSupplier clockNanos;
  private final Search search;
  private final Backoff backoff;
  private long savedNanos;
  private long dueAfterNanos;
  private long polledNanos;

  /** A checkpoint that is written, but not committed. */
  private @Nullable Checkpoint written;

  /** What follows the checkpoint that the search is held for. */
  private @Nullable Supplier<Round<?>> held;

  Saver(Context context, long epoch, int workers, Search search) {
    this.epoch = epoch;
    this.workers = workers;
    this.search = search;
    journal = context.journal();
    clockNanos = context.clockNanos();
    everyNanos = context.policy().checkpointEvery().toNanos();
    backoff = new Backoff(clockNanos);
  }

  /** Starts the clock. The first checkpoint is due after the given time, or the usual if sooner. */
  void start(long firstNanos) {
    savedNanos = clockNanos.getAsLong();
    dueAfterNanos = Math.min(firstNanos, everyNanos);
  }

  /** Does what is due at a barrier, if anything, and goes on. */
  Round<?> pass(boolean isBetweenLevels, Supplier<Round<?>> goOn) {
    long nowNanos = clockNanos.getAsLong();
    // Between levels there are no candidates to write, so it pays to be a little early.
    boolean isDue =
        nowNanos - savedNanos >= dueAfterNanos - (isBetweenLevels ? dueAfterNanos / 10 : 0);
    if (written == null) {
      return isDue ? write(goOn, () -> sync(false, goOn)) : goOn.get();
    }
    // A store that is slower than the interval slows the search, so that no more work is at risk.
    if (isDue) {
      return sync(true, () -> pass(isBetweenLevels, goOn));
    }
    return nowNanos - polledNanos >= POLL_NANOS ? sync(false, goOn) : goOn.get();
  }

  /** As {@link #saveNow}, unless the job is so short that it has no need of the store. */
  Round<?> secure(Supplier<Round<?>> then) {
    boolean isShort = !journal.ownsStore() && clockNanos.getAsLong() - savedNanos < WORTH_NANOS;
    return isShort ? then.get() : saveNow(then);
  }

  /** Commits a checkpoint of this very barrier, and then goes on. */
  Round<?> saveNow(Supplier<Round<?>> then) {
    return write(then, () -> sync(true, then));
  }

  private Round<?> write(Supplier<Round<?>> afterHold, Supplier<Round<?>> then) {
    written = null;
    Site site;
    try {
      site = journal.claim();
    } catch (IOException e) {
      return hold(describe(journal, e), afterHold);
    }
    return ask(
        new Command.Save(epoch, site, search.tally().depth()),
        afterHold,
        reports -> {
          List<Sections> all = reports.stream().map(r -> ((Report.Saved) r).sections()).toList();
          written = search.cut(Sections.union(all));
          start(everyNanos);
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

  /** Whether a failure in this round is the saver's to deal with. */
  static boolean absorbs(Round<?> round, Report.Failed failed) {
    return failed.trouble() == Trouble.STORE && isAtWork(round);
  }

  static boolean isAtWork(Round<?> round) {
    return round.asksFor(Command.Save.class) || round.asksFor(Command.Sync.class);
  }

  private Round<?> hold(String message, Supplier<Round<?>> then) {
    written = null;
    held = then;
    backoff.hold(message);
    return Round.idle();
  }

  /** Tries again if the search is held and has waited long enough; otherwise returns null. */
  @Nullable Round<?> retry() {
    Supplier<Round<?>> then = held;
    if (then == null || backoff.isWaiting()) {
      return null;
    }
    held = null;
    return saveNow(then);
  }

  /** Whether the search waits for the next try. */
  boolean isHeld() {
    return held != null;
  }

  /** Why the last checkpoint failed; empty if it did not. */
  String fault() {
    return backoff.cause();
  }

  static String describe(Journal journal, IOException e) {
    return "cannot use the checkpoint store " + journal.location() + ": " + Store.reason(e);
  }
}
