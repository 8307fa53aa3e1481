package fathom.protocol.api;

import org.jspecify.annotations.Nullable;

/**
 * A line of the stream that a worker holds open for as long as it is a member. The first says how
 * to join. A later one says why it is turned away.
 *
 * @param contact the coordinator's actor
 * @param patienceMillis how long a node may be silent before it is suspected
 */
public record Admission(@Nullable String contact, long patienceMillis, @Nullable String error) {}
