package fathom.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A directory that one process has to itself. The lock ends with the process, however that ends.
 */
public final class LockedDirectory implements AutoCloseable {
  private static final String LOCK = "fathom.lock";

  private final FileChannel lock;

  private LockedDirectory(FileChannel lock) {
    this.lock = lock;
  }

  /**
   * Locks a directory, which is made if need be.
   *
   * @param reason puts a fault of the file system into words for the user
   */
  public static LockedDirectory claim(Path dir, Function<IOException, String> reason)
      throws IOException {
    try {
      if (!Files.isDirectory(dir)) {
        Files.createDirectories(dir);
      }
      var lock =
          FileChannel.open(dir.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() != null) {
        return new LockedDirectory(lock);
      }
      lock.close();
    } catch (IOException e) {
      throw new IOException("cannot write in the directory " + dir + ": " + reason.apply(e), e);
    }
    throw new IOException("another process is using the directory " + dir);
  }

  /** Deletes a directory and all that it holds, if it is there. Links are not followed. */
  public static void deleteTree(Path directory) throws IOException {
    if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> tree = Files.walk(directory)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      } catch (UncheckedIOException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
