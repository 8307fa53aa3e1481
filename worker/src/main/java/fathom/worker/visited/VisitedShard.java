package fathom.worker.visited;

import fathom.worker.records.FingerprintRecords;
import fathom.worker.visited.run.BloomFilter;
import fathom.worker.visited.run.MemoryRun;
import fathom.worker.visited.run.MergeSource;
import fathom.worker.visited.run.SortedRun;
import fathom.worker.visited.stored.StoredRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The runs of one shard, oldest first, with the policy for merging and spilling them. */
final class VisitedShard {
  // A run is merged once the newer ones together are this many times as large. The ratio is higher
  // on disk, where a merge costs more.
  private static final int MEMORY_TIER = 5;
  private static final int STORED_TIER = 6;

  private final int number;
  private final List<StoredRun> stored = new ArrayList<>();
  private final List<MemoryRun> recent = new ArrayList<>();
  private long memoryBytes;

  /**
   * How many of the oldest states a checkpoint holds. Their runs are never merged with newer ones,
   * or the next checkpoint would have to write them again.
   */
  private long savedStates;

  VisitedShard(int number) {
    this.number = number;
  }

  /** Removes the visited states from sorted candidates. Most duplicates are recent. */
  void subtractFrom(FingerprintRecords candidates, MergeBuffers buffers) {
    for (int i = recent.size() - 1; i >= 0 && candidates.size() > 0; i--) {
      buffers.subtract(recent.get(i), candidates);
    }
    for (int i = stored.size() - 1; i >= 0 && candidates.size() > 0; i--) {
      buffers.subtract(stored.get(i), candidates);
    }
  }

  OptionalLong parentOf(long high) {
    List<SortedRun> runs = runs();
    for (int i = runs.size() - 1; i >= 0; i--) {
      OptionalLong parent = runs.get(i).parentOf(high);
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
  void add(MemoryRun run, long memoryLimitBytes, long filterLimitBytes, MergeBuffers buffers) {
    append(run);
    if (memoryBytes > memoryLimitBytes) {
      spill(memoryLimitBytes / 2, filterLimitBytes, buffers);
    }
    int savedCount = savedStates == 0 ? 0 : savedRuns(recent, MergeSource.spanOf(stored).states());
    mergeTier(recent.subList(savedCount, recent.size()), buffers);
    mergeTier(recent.subList(0, savedCount), buffers);
  }

  /** Adds a run in memory, and merges nothing. */
  void append(MemoryRun run) {
    recent.add(run);
    memoryBytes += run.bytes();
  }

  private void mergeTier(List<MemoryRun> side, MergeBuffers buffers) {
    List<MemoryRun> tier = side.subList(tierStart(side, 0, MEMORY_TIER), side.size());
    if (tier.size() > 1) {
      MemoryRun merged = buffers.mergeInMemory(tier);
      tier.forEach(input -> memoryBytes -= input.bytes());
      tier.clear();
      side.add(merged);
      memoryBytes += merged.bytes();
    }
  }

  /** Spills the oldest runs, merged with any stored runs that are much smaller than they. */
  private void spill(long keptBytes, long filterLimitBytes, MergeBuffers buffers) {
    List<SortedRun> leaving = new ArrayList<>();
    while (memoryBytes > keptBytes) {
      MemoryRun oldest = recent.remove(0);
      memoryBytes -= oldest.bytes();
      leaving.add(oldest);
    }
    long storedStates = MergeSource.spanOf(stored).states();
    double filterBytesPerState =
        filterLimitBytes / (double) (storedStates + MergeSource.spanOf(leaving).states());
    int savedCount = savedRuns(leaving, storedStates);
    int storedSavedCount = savedRuns(stored, 0);
    List<StoredRun> older = new ArrayList<>(stored.subList(0, storedSavedCount));
    List<StoredRun> newer = new ArrayList<>(stored.subList(storedSavedCount, stored.size()));
    store(leaving.subList(0, savedCount), older, filterBytesPerState, buffers);
    store(leaving.subList(savedCount, leaving.size()), newer, filterBytesPerState, buffers);
    stored.clear();
    stored.addAll(older);
    stored.addAll(newer);
    shrinkFilters(filterLimitBytes);
  }

  private void store(
      List<SortedRun> leaving,
      List<StoredRun> side,
      double filterBytesPerState,
      MergeBuffers buffers) {
    List<StoredRun> tier =
        side.subList(
            tierStart(side, MergeSource.spanOf(leaving).states(), STORED_TIER), side.size());
    List<SortedRun> inputs = new ArrayList<>(leaving);
    inputs.addAll(tier);
    if (!inputs.isEmpty()) {
      tier.clear();
      side.add(toDisk(inputs, filterBytesPerState, buffers));
    }
  }

  /** Adds states as one stored run, before any run is in memory. */
  void appendStored(
      List<? extends MergeSource> inputs, double filterBytesPerState, MergeBuffers buffers) {
    if (!recent.isEmpty()) {
      throw new IllegalStateException("a stored run would come before older ones in memory");
    }
    stored.add(toDisk(inputs, filterBytesPerState, buffers));
  }

  private StoredRun toDisk(
      List<? extends MergeSource> inputs, double filterBytesPerState, MergeBuffers buffers) {
    double states = (double) MergeSource.spanOf(inputs).states();
    return buffers.mergeToDisk(number, inputs, (long) (filterBytesPerState * states));
  }

  int number() {
    return number;
  }

  /** Every run, oldest first. */
  List<SortedRun> runs() {
    List<SortedRun> runs = new ArrayList<>(stored);
    runs.addAll(recent);
    return runs;
  }

  /** Drops all but so many of the oldest runs. */
  void truncate(int runs) {
    while (!recent.isEmpty() && stored.size() + recent.size() > runs) {
      memoryBytes -= recent.remove(recent.size() - 1).bytes();
    }
    while (stored.size() > runs) {
      stored.remove(stored.size() - 1).delete();
    }
  }

  /** Spills runs and folds filters until the shard is within these limits. */
  void shrink(long memoryLimitBytes, long filterLimitBytes, MergeBuffers buffers) {
    if (memoryBytes > memoryLimitBytes) {
      spill(memoryLimitBytes, filterLimitBytes, buffers);
    }
    shrinkFilters(filterLimitBytes);
  }

  long states() {
    return MergeSource.spanOf(runs()).states();
  }

  /** Notes that a checkpoint holds every run so far. */
  void markSaved() {
    savedStates = states();
  }

  /** How many of these runs a checkpoint holds, if so many states come before them. */
  private int savedRuns(List<? extends SortedRun> runs, long statesBefore) {
    int count = 0;
    for (long states = statesBefore; count < runs.size() && states < savedStates; count++) {
      states += runs.get(count).span().states();
    }
    return count;
  }

  /**
   * The index of the first run that the later ones, plus {@code furtherStates}, exceed by the
   * ratio; the list's size if there is none.
   */
  private static int tierStart(List<? extends SortedRun> runs, long furtherStates, int ratio) {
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
    List<BloomFilter> filters = stored.stream().map(StoredRun::filter).toList();
    while (filters.stream().mapToLong(BloomFilter::bytes).sum() > limitBytes) {
      Optional<BloomFilter> largest =
          filters.stream()
              .filter(BloomFilter::canFold)
              .max(Comparator.comparingDouble(BloomFilter::bitsPerState));
      if (largest.isEmpty()) {
        return;
      }
      largest.get().fold();
    }
  }
}
