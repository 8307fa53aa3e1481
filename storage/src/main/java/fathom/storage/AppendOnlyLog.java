package fathom.storage;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log of numbered files in a {@link Store}, each written by create-if-absent. A writer only ever
 * tries the number after the last that it knows. So once another writer has taken that number, the
 * first is fenced off and can add no more.
 *
 * @param digits how wide a number is in a file's name, which makes names sort as numbers do
 * @param suffix what follows the number
 */
public record AppendOnlyLog(String directory, int digits, String suffix) {
  /** The name of an entry's file. Numbers start at 1. */
  public String nameOf(long number) {
    return String.format(Locale.ROOT, "%s/%0" + digits + "d%s", directory, number, suffix);
  }

  /** The numbers of the entries, in order. */
  public List<Long> numbers(Store store) throws IOException {
    return files(store).stream().filter(file -> !file.isDraft()).map(LogFile::number).toList();
  }

  /** Adds the entry that follows {@code last}, unless it exists. Says whether it did. */
  public boolean append(Store store, long last, byte[] entry) throws IOException {
    return store.create(nameOf(last + 1), entry);
  }

  /** Deletes the chosen entries up to {@code last}, and the drafts that crashes left among them. */
  public void remove(Store store, long last, LongPredicate isChosen) throws IOException {
    store.delete(
        files(store).stream()
            .filter(
                file -> file.number() <= last && (file.isDraft() || isChosen.test(file.number())))
            .map(LogFile::name)
            .toList());
  }

  private record LogFile(String name, long number, boolean isDraft) {}

  private List<LogFile> files(Store store) throws IOException {
    Pattern names =
        Pattern.compile(
            directory + "/(\\d{" + digits + "})" + Pattern.quote(suffix) + "(.+\\.draft)?");
    return store.list(directory).stream()
        .map(names::matcher)
        .filter(Matcher::matches)
        .map(
            name -> new LogFile(name.group(), Long.parseLong(name.group(1)), name.group(2) != null))
        .toList();
  }
}
