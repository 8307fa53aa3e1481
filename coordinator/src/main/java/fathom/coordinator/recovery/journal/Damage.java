package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static fathom.coordinator.recovery.journal.JournalFiles.RECEIPTS;

import fathom.protocol.checkpoint.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Words the refusal of a store with a bad file, and the choices that are left to the user. */
final class Damage {
  private Damage() {}

  /** The refusal of the last of these checkpoints. */
  static ResumeRefusedException ofCheckpoint(
      String message, String location, NavigableMap<Long, Checkpoint> all) {
    long latest = all.lastKey();
    return of(message, location, latest, all.lowerEntry(latest));
  }

  /**
   * The refusal of an entry of the log.
   *
   * @param earlier the checkpoint that would be used without that entry; null if there is none
   */
  static ResumeRefusedException of(
      String message, String location, long entry, Map.@Nullable Entry<Long, Checkpoint> earlier) {
    List<String> choices = new ArrayList<>();
    choices.add("Nothing has been deleted. Put a good copy of the file back, and resume.");
    if (earlier != null) {
      choices.add(
          "Or, to resume from an earlier checkpoint at depth %d, first delete %s and %s."
              .formatted(
                  earlier.getValue().counts().depth(),
                  ENTRIES.nameOf(entry),
                  RECEIPTS.nameOf(entry)));
    }
    choices.add("Or delete " + location + ", and start the check afresh.");
    return new ResumeRefusedException(message, choices, true);
  }
}
