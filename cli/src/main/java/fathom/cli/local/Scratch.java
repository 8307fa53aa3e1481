package fathom.cli.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import fathom.cli.output.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A new folder that holds all the files of one run, and is the only thing that the run deletes.
 *
 * <p>The run keeps a file in it locked. A run that was killed cannot clean up, but its lock ends
 * with it, so the next run in the same place removes the folder.
 */
public final class Scratch implements AutoCloseable {
  private static final String PREFIX = "fathom-run-";
  private static final String LOCK = "fathom-run.lock";
  private static final int DELETE_ATTEMPTS = 10;

  private final Path folder;
  private final FileChannel lock;

  private Scratch(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Makes the folder inside {@code dir}, or else in the system's temporary folder. */
  public static Scratch create(@Nullable Path dir) throws IOException {
    Path parent = dir != null ? dir : Path.of(System.getProperty("java.io.tmpdir"));
    try {
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      // createTempDirectory would start a SecureRandom, which a small check can feel.
      String name = PREFIX + ProcessHandle.current().pid() + "-" + System.nanoTime();
      Path folder =
          Files.createDirectory(
              parent.toAbsolutePath().resolve(name),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      // The file gets its name only once it is locked, or another run might take it for dead.
      Path fresh = folder.resolve(LOCK + ".new");
      FileChannel lock = FileChannel.open(fresh, CREATE_NEW, WRITE);
      lock.lock();
      Files.move(fresh, folder.resolve(LOCK));
      removeAbandoned(folder);
      return new Scratch(folder, lock);
    } catch (IOException e) {
      throw new IOException("cannot write in the folder " + parent + ": " + Text.reason(e), e);
    }
  }

  public Path folder() {
    return folder;
  }

  @Override
  public void close() {
    try (lock) {
      if (!delete(folder)) {
        throw new IOException("some of its files remain");
      }
    } catch (IOException e) {
      System.err.println(Text.line("fathom: cannot remove " + folder + ": " + Text.reason(e)));
    }
  }

  /** Deletes a run's folder, though threads may still write to it. Returns whether it is gone. */
  static boolean delete(Path folder) {
    for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
      if (tryDelete(folder) || Files.notExists(folder)) {
        return true;
      }
    }
    return false;
  }

  private static boolean tryDelete(Path folder) {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
      return true;
    } catch (IOException | UncheckedIOException changedMeanwhile) {
      return false;
    }
  }

  private static void removeAbandoned(Path own) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(own.getParent())) {
      for (Path entry : entries) {
        if (entry.getFileName().toString().startsWith(PREFIX) && isAbandoned(entry, own)) {
          delete(entry);
        }
      }
    }
  }

  private static boolean isAbandoned(Path folder, Path own) {
    try {
      if (folder.equals(own)
          || !Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        return channel.tryLock() != null;
      }
    } catch (IOException notOurs) {
      return false;
    }
  }
}
