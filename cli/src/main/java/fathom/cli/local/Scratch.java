package fathom.cli.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import fathom.cli.output.Text;
import fathom.protocol.store.Store;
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
 * A new folder that holds the working files of one run. Without {@code --dir} it holds the run's
 * checkpoints too, and those outlive a run that is cut short.
 *
 * <p>The run keeps a file in it locked. A run that was killed cannot clean up, but its lock ends
 * with it, so the next run in the same place removes its working files.
 */
public final class Scratch implements AutoCloseable {
  /** The folder of the checkpoint store, inside {@code --dir}. */
  public static final String CHECKPOINTS = "checkpoints";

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
      // A killed run's folder that is resumed must not go on looking abandoned to other runs.
      if (dir != null && isScratch(dir) && removeUnlessAlive(dir, dir)) {
        throw new IOException("another check is using it");
      }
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
      var scratch = new Scratch(folder, lock);
      if (removeAbandoned(folder) && dir != null) {
        scratch.close();
        throw new IOException("another check is using it");
      }
      return scratch;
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

  /** Whether a run made this folder, rather than the user. */
  static boolean isScratch(Path folder) {
    return String.valueOf(folder.getFileName()).startsWith(PREFIX);
  }

  /**
   * Deletes a folder but for the checkpoints in it, though threads may still write to it. Returns
   * whether that is done.
   */
  static boolean delete(Path folder) {
    for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
      if (tryDelete(folder) || Files.notExists(folder)) {
        return true;
      }
    }
    return false;
  }

  /** Deletes the folder of a run that has ended and will not be resumed, checkpoints and all. */
  public static void discard(Path folder) throws IOException {
    try (Store store = Store.at(folder.resolve(CHECKPOINTS).toAbsolutePath().toString())) {
      store.clear();
    }
    delete(folder);
  }

  private static boolean tryDelete(Path folder) {
    Path store = folder.resolve(CHECKPOINTS);
    boolean keepsStore = Files.isDirectory(store.resolve("log"));
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        if (!keepsStore || !(path.startsWith(store) || path.equals(folder))) {
          Files.deleteIfExists(path);
        }
      }
      return true;
    } catch (IOException | UncheckedIOException changedMeanwhile) {
      return false;
    }
  }

  /** Removes the working files of killed runs beside this one, and says whether one is alive. */
  private static boolean removeAbandoned(Path own) throws IOException {
    boolean isShared = false;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(own.getParent())) {
      for (Path entry : entries) {
        if (isScratch(entry) && !entry.equals(own)) {
          isShared |= removeUnlessAlive(entry, own);
        }
      }
    }
    return isShared;
  }

  /** Says whether the folder's run is alive. */
  private static boolean removeUnlessAlive(Path folder, Path own) {
    try {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        if (channel.tryLock() == null) {
          return true;
        }
      }
      delete(folder);
    } catch (IOException notOurs) {
      // It has no lock, and so holds only checkpoints.
    }
    return false;
  }
}
