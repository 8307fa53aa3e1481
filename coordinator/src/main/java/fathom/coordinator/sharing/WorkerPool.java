package fathom.coordinator.sharing;

import fathom.coordinator.sharing.PooledWorker.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The workers and side processes of a cluster, and those that are expected soon. */
final class WorkerPool {
  /** How long a lost worker's replacement is expected. */
  private static final long REPLACEMENT_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** How long a side process is expected. One whose port is closed by a firewall never comes. */
  private static final long SIDE_START_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** If so many have not come, and none has, the rest would not either. */
  private static final int MOST_FAILED_SIDES = 3;

  private final LongSupplier clockNanos;
  private final Map<String, PooledWorker> members = new LinkedHashMap<>();

  /** Since when each side process that has not joined is expected, by its worker's name. */
  private final Map<String, Long> askedNanos = new HashMap<>();

  private int missing;
  private long lostNanos;

  WorkerPool(LongSupplier clockNanos) {
    this.clockNanos = clockNanos;
  }

  void add(PooledWorker worker) {
    members.put(worker.name(), worker);
    if (worker.isSide) {
      where(it -> worker.sideKey != null && worker.sideKey.equals(it.sideKey))
          .forEach(it -> askedNanos.remove(it.name()));
    } else {
      missing = Math.max(0, missing - 1);
    }
  }

  void remove(PooledWorker worker) {
    members.remove(worker.name());
    askedNanos.remove(worker.name());
    if (!worker.isSide && !worker.isRetiring) {
      missing = expectsReplacements() ? missing + 1 : 1;
      lostNanos = clockNanos.getAsLong();
    }
  }

  @Nullable PooledWorker get(String name) {
    return members.get(name);
  }

  List<PooledWorker> where(Predicate<PooledWorker> test) {
    return members.values().stream().filter(test).toList();
  }

  /** How many whole workers there are to divide. */
  int size() {
    return where(it -> !it.isSide && !it.isRetiring).size();
  }

  List<PooledWorker> free(boolean areSides) {
    return where(it -> it.isSide == areSides && it.stage() == Stage.FREE);
  }

  List<PooledWorker> sides() {
    return where(it -> it.isSide && !it.isRetiring);
  }

  /** Whether a whole worker is about to be free. */
  boolean isReleasing() {
    return !where(it -> !it.isSide && it.stage() == Stage.RELEASED).isEmpty();
  }

  /** Whether a worker has just been lost, and may be starting again. */
  boolean expectsReplacements() {
    return missing > 0 && clockNanos.getAsLong() - lostNanos < REPLACEMENT_NANOS;
  }

  /** How many side processes are starting. */
  int expectedSides() {
    long nowNanos = clockNanos.getAsLong();
    return (int)
        askedNanos.values().stream().filter(asked -> nowNanos - asked < SIDE_START_NANOS).count();
  }

  /** Whether there is a side process, or soon will be. */
  boolean hasSides() {
    return !sides().isEmpty() || (expectedSides() > 0 && failedSides() == 0);
  }

  private int failedSides() {
    return askedNanos.size() - expectedSides();
  }

  /** Picks the workers that are to start their side processes, so that there are so many. */
  List<String> askForSides(int wanted) {
    if (sides().isEmpty() && failedSides() >= MOST_FAILED_SIDES) {
      return List.of();
    }
    Set<String> present = new HashSet<>();
    sides().forEach(side -> present.add(side.sideKey));
    int lacking = wanted - present.size() - expectedSides();
    List<String> asked = new ArrayList<>();
    for (PooledWorker worker : where(it -> !it.isSide && !it.isRetiring && it.sideKey != null)) {
      if (asked.size() < lacking
          && !present.contains(worker.sideKey)
          && askedNanos.putIfAbsent(worker.name(), clockNanos.getAsLong()) == null) {
        asked.add(worker.name());
      }
    }
    return asked;
  }
}
