package fathom.worker;

import fathom.model.Coverage;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.worker.search.NarrowPass;
import fathom.worker.search.SearchWorker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Carries out one {@link Command.Advance}, through as many levels as that allows. */
final class LevelRun {
  private final SearchWorker search;
  private final SpillPreflight preflight;
  private final long endNanos;
  private final Supplier<WorkerStatus> noStatus;
  private final List<Long> passed = new ArrayList<>();
  private long generated;
  private Coverage coverage = Coverage.NONE;
  private long room;
  private Command.Deduplicate deduplicate;
  private Command.Expand expand;

  LevelRun(Command.Advance command, SearchWorker search, SpillPreflight preflight) {
    this.search = search;
    this.preflight = preflight;
    noStatus = () -> WorkerStatus.of(command.epoch());
    room = command.mostStates();
    deduplicate = command.deduplicate();
    expand = command.expand();
    endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(expand.sliceMillis());
  }

  Report complete(Supplier<WorkerStatus> status) {
    while (true) {
      var level = (Report.Deduplicated) search.answer(deduplicate, noStatus);
      room -= level.fresh();
      boolean isWhole = level.received() == deduplicate.expected();
      Report.Expanded slice = null;
      if (level.fresh() > 0) {
        preflight.runIfDue();
        level = isWhole && room > 0 && expand.sliceMillis() > 0 ? passNarrowLevels(level) : level;
        slice = (Report.Expanded) search.answer(expand, noStatus);
      }
      if (slice == null || !isWhole || !allowsNextLevel(slice)) {
        var before = new Report.PassedLevels(passed, generated, deduplicate.expected(), coverage);
        return new Report.Advanced(status.get(), before, level, slice);
      }
      passed.add(level.fresh());
      generated += slice.generated();
      coverage = coverage.plus(slice.coverage());
      moveTo(deduplicate.depth() + 1, slice.sent()[0]);
    }
  }

  /** Returns the level that is to be expanded after them. */
  private Report.Deduplicated passNarrowLevels(Report.Deduplicated first) {
    NarrowPass pass = search.passNarrowLevels(room, endNanos);
    if (pass == null) {
      return first;
    }
    passed.addAll(pass.levels());
    room -= pass.added();
    generated += pass.generated();
    coverage = coverage.plus(pass.coverage());
    if (!pass.levels().isEmpty()) {
      moveTo(deduplicate.depth() + pass.levels().size(), pass.candidates());
    }
    return new Report.Deduplicated(
        noStatus.get(), deduplicate.expected(), pass.states(), new long[0]);
  }

  private void moveTo(int depth, long candidates) {
    deduplicate = new Command.Deduplicate(expand.epoch(), depth, candidates, false);
    expand = new Command.Expand(expand.epoch(), depth, expand.sliceMillis(), true, false, 0);
  }

  /** Whether a slice has ended its level in time, with no finding and with successors that fit. */
  private boolean allowsNextLevel(Report.Expanded slice) {
    return slice.remaining() == 0
        && !slice.invariantFailed()
        && slice.witnesses().isEmpty()
        && slice.sent()[0] > 0
        && slice.sent()[0] <= room
        && System.nanoTime() - endNanos < 0;
  }
}
