package fathom.coordinator;

/**
 * The workers that one job can use, as the coordinator reaches them. They come and go: the first
 * events are a {@link JobEvent.Joined} for each that is there already.
 */
public interface WorkerTransport {
  /**
   * Sends a command, which the worker carries out at most once. It ignores a worker that is gone.
   *
   * <p>A worker has one command of an epoch at a time. One of a higher epoch may follow an
   * unanswered one and takes its place: the older need not be carried out or answered, and its
   * arrival must interrupt it.
   */
  void send(AddressedCommand addressed);

  /** Returns the next event, or a {@link JobEvent.Tick} if there is none in the given time. */
  JobEvent next(long timeoutMillis) throws InterruptedException;

  /** Adds an event, from any thread. */
  void post(JobEvent event);
}
