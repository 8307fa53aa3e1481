package fathom.coordinator.recovery;

import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import java.util.function.LongSupplier;

/** What all the epochs of a job have in common. */
public record JobContext(RunPolicy policy, Journal journal, LongSupplier clockNanos) {}
