package fathom.coordinator.journal;

import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a job's log held when it was read. */
public final class History {
  private final NavigableMap<Long, Entry> entries = new TreeMap<>();
  private final List<String> damaged = new ArrayList<>();
  private long lastNumber;

  /** Makes the history of an empty store. */
  History() {}

  static History read(Store store) throws IOException {
    var history = new History();
    for (long number : Log.numbers(store)) {
      String name = Log.nameOf(number);
      Entry entry = Entries.decode(store.read(name), name + " in " + store.location());
      if (entry == null) {
        history.damaged.add(name);
      } else {
        history.entries.put(number, entry);
      }
      history.lastNumber = number;
    }
    return history;
  }

  /** The job that was last run, with its spec, config and seed; null if there is none. */
  public @Nullable Job job() {
    return entries.isEmpty() ? null : entries.lastEntry().getValue().job();
  }

  /** The job's final result; null unless it has one and was asked to record it. */
  public @Nullable Result result() {
    return entries.isEmpty() ? null : entries.lastEntry().getValue().result();
  }

  /** Whether starting afresh here would destroy something. */
  public boolean holdsWork() {
    return !checkpoints().isEmpty() || !damaged.isEmpty() || result() != null;
  }

  /** The checkpoints by their place in the log. */
  NavigableMap<Long, Checkpoint> checkpoints() {
    NavigableMap<Long, Checkpoint> all = new TreeMap<>();
    entries.forEach(
        (number, entry) -> {
          if (entry.checkpoint() != null) {
            all.put(number, Objects.requireNonNull(entry.checkpoint()));
          }
        });
    return all;
  }

  List<Recovery> recoveries() {
    return entries.isEmpty() ? List.of() : entries.lastEntry().getValue().recoveries();
  }

  List<String> damaged() {
    return damaged;
  }

  long lastNumber() {
    return lastNumber;
  }

  long lastEpoch() {
    return entries.values().stream().mapToLong(Entry::epoch).max().orElse(0);
  }
}
