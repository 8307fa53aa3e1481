package fathom.coordinator.recovery.journal;

import fathom.storage.AppendOnlyLog;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of a job's files in its store. */
final class JournalFiles {
  static final AppendOnlyLog ENTRIES = new AppendOnlyLog("log", 12, ".json.gz");

  /**
   * Each entry has a receipt, which is written after it and deleted before it. Without that, a log
   * that has lost its last entry would look like one whose writer died before adding it. The first
   * release wrote none.
   */
  static final AppendOnlyLog RECEIPTS = new AppendOnlyLog("receipts", 12, "");

  private static final Pattern DATA_FILE =
      Pattern.compile("data/(\\d{1,18})-\\d+-\\d+\\.(visited|level|edges)");

  private JournalFiles() {}

  /** The epoch that wrote a data file; 0 if the file is not one of Fathom's. */
  static long epochOf(String name) {
    Matcher parts = DATA_FILE.matcher(name);
    return parts.matches() ? Long.parseLong(parts.group(1)) : 0;
  }
}
