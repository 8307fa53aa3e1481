package fathom.tla.state;

import fathom.tla.value.Entries;
import fathom.tla.value.Value;

/**
 * Entries whose keys are some of those that a flat collection has, so that each can be taken alone.
 */
public interface ScannableEntries extends Entries {
  /** Returns the query that goes through the collection's keys. */
  Query.Scan scan();

  /** Whether a key that the collection has is one of these. */
  boolean includes(Value key);
}
