package fathom.coordinator.progress;

import fathom.protocol.api.ProgressSnapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The latest checkpoints of a job, each with the time at which it was first seen. */
final class RecentCheckpoints {
  static final int MAX_KEPT = 16;

  private record Seen(int depth, @Nullable Long nanos) {
    ProgressSnapshot.Commit asOf(long nowNanos) {
      return new ProgressSnapshot.Commit(
          depth, nanos == null ? null : TimeUnit.NANOSECONDS.toSeconds(nowNanos - nanos));
    }
  }

  private final Deque<Seen> seen = new ArrayDeque<>();
  private long seenCommits;

  /**
   * Takes note of a job's status.
   *
   * @param commits how many checkpoints this run has committed
   * @param depth that of the checkpoint to go back to; 0 if there is none
   */
  void observe(long commits, int depth, long nowNanos) {
    if (depth == 0) {
      seen.clear();
    } else if (commits > seenCommits) {
      seen.add(new Seen(depth, nowNanos));
    } else if (seen.isEmpty() || seen.getLast().depth() != depth) {
      // The job has found it in the store, so its age is not known.
      seen.add(new Seen(depth, null));
    }
    seenCommits = Math.max(seenCommits, commits);
    if (seen.size() > MAX_KEPT) {
      seen.removeFirst();
    }
  }

  List<ProgressSnapshot.Commit> asOf(long nowNanos) {
    return seen.stream().map(checkpoint -> checkpoint.asOf(nowNanos)).toList();
  }
}
