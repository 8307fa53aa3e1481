package fathom.coordinator.sharing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The order in which jobs are served. Within a priority, owners take turns, so one owner's hundred
 * jobs delay another's first by one job at most.
 */
final class QueueOrder {
  /** When each owner that has a job last had one started, by a count of starts. */
  private final Map<String, Long> servedAt = new HashMap<>();

  private long starts;

  /** The jobs of one owner that compete with each other for turns. */
  private record Line(String owner, int priority, boolean isLarge) {}

  private record Entry(ScheduledJob job, int turn) {}

  void served(ScheduledJob job) {
    servedAt.put(job.owner(), ++starts);
  }

  /**
   * Sorts the jobs. Small ones come before large ones, since they soon give their workers back, and
   * those that run come before those that wait.
   */
  List<ScheduledJob> sort(Collection<ScheduledJob> jobs) {
    Set<String> owners = jobs.stream().map(ScheduledJob::owner).collect(Collectors.toSet());
    servedAt.keySet().retainAll(owners);
    List<ScheduledJob> oldestFirst = new ArrayList<>(jobs);
    oldestFirst.sort(
        Comparator.comparing(QueueOrder::isWaiting).thenComparingLong(it -> it.demand.sequence()));
    Map<Line, Integer> turns = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (ScheduledJob job : oldestFirst) {
      var line = new Line(job.owner(), job.demand.priority(), job.isLarge);
      entries.add(new Entry(job, turns.merge(line, 1, Integer::sum)));
    }
    entries.sort(
        Comparator.<Entry>comparingInt(it -> -it.job().demand.priority())
            .thenComparing(it -> it.job().isLarge || it.job().isHung())
            .thenComparing(it -> isWaiting(it.job()))
            .thenComparingInt(Entry::turn)
            .thenComparingLong(it -> servedAt.getOrDefault(it.job().owner(), 0L)));
    return entries.stream().map(Entry::job).toList();
  }

  /** A job that holds workers while more have to join has not left the queue. */
  private static boolean isWaiting(ScheduledJob job) {
    return job.workers.isEmpty() || (!job.hasBegun && job.workers.size() < job.allotted);
  }
}
