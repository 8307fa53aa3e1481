package fathom.coordinator.round;

import fathom.model.Coverage;
import fathom.model.SerialSearch;
import fathom.protocol.Progress;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Usage;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The counts of a search, and the check that no state was lost in transit to its owner. */
public final class SearchCounts {
  public final SimulationCounts samples;
  private final List<Long> levels = new ArrayList<>();
  private final long[] shares;
  private final long[] generatedBy;
  private final long[] sent;
  private final long[] remaining;
  private final Usage[] usage;
  private long distinct;
  private long generated;
  private long generatedInLevel;
  private long frontier;
  private long movedStates;
  private long movedBytes;
  private Coverage coverage;
  private Coverage coverageInLevel;

  /** Starts from a checkpoint's counts, which {@link #restored} then divides among the workers. */
  public SearchCounts(int workers, CheckpointCounts start) {
    samples = new SimulationCounts(start.sample());
    levels.addAll(start.levels());
    for (long level : levels) {
      distinct += level;
    }
    generated = start.generated();
    generatedInLevel = start.generatedInLevel();
    frontier = start.remaining();
    coverage = start.coverage();
    coverageInLevel = start.coverageInLevel();
    shares = new long[workers];
    generatedBy = new long[workers];
    sent = new long[workers];
    remaining = new long[workers];
    usage = new Usage[workers];
    Arrays.fill(usage, Usage.NONE);
  }

  /** Takes every worker's report, and says whether together they hold all that was saved. */
  public boolean restored(List<Report.Restored> reports, CheckpointCounts saved) {
    for (int worker = 0; worker < sent.length; worker++) {
      shares[worker] = reports.get(worker).distinct();
      remaining[worker] = reports.get(worker).remaining();
      sent[worker] = reports.get(worker).received();
      movedStates += shares[worker] - reports.get(worker).keptStates();
      movedBytes += reports.get(worker).readBytes();
    }
    long retained = reports.stream().mapToLong(Report.Restored::retained).sum();
    return (retained == 0 || retained == candidates())
        && Arrays.stream(shares).sum() == distinct
        && Arrays.stream(remaining).sum() == saved.remaining()
        && candidates() == saved.candidates();
  }

  /** What the workers have read of the checkpoint that they have just restored. */
  public Recovery.Moved moved(Checkpoint restored) {
    return new Recovery.Moved(movedStates, distinct, movedBytes, restored.sections().bytes());
  }

  /**
   * What a checkpoint keeps. A level that is only checked, at the job's greatest depth, is kept
   * whole, so that a deeper run can expand it.
   */
  public CheckpointCounts forCheckpoint(int maxDepth) {
    boolean isLast = depth() == maxDepth;
    return new CheckpointCounts(
        levels(),
        generated,
        generatedInLevel,
        isLast ? levels.get(depth() - 1) : frontier,
        candidates(),
        coverage,
        isLast ? Coverage.NONE : coverageInLevel,
        depth() == 0 ? samples.completed() : null);
  }

  public void used(int worker, Usage latest) {
    usage[worker] = latest;
  }

  public void expanded(int worker, Report.Expanded report) {
    generatedInLevel += report.generated();
    coverageInLevel = coverageInLevel.plus(report.coverage());
    generatedBy[worker] += report.generated();
    frontier += report.remaining() - remaining[worker];
    remaining[worker] = report.remaining();
    sent(report.sent());
  }

  /** Takes how many more candidates were sent to each worker. */
  public void sent(long[] candidates) {
    for (int owner = 0; owner < sent.length; owner++) {
      sent[owner] += candidates[owner];
    }
  }

  public void generatedBy(int worker, long states) {
    generatedBy[worker] += states;
  }

  /** Takes the counts of a serial search, which the first worker holds all of. */
  public void replace(SerialSearch.Progress progress) {
    levels.clear();
    levels.addAll(progress.levels());
    distinct = levels.stream().mapToLong(Long::longValue).sum();
    generated = progress.generated();
    frontier = progress.queued();
    coverage = progress.coverage();
    shares[0] = distinct;
    generatedBy[0] = generated;
  }

  /** Leaves out a level that was halted, since how far it got depends on scheduling. */
  public void forgetHaltedLevel() {
    generatedInLevel = 0;
    // The profile may be that of many narrow levels before it.
    coverageInLevel = Coverage.NONE.with(coverageInLevel.profile());
  }

  public void received(int worker, long count) {
    if (count != sent[worker]) {
      throw new IllegalStateException(
          "worker " + (worker + 1) + " was sent " + sent[worker] + " states but received " + count);
    }
  }

  /** Takes the levels that a worker has gone through by itself. */
  public void passed(int worker, Report.PassedLevels passed) {
    for (long states : passed.states()) {
      levels.add(states);
      distinct += states;
      shares[worker] += states;
    }
    generatedInLevel += passed.generated();
    generatedBy[worker] += passed.generated();
    coverageInLevel = coverageInLevel.plus(passed.coverage());
    sent[worker] = passed.candidates();
  }

  /** Takes the reports of the workers that were asked. An empty level is not recorded. */
  public void deduplicated(List<Round.Ask> asks, List<Report.Deduplicated> reports) {
    frontier = 0;
    for (int i = 0; i < asks.size(); i++) {
      int worker = asks.get(i).worker();
      Report.Deduplicated report = reports.get(i);
      received(worker, report.received());
      sent[worker] = 0;
      shares[worker] += report.fresh();
      remaining[worker] = report.fresh();
      frontier += report.fresh();
    }
    generated += generatedInLevel;
    generatedInLevel = 0;
    coverage = coverage();
    coverageInLevel = Coverage.NONE;
    distinct += frontier;
    if (frontier > 0) {
      levels.add(frontier);
    }
  }

  /**
   * Takes the size of a worker's frontier, after a level whose candidates were retained by their
   * senders.
   */
  public void promoted(int worker, long expected, long states) {
    if (states != expected) {
      throw new IllegalStateException(
          "worker " + (worker + 1) + " kept " + expected + " new states but has " + states);
    }
    remaining[worker] = states;
  }

  public void transferred(int sender, int receiver, long states) {
    remaining[sender] -= states;
    remaining[receiver] += states;
  }

  /** How many states each worker has left of the deepest level. */
  public long[] remaining() {
    return remaining.clone();
  }

  /** How many candidates were sent since the last level was deduplicated. */
  public long candidates() {
    return Arrays.stream(sent).sum();
  }

  /** How many candidates were sent to a worker since the last level was deduplicated. */
  public long sentTo(int worker) {
    return sent[worker];
  }

  /** How many states of the deepest level have not been taken. */
  public long frontier() {
    return frontier;
  }

  /** How many states the level has that lies so many above the deepest; 0 if there is none. */
  public long level(int above) {
    return above < levels.size() ? levels.get(levels.size() - 1 - above) : 0;
  }

  public int depth() {
    return levels.size();
  }

  public long distinct() {
    return distinct;
  }

  public long generated() {
    return generated + generatedInLevel + samples.all().generated();
  }

  public Coverage coverage() {
    return coverage.plus(coverageInLevel).plus(samples.all().coverage());
  }

  public List<Long> levels() {
    return List.copyOf(levels);
  }

  public Progress progress(long elapsedNanos) {
    int deepest = Math.max(depth(), samples.all().depth());
    return new Progress(deepest, distinct, generated(), frontier, elapsedNanos);
  }

  public List<Result.Share> shares() {
    List<Result.Share> all = new ArrayList<>();
    for (int worker = 0; worker < shares.length; worker++) {
      all.add(new Result.Share(shares[worker], generatedBy[worker], usage[worker]));
    }
    return all;
  }
}
