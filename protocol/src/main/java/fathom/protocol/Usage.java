package fathom.protocol;

/**
 * What a worker has used since the job was loaded. A figure that takes a system call to measure may
 * be a second old, so that a tiny level stays cheap, except in the answer to {@code
 * Command.Finish}.
 *
 * @param wireBytes the bytes of states that it has sent to other workers
 * @param diskBytes the size of its files now
 * @param peakDiskBytes the most that its files have held
 * @param maxDiskBytes the most that they may hold; 0 if only the disk limits them
 * @param peakResidentBytes the most memory that its process has held; 0 if the system does not say
 */
public record Usage(
    long wireBytes, long diskBytes, long peakDiskBytes, long maxDiskBytes, long peakResidentBytes) {
  /** Nothing used. */
  public static final Usage NONE = new Usage(0, 0, 0, 0, 0);
}
