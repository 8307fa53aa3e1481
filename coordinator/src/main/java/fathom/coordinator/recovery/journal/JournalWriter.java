package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static fathom.coordinator.recovery.journal.JournalFiles.RECEIPTS;
import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.storage.Store;
import fathom.storage.UnfencedStoreException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Appends one coordinator's entries to a job's log, until another coordinator writes there. */
final class JournalWriter {
  private final Store store;
  private final String writer;
  private final long lastInherited;
  private long last;

  /** The file that this writer last tried to add. */
  private byte[] written = new byte[0];

  JournalWriter(Store store, String writer, long last) {
    this.store = store;
    this.writer = writer;
    this.last = last;
    lastInherited = last;
  }

  /** Adds an entry, and says whether it did. It does not if another writer has been here. */
  boolean append(JournalEntry entry) throws IOException {
    boolean isAdded = add(entry);
    if (isAdded) {
      RECEIPTS.append(
          store, last - 1, ("format 1\n" + ENTRIES.nameOf(last) + "\n").getBytes(UTF_8));
    }
    return isAdded;
  }

  private boolean add(JournalEntry entry) throws IOException {
    if (!isOwn()) {
      return false;
    }
    long number = last + 1;
    written = EntryCodec.encode(entry);
    boolean isCreated;

    try {
      isCreated = ENTRIES.append(store, last, written);
    } catch (UnfencedStoreException e) {
      throw new ResumeRefusedException(
          "cannot use the checkpoint store " + store.location() + ": " + Store.reason(e));
    }
    // The number may have been free only because a newer writer has removed its old entries. Or it
    // may have been taken by this very write, if the store's client sent it twice.
    return endsWithOwn(isCreated) && last == number && (isCreated || add(entry));
  }

  /** Whether the log ends with this writer's entry, even if that write had seemed to fail. */
  boolean isOwn() throws IOException {
    return endsWithOwn(false) && (last == lastInherited || !isAnothers(last));
  }

  private boolean endsWithOwn(boolean hasCreatedNext) throws IOException {
    List<Long> numbers = ENTRIES.numbers(store);
    long end = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    if (end > last + 1 || (end > last && !hasCreatedNext && !hasWritten(end))) {
      return false;
    }
    if (last > 0 && !numbers.contains(last)) {
      throw new IOException(ENTRIES.nameOf(last) + " is no longer there");
    }
    last = end;
    return true;
  }

  private boolean hasWritten(long number) throws IOException {
    return writer.equals(writerOf(number));
  }

  /** A check that starts afresh removes a lone claim, and then uses its number again. */
  private boolean isAnothers(long number) throws IOException {
    String found = writerOf(number);
    return found != null && !found.equals(writer);
  }

  /** Returns null if the entry is damaged. */
  private @Nullable String writerOf(long number) throws IOException {
    byte[] file = store.read(ENTRIES.nameOf(number));
    // An entry holds the whole spec, so it is parsed only if it is not the one just written.
    if (file.length > 0 && Arrays.equals(file, written)) {
      return writer;
    }
    JournalEntry entry = EntryCodec.decode(file, ENTRIES.nameOf(number));
    return entry == null ? null : entry.writer();
  }

  long last() {
    return last;
  }

  /** Deletes the entries that this writer has added. */
  void withdraw() throws IOException {
    if (isOwn()) {
      remove(store, last, number -> number > lastInherited);
    }
  }

  /** Deletes the chosen entries up to a number. */
  static void remove(Store store, long last, LongPredicate isChosen) throws IOException {
    RECEIPTS.remove(store, last, isChosen);
    ENTRIES.remove(store, last, isChosen);
  }
}
