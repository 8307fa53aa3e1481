package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static fathom.coordinator.recovery.journal.JournalFiles.RECEIPTS;

import fathom.model.Problem;
import fathom.protocol.checkpoint.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** The job cannot go on from this store, and trying again would not help. Nothing was changed. */
public final class ResumeRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;
  private final boolean isDamage;

  public ResumeRefusedException(String message) {
    this(message, List.of());
  }

  public ResumeRefusedException(String message, List<String> details) {
    this(message, details, false);
  }

  ResumeRefusedException(String message, List<String> details, boolean isDamage) {
    super(message);
    problem = new Problem(message, null, details);
    this.isDamage = isDamage;
  }

  /**
   * The refusal of a store with a bad file, which lists the choices that are left to the user.
   *
   * @param entry the entry that is bad, or that names the bad file
   * @param checkpoints those of the log, by entry
   */
  static ResumeRefusedException ofDamage(
      String message, String location, long entry, NavigableMap<Long, Checkpoint> checkpoints) {
    List<String> choices = new ArrayList<>();
    choices.add("Nothing has been deleted. Put a good copy of the file back, and resume.");
    Map.Entry<Long, Checkpoint> earlier = checkpoints.lowerEntry(entry);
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

  /** Whether a file is missing or damaged, so that the job can go on once that file is back. */
  public boolean isDamage() {
    return isDamage;
  }

  public Problem problem() {
    return problem;
  }
}
