package fathom.bench.efficiency;

import java.util.stream.LongStream;

/**
 * The times of a stretch between two barriers, or the sums over several, in nanoseconds.
 *
 * @param search the CPU time of all the workers' search threads
 * @param background that of their other threads, which receive messages and commit runs
 * @param longest that of the busiest thread of either kind, which no number of cores can beat
 * @param coordinator that of the coordinator, taken to overlap with nothing
 * @param wall the time that has passed on this machine
 */
record CpuTimes(
    long stretches, long search, long background, long longest, long coordinator, long wall) {
  static final CpuTimes NONE = new CpuTimes(0, 0, 0, 0, 0, 0);

  /** Makes one stretch, from the time of each thread. */
  static CpuTimes of(long[] search, long[] background, long coordinator, long wall) {
    long longest =
        LongStream.concat(LongStream.of(search), LongStream.of(background)).max().orElse(0);
    return new CpuTimes(
        1,
        LongStream.of(search).sum(),
        LongStream.of(background).sum(),
        longest,
        coordinator,
        wall);
  }

  CpuTimes plus(CpuTimes other) {
    return new CpuTimes(
        stretches + other.stretches,
        search + other.search,
        background + other.background,
        longest + other.longest,
        coordinator + other.coordinator,
        wall + other.wall);
  }

  /** The most of their time that so many search threads can be busy, with a core each. */
  double bound(int threads) {
    return search / ((double) threads * Math.max(1, longest));
  }

  /** The coordinator's part of the critical path. */
  double coordinatorShare() {
    return coordinator / (double) Math.max(1, longest + coordinator);
  }
}
