package fathom.coordinator;

import fathom.coordinator.journal.Journal;
import java.util.function.LongSupplier;

/** What all the epochs of a job have in common. */
record Context(Policy policy, Journal journal, LongSupplier clockNanos) {}
