package fathom.protocol.checkpoint;

/**
 * Where a job's checkpoints are.
 *
 * @param location for {@code Stores.at}
 * @param marker a file that the coordinator wrote. A worker that cannot read it does not see the
 *     same store, so it must neither write there nor take a missing file for damage.
 */
public record CheckpointLocation(String location, String marker) {
  /** The directory of the store in which workers write. A file's name starts with its epoch. */
  public static final String DATA = "data";
}
