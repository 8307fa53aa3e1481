package fathom.coordinator.recovery.journal;

import fathom.protocol.Engine;
import fathom.protocol.Recovery;
import fathom.protocol.checkpoint.Checkpoint;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The search that takes the place of another engine's checkpoint, and what the user is told of it.
 *
 * @param levels the new states at each depth, as that engine counted them
 */
record Rebuild(Engine engine, List<Long> levels) {
  static Rebuild of(Checkpoint old, Engine engine) {
    return new Rebuild(
        engine, old.declared() == null ? old.counts().levels() : old.declared().result().levels());
  }

  String announcement() {
    return ("%s, which may have read the spec differently or given its states other fingerprints,"
            + " so they are found again; it is kept until this run gets further")
        .formatted(subject());
  }

  /** Puts the outcome in place of the announcement, once the search is as deep as the old one. */
  Recovery conclude(Recovery recovery, List<Long> found) {
    if (found.size() < levels.size() || !recovery.cause().equals(announcement())) {
      return recovery;
    }
    String outcome =
        IntStream.range(0, levels.size())
            .filter(level -> !found.get(level).equals(levels.get(level)))
            .mapToObj(
                level ->
                    "depth %d has %d where it had %d"
                        .formatted(level + 1, found.get(level), levels.get(level)))
            .findFirst()
            .orElse("each level has as many as it had");
    return new Recovery(
        recovery.depth(), "%s, so its states were found again: %s".formatted(subject(), outcome));
  }

  private String subject() {
    return "the checkpoint at depth %d is from %s".formatted(levels.size(), engine);
  }
}
