package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static fathom.coordinator.recovery.journal.JournalFiles.RECEIPTS;
import static fathom.coordinator.recovery.journal.JournalFiles.epochOf;

import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.storage.Store;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a job's log held when it was read. */
public final class JournalContents {
  private final NavigableMap<Long, JournalEntry> entries = new TreeMap<>();

  /** What is wrong with each entry that should be there and cannot be used. */
  private final NavigableMap<Long, String> damaged = new TreeMap<>();

  private Set<String> dataFiles = Set.of();
  private long lastNumber;
  private @Nullable ResumeRefusedException damage;

  /** Makes the contents of an empty store. */
  JournalContents() {}

  static JournalContents read(Store store) throws IOException {
    var contents = new JournalContents();
    List<Long> receipts = RECEIPTS.numbers(store);
    List<Long> numbers = ENTRIES.numbers(store);
    for (long number : numbers) {
      contents.readEntry(store, number);
      contents.lastNumber = number;
    }
    contents.dataFiles = Set.copyOf(store.list(CheckpointLocation.DATA));
    receipts.stream()
        .filter(number -> !numbers.contains(number))
        .forEach(number -> contents.damaged.put(number, "is missing"));
    if (receipts.isEmpty() && contents.hasUnexplainedData()) {
      contents.damaged.put(contents.lastNumber + 1, "or a later entry is missing");
    }
    contents.damage = contents.findDamage(store.location());
    if (contents.damage != null
        && !(receipts.equals(RECEIPTS.numbers(store)) && numbers.equals(ENTRIES.numbers(store)))) {
      throw new IOException("another coordinator has just written to it");
    }
    return contents;
  }

  private void readEntry(Store store, long number) throws IOException {
    String name = ENTRIES.nameOf(number);
    try {
      JournalEntry entry = EntryCodec.decode(store.read(name), name + " in " + store.location());
      if (entry == null) {
        damaged.put(number, "is damaged");
      } else {
        entries.put(number, entry);
      }
    } catch (FileSystemException e) {
      damaged.put(number, "cannot be read: " + Store.reason(e));
    }
  }

  private boolean hasUnexplainedData() {
    return !holdsWork() && dataFiles.stream().anyMatch(name -> epochOf(name) > 0);
  }

  /**
   * An entry from before the last checkpoint is not needed, but a later one may be a checkpoint.
   */
  private @Nullable ResumeRefusedException findDamage(String location) {
    if (result() != null) {
      return null;
    }
    NavigableMap<Long, Checkpoint> all = checkpoints();
    Map.Entry<Long, Checkpoint> latest = all.lastEntry();
    Map.Entry<Long, String> bad = damaged.lastEntry();
    if (bad != null && (latest == null || bad.getKey() > latest.getKey())) {
      String message = ENTRIES.nameOf(bad.getKey()) + " in " + location + " " + bad.getValue();
      return ResumeRefusedException.ofDamage(message, location, bad.getKey(), all);
    }
    var missing =
        new TreeSet<>(latest == null ? Set.<String>of() : latest.getValue().sections().files());
    missing.removeAll(dataFiles);
    if (missing.isEmpty()) {
      return null;
    }
    String others = missing.size() == 1 ? "" : ", and " + (missing.size() - 1) + " more";
    return ResumeRefusedException.ofDamage(
        missing.first() + " in " + location + " is missing" + others, location, all.lastKey(), all);
  }

  /**
   * Makes sure that going on loses nothing. The content of a checkpoint's files is checked later,
   * as the workers read it.
   *
   * @throws ResumeRefusedException if the last checkpoint lacks a file, or if a later entry cannot
   *     be read
   */
  public void requireWhole() {
    if (damage != null) {
      throw damage;
    }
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

  /** The depth of the last checkpoint; 0 if there is none. */
  public int depth() {
    NavigableMap<Long, Checkpoint> all = checkpoints();
    return all.isEmpty() ? 0 : all.lastEntry().getValue().counts().depth();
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

  /** The entries that can be read, by their place in the log. */
  NavigableMap<Long, JournalEntry> entries() {
    return entries;
  }

  List<Recovery> recoveries() {
    return entries.isEmpty() ? List.of() : entries.lastEntry().getValue().recoveries();
  }

  /** How many entries should be there and cannot be used. */
  int damagedEntries() {
    return damaged.size();
  }

  Set<String> dataFiles() {
    return dataFiles;
  }

  long lastNumber() {
    return lastNumber;
  }

  long lastEpoch() {
    return entries.values().stream().mapToLong(JournalEntry::epoch).max().orElse(0);
  }
}
