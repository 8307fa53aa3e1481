package fathom.worker.visited;

import fathom.worker.resource.Records;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The runs of one shard, oldest first, and when they merge or leave memory. */
final class Shard {
  // A run is merged once the newer ones outweigh it this many times. A merge on disk costs more.
  private static final int MEMORY_TIER = 5;
  private static final int STORED_TIER = 6;

  private final int number;
  private final List<StoredRun> stored = new ArrayList<>();
  private final List<MemoryRun> recent = new ArrayList<>();
  private long memoryBytes;

  Shard(int number) {
    this.number = number;
  }

  /** Removes the visited states from sorted candidates. Most duplicates are recent. */
  void subtractFrom(Records candidates, Workbench bench) {
    for (int i = recent.size() - 1; i >= 0 && candidates.size() > 0; i--) {
      bench.subtract(recent.get(i), candidates);
    }
    for (int i = stored.size() - 1; i >= 0 && candidates.size() > 0; i--) {
      bench.subtract(stored.get(i), candidates);
    }
  }

  OptionalLong parentOf(long high, Workbench bench) {
    List<Run> runs = new ArrayList<>(stored);
    runs.addAll(recent);
    for (int i = runs.size() - 1; i >= 0; i--) {
      OptionalLong parent = runs.get(i).parentOf(high, bench);
      if (parent.isPresent()) {
        return parent;
      }
    }
    return OptionalLong.empty();
  }

  /** The size of the runs in memory. */
  long memoryBytes() {
    return memoryBytes;
  }

  /** Adds a level's run, within limits for the runs in memory and for the filters of the rest. */
  void add(MemoryRun run, long memoryLimitBytes, long filterLimitBytes, Workbench bench) {
    recent.add(run);
    memoryBytes += run.bytes();
    if (memoryBytes > memoryLimitBytes) {
      spill(memoryLimitBytes / 2, filterLimitBytes, bench);
    }
    List<MemoryRun> tier = recent.subList(tierStart(recent, 0, MEMORY_TIER), recent.size());
    if (tier.size() > 1) {
      MemoryRun merged = bench.mergeInMemory(tier);
      tier.forEach(input -> memoryBytes -= input.bytes());
      tier.clear();
      recent.add(merged);
      memoryBytes += merged.bytes();
    }
  }

  /** Writes the oldest runs of memory as one, with the stored runs that they outweigh. */
  private void spill(long keptBytes, long filterLimitBytes, Workbench bench) {
    List<Run> inputs = new ArrayList<>();
    while (memoryBytes > keptBytes) {
      MemoryRun oldest = recent.remove(0);
      memoryBytes -= oldest.bytes();
      inputs.add(oldest);
    }
    int start = tierStart(stored, Span.of(inputs).states(), STORED_TIER);
    List<StoredRun> tier = stored.subList(start, stored.size());
    inputs.addAll(tier);
    tier.clear();
    double states = (double) Span.of(inputs).states();
    double share = states / (states + Span.of(stored).states());
    stored.add(bench.mergeToDisk(number, inputs, (long) (filterLimitBytes * share)));
    shrinkFilters(filterLimitBytes);
  }

  /** The first run that those after it, with some further states, outweigh; else the list's end. */
  private static int tierStart(List<? extends Run> runs, long furtherStates, int ratio) {
    int start = runs.size();
    long newer = furtherStates;
    for (int i = runs.size() - 1; i >= 0; i--) {
      long states = runs.get(i).span().states();
      if (newer >= states * ratio) {
        start = i;
      }
      newer += states;
    }
    return start;
  }

  private void shrinkFilters(long limitBytes) {
    List<Filter> filters = stored.stream().map(StoredRun::filter).toList();
    while (filters.stream().mapToLong(Filter::bytes).sum() > limitBytes) {
      Optional<Filter> richest =
          filters.stream()
              .filter(Filter::canFold)
              .max(Comparator.comparingDouble(Filter::bitsPerState));
      if (richest.isEmpty()) {
        return;
      }
      richest.get().fold();
    }
  }
}
