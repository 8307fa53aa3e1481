package fathom.coordinator.recovery.journal;

import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.checkpoint.Checkpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file of the log. It commits a checkpoint, records the result, or else claims its epoch. Each
 * holds the job, so that no other entry is needed to go on from it.
 *
 * @param writer tells one coordinator's entries from another's
 * @param model the digest of the compiled model; null if no worker had loaded it
 */
record JournalEntry(
    int format,
    String writer,
    long epoch,
    Job job,
    @Nullable String model,
    List<Recovery> recoveries,
    @Nullable Checkpoint checkpoint,
    @Nullable Result result) {
  /**
   * Raised when an older version would misread an entry or a file that it names. That includes any
   * change in how a model numbers its temporal atoms, patterns, pairs or automaton states.
   */
  static final int FORMAT = 1;
}
