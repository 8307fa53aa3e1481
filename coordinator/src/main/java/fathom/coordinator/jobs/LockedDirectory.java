package fathom.coordinator.jobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder that one process has to itself. The lock ends with the process, however that ends. */
public final class LockedDirectory implements AutoCloseable {
  private static final String LOCK = "fathom.lock";

  private final FileChannel lock;

  private LockedDirectory(FileChannel lock) {
    this.lock = lock;
  }

  /** Makes the folder if need be. Returns null if another process has it. */
  public static @Nullable LockedDirectory claim(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    var lock =
        FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      return null;
    }
    return new LockedDirectory(lock);
  }

  /** Deletes a folder and all that it holds, if it is there. Links are not followed. */
  public static void deleteTree(Path folder) throws IOException {
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> tree = Files.walk(folder)) {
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
