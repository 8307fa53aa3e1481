package fathom.coordinator;

import fathom.protocol.Report;

/** What moves a search on. */
public sealed interface Event {
  /** The worker with this index answered its command. */
  record Reported(int worker, Report report) implements Event {}

  /** A worker is gone, for the reason given. */
  record Lost(String message) implements Event {}
}
