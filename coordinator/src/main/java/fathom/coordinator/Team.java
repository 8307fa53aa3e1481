package fathom.coordinator;

import java.util.List;

/** The workers of one search, as the coordinator reaches them. */
public interface Team {
  /** Each worker's state exchange, by index. */
  List<String> addresses();

  /** Sends a command to a worker that has answered the one before it. */
  void send(Order order);

  /** Waits for the next event. */
  Event next() throws InterruptedException;
}
