package fathom.storage;

import java.nio.file.Path;

/** Chooses the kind of {@link Store} for a location. */
public final class Stores {
  private Stores() {}

  /**
   * Makes a store for a directory or for {@code s3://BUCKET/PREFIX}, without touching it.
   *
   * @throws IllegalArgumentException if the location is neither
   */
  public static Store at(String location) {
    if (location.startsWith("s3://")) {
      return S3Store.at(location);
    }
    if (location.isEmpty() || location.contains("://")) {
      throw new IllegalArgumentException(
          "checkpoints go to a directory or to s3://BUCKET/PREFIX, not to '" + location + "'");
    }
    return new DirectoryStore(Path.of(location).toAbsolutePath());
  }
}
