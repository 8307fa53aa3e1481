package fathom.coordinator.recovery.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.storage.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbered entries, each written by create-if-absent. A writer only ever tries the number after the
 * last that it knows, so once another has written there, it can write no more.
 *
 * <p>Each entry has a receipt, which is written after it and deleted before it. Without that, a log
 * that has lost its last entry would look like one whose writer died before adding it.
 */
final class AppendOnlyLog {
  private static final String FOLDER = "log";
  private static final Pattern NAME = Pattern.compile("log/(\\d{12})\\.json\\.gz(.+\\.draft)?");

  private static final String RECEIPTS = "receipts";
  private static final Pattern RECEIPT = Pattern.compile("receipts/(\\d{12})(\\..+\\.draft)?");

  private final Store store;
  private final String writer;
  private final long lastInherited;
  private long last;

  AppendOnlyLog(Store store, String writer, long last) {
    this.store = store;
    this.writer = writer;
    this.last = last;
    lastInherited = last;
  }

  static String nameOf(long number) {
    return String.format(Locale.ROOT, "%s/%012d.json.gz", FOLDER, number);
  }

  static String receiptOf(long number) {
    return String.format(Locale.ROOT, "%s/%012d", RECEIPTS, number);
  }

  /** The numbers of the entries, in order. */
  static List<Long> numbers(Store store) throws IOException {
    return numbersIn(store, FOLDER, NAME);
  }

  /** The numbers of the entries that have a receipt, in order. The first release wrote none. */
  static List<Long> receipts(Store store) throws IOException {
    return numbersIn(store, RECEIPTS, RECEIPT);
  }

  private static List<Long> numbersIn(Store store, String folder, Pattern names)
      throws IOException {
    List<Long> numbers = new ArrayList<>();
    for (String name : store.list(folder)) {
      Matcher parts = names.matcher(name);
      if (parts.matches() && parts.group(2) == null) {
        numbers.add(Long.parseLong(parts.group(1)));
      }
    }
    return numbers;
  }

  /** Adds an entry, and says whether it did. It does not if another writer has been here. */
  boolean append(JournalEntry entry) throws IOException {
    boolean isAdded = add(entry);
    if (isAdded) {
      store.create(receiptOf(last), ("format 1\n" + nameOf(last) + "\n").getBytes(UTF_8));
    }
    return isAdded;
  }

  private boolean add(JournalEntry entry) throws IOException {
    if (!isOwn()) {
      return false;
    }
    long number = last + 1;
    boolean isCreated = store.create(nameOf(number), EntryCodec.encode(entry));
    // The number may have been free only because a newer writer has removed its old entries. Or it
    // may have been taken by this very write, if the store's client sent it twice.
    return endsWithOwn(isCreated) && last == number && (isCreated || add(entry));
  }

  /** Whether the log ends with this writer's entry, even if that write had seemed to fail. */
  boolean isOwn() throws IOException {
    return endsWithOwn(false) && (last == lastInherited || !isAnothers(last));
  }

  private boolean endsWithOwn(boolean hasCreatedNext) throws IOException {
    List<Long> numbers = numbers(store);
    long end = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    if (end > last + 1 || (end > last && !hasCreatedNext && !hasWritten(end))) {
      return false;
    }
    if (last > 0 && !numbers.contains(last)) {
      throw new IOException(nameOf(last) + " is no longer there");
    }
    last = end;
    return true;
  }

  private boolean hasWritten(long number) throws IOException {
    JournalEntry entry = read(number);
    return entry != null && entry.writer().equals(writer);
  }

  /** A check that starts afresh removes a lone claim, and then uses its number again. */
  private boolean isAnothers(long number) throws IOException {
    JournalEntry entry = read(number);
    return entry != null && !entry.writer().equals(writer);
  }

  private @Nullable JournalEntry read(long number) throws IOException {
    return EntryCodec.decode(store.read(nameOf(number)), nameOf(number));
  }

  long last() {
    return last;
  }

  /** Deletes the entries up to this writer's last, but for the given ones. */
  void keepOnly(Set<Long> kept) throws IOException {
    remove(number -> !kept.contains(number));
  }

  /** Deletes the entries that this writer has added. */
  void withdraw() throws IOException {
    if (isOwn()) {
      remove(number -> number > lastInherited);
    }
  }

  private void remove(LongPredicate goes) throws IOException {
    removeFrom(RECEIPTS, RECEIPT, goes);
    removeFrom(FOLDER, NAME, goes);
  }

  private void removeFrom(String folder, Pattern names, LongPredicate goes) throws IOException {
    List<String> old = new ArrayList<>();
    for (String name : store.list(folder)) {
      Matcher parts = names.matcher(name);
      if (parts.matches()) {
        long number = Long.parseLong(parts.group(1));
        if (number <= last && (parts.group(2) != null || goes.test(number))) {
          old.add(name);
        }
      }
    }
    store.delete(old);
  }
}
