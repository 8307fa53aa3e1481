package fathom.coordinator.progress;

import static java.util.Objects.requireNonNull;

import fathom.coordinator.RunStatus;
import fathom.protocol.Progress;
import fathom.protocol.Result;
import fathom.protocol.api.ProgressSnapshot;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Samples a job about once a second, and works its rates out. Any thread may use it. */
public final class ProgressMeter {
  private static final long SAMPLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RATE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A job that has passed no barrier for so long has no rate. */
  private static final long STILL_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final int MAX_SAMPLES = 120;
  private static final int MAX_CHART_BARS = 512;

  private final Supplier<RunStatus> source;
  private final int maxDepth;
  private final LongSupplier clockNanos;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final RecentCheckpoints checkpoints = new RecentCheckpoints();

  /** The first sample since the workers last changed. */
  private @Nullable Sample first;

  private @Nullable Long startNanos;
  private volatile long sampledNanos;

  // The job's own time at its latest barrier, and when that was first seen here.
  private long barrierNanos = -1;
  private long barrierSeenNanos;

  /** A job at one barrier. */
  private record Sample(
      Progress progress, List<Result.Share> shares, List<String> workers, long steps) {
    long expanded() {
      return progress.distinct() - progress.frontier();
    }

    long nanos() {
      return progress.elapsedNanos();
    }

    double perSecondSince(Sample earlier, ToLongFunction<Sample> count) {
      double seconds = (double) (nanos() - earlier.nanos()) / 1e9;
      long added = count.applyAsLong(this) - count.applyAsLong(earlier);
      return seconds > 0 && added > 0 ? (double) added / seconds : 0;
    }
  }

  public ProgressMeter(Supplier<RunStatus> source, int maxDepth, LongSupplier clockNanos) {
    this.source = source;
    this.maxDepth = maxDepth;
    this.clockNanos = clockNanos;
    sampledNanos = clockNanos.getAsLong() - SAMPLE_NANOS;
  }

  /** What delays a job, for the user; null if nothing does. */
  public static @Nullable String noteOn(RunStatus status) {
    if (status.note().isEmpty()) {
      return status.phase() == RunStatus.Phase.LOADING ? "loading the spec" : null;
    }
    return switch (status.phase()) {
      case WAITING -> "waiting for workers: " + status.note();
      case HELD -> "held: " + status.note();
      case SEARCHING -> status.note();
      default -> "recovering: " + status.note();
    };
  }

  /** Takes a sample if one is due, so that there are rates when somebody asks. It is cheap. */
  public void tick() {
    if (clockNanos.getAsLong() - sampledNanos >= SAMPLE_NANOS) {
      sample(source.get());
    }
  }

  public synchronized ProgressSnapshot read() {
    RunStatus status = source.get();
    Sample now = sample(status);
    // Samples are timed by barriers, so a job that passes none would keep its last rate.
    boolean isStill =
        status.phase() == RunStatus.Phase.WAITING
            || status.phase() == RunStatus.Phase.HELD
            || sampledNanos - barrierSeenNanos >= STILL_NANOS;
    Sample recent = isStill ? now : startOfRate(now);
    List<Long> levels = status.soFar().levels();
    int levelsPerBar = Math.max(1, (levels.size() + MAX_CHART_BARS - 1) / MAX_CHART_BARS);
    Progress progress = now.progress();
    var sampled = status.soFar().sample();
    return new ProgressSnapshot(
        progress.depth(),
        progress.distinct(),
        progress.generated(),
        progress.frontier(),
        startNanos == null ? 0 : Duration.ofNanos(sampledNanos - startNanos).toMillis() / 1000.0,
        (long) now.perSecondSince(recent, sample -> sample.progress().generated()),
        ProgressSnapshot.condense(levels, levelsPerBar),
        levelsPerBar,
        SizeEstimate.of(levels, maxDepth).map(total -> estimate(total, now)).orElse(null),
        status.cycles(),
        workers(now, recent),
        checkpoints.asOf(sampledNanos),
        status.soFar().recoveries(),
        sampled == null
            ? null
            : new ProgressSnapshot.Sampled(
                sampled.behaviours(),
                sampled.steps(),
                (long) now.perSecondSince(recent, Sample::steps)));
  }

  /** The latest sample that is old enough to give a steady rate, or else the oldest. */
  private Sample startOfRate(Sample now) {
    Sample start = samples.getFirst();
    for (Sample sample : samples) {
      start = now.nanos() - sample.nanos() >= RATE_NANOS ? sample : start;
    }
    return start;
  }

  private synchronized Sample sample(RunStatus status) {
    sampledNanos = clockNanos.getAsLong();
    checkpoints.observe(status.commits(), status.checkpointDepth(), sampledNanos);
    var sampled = status.soFar().sample();
    long steps = sampled == null ? 0 : sampled.steps();
    var now = new Sample(status.progress(), status.soFar().workers(), status.workers(), steps);
    if (now.nanos() != barrierNanos) {
      barrierNanos = now.nanos();
      barrierSeenNanos = sampledNanos;
    }
    if (startNanos == null && !now.workers().isEmpty()) {
      startNanos = sampledNanos - now.nanos();
    }
    Sample last = samples.peekLast();
    if (last == null
        || status.phase() == RunStatus.Phase.LOADING
        || !last.workers().equals(now.workers())
        || last.progress().generated() > now.progress().generated()) {
      samples.clear();
      samples.add(now);
      first = now;
    } else if (now.nanos() - last.nanos() >= SAMPLE_NANOS) {
      samples.add(now);
    }
    if (samples.size() > MAX_SAMPLES) {
      samples.removeFirst();
    }
    return now;
  }

  /**
   * The rate swings within a level and drifts over a run, so the time left takes the faster of the
   * recent and the overall rate for its low end, and the slower for its high end.
   */
  private ProgressSnapshot.Estimate estimate(ProgressSnapshot.Range total, Sample now) {
    double recent = now.perSecondSince(samples.getFirst(), Sample::expanded);
    double overall = now.perSecondSince(requireNonNull(first), Sample::expanded);
    if (recent == 0 || overall == 0) {
      return new ProgressSnapshot.Estimate(total, null);
    }
    double low = (double) (total.low() - now.expanded()) / Math.max(recent, overall);
    double high = (double) (total.high() - now.expanded()) / Math.min(recent, overall);
    return new ProgressSnapshot.Estimate(
        total, new ProgressSnapshot.Range((long) low, (long) Math.ceil(high)));
  }

  private static List<ProgressSnapshot.Worker> workers(Sample now, Sample recent) {
    List<ProgressSnapshot.Worker> workers = new ArrayList<>();
    for (int i = 0; i < now.workers().size(); i++) {
      int worker = i;
      Result.Share share = now.shares().get(worker);
      workers.add(
          new ProgressSnapshot.Worker(
              now.workers().get(worker),
              share.distinct(),
              (long) now.perSecondSince(recent, sample -> sample.shares().get(worker).generated()),
              share.usage().peakResidentBytes(),
              share.usage().diskBytes()));
    }
    return workers;
  }
}
