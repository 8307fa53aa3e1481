package fathom.runner.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import fathom.report.text.TextFormat;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A new directory that holds the working files of one run. Without {@code --dir} it holds the run's
 * checkpoints too, and those outlive a run that is cut short.
 *
 * <p>The run keeps a file in it locked. A run that was killed cannot clean up, but its lock ends
 * with it, so the next run in the same place removes its working files.
 */
public final class ScratchDirectory implements AutoCloseable {
  /** The directory of the checkpoint store, inside {@code --dir}. */
  public static final String CHECKPOINTS = "checkpoints";

  private static final String PREFIX = "fathom-run-";
  private static final String LOCK = "fathom-run.lock";
  private static final int MOST_NAME_CHARS = 60;
  private static final int DELETE_ATTEMPTS = 10;

  private final Path directory;
  private final FileChannel lock;

  private ScratchDirectory(Path directory, FileChannel lock) {
    this.directory = directory;
    this.lock = lock;
  }

  /**
   * Makes the directory inside {@code dir}, or else in the system's temporary directory. It is
   * named for the spec, so that a later check can tell without reading it whether it may be of use.
   */
  public static ScratchDirectory create(@Nullable Path dir, Path spec) throws IOException {
    Path parent = dir != null ? dir : defaultParent();
    try {
      // A killed run's directory that is resumed must not go on looking abandoned to other runs.
      if (dir != null && isScratch(dir) && removeUnlessAlive(dir, dir)) {
        throw new IOException("another check is using it");
      }
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      // createTempDirectory would start a SecureRandom, which a small check can feel.
      String name = prefixFor(spec) + ProcessHandle.current().pid() + "-" + System.nanoTime();
      Path directory =
          Files.createDirectory(
              parent.toAbsolutePath().resolve(name),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      // The file gets its name only once it is locked, or another run might take it for dead.
      Path fresh = directory.resolve(LOCK + ".new");
      FileChannel lock = FileChannel.open(fresh, CREATE_NEW, WRITE);
      lock.lock();
      Files.move(fresh, directory.resolve(LOCK));
      var scratch = new ScratchDirectory(directory, lock);
      if (removeAbandoned(directory) && dir != null) {
        scratch.close();
        throw new IOException("another check is using it");
      }
      return scratch;
    } catch (IOException e) {
      throw new IOException(
          "cannot write in the directory " + parent + ": " + TextFormat.reason(e), e);
    }
  }

  private static Path defaultParent() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  private static String prefixFor(Path spec) {
    String name = String.valueOf(spec.getFileName()).replaceAll("\\.tla$|\\W", "");
    return PREFIX + name.substring(0, Math.min(name.length(), MOST_NAME_CHARS)) + "-";
  }

  /**
   * The directories in which this user's ended runs without {@code --dir} may have saved a spec.
   */
  List<Path> leftBy(Path spec) throws IOException {
    List<Path> left = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(defaultParent())) {
      for (Path entry : entries) {
        String name = String.valueOf(entry.getFileName());
        // The first release put no spec in the name.
        if (isScratch(entry)
            && (name.startsWith(prefixFor(spec)) || name.matches(PREFIX + "[\\d-]+"))
            && holdsStore(entry)
            && isUnusedAndOwn(entry, directory)) {
          left.add(entry.toAbsolutePath());
        }
      }
    }
    return left;
  }

  /** A run holds the lock of its own directory, which lies inside the one that it has resumed. */
  private static boolean isUnusedAndOwn(Path candidate, Path own) {
    try (Stream<Path> inside = Files.list(candidate)) {
      return Files.isDirectory(candidate, NOFOLLOW_LINKS)
          && Files.getOwner(candidate).equals(Files.getOwner(own))
          && Stream.concat(Stream.of(candidate), inside.filter(ScratchDirectory::isScratch))
              .noneMatch(run -> removeUnlessAlive(run, candidate));
    } catch (IOException | UncheckedIOException goneMeanwhile) {
      return false;
    }
  }

  private static boolean holdsStore(Path directory) {
    return Files.isDirectory(directory.resolve(CHECKPOINTS).resolve("log"))
        || Files.isDirectory(directory.resolve(CHECKPOINTS).resolve("receipts"));
  }

  public Path path() {
    return directory;
  }

  @Override
  public void close() {
    try (lock) {
      if (!delete(directory)) {
        throw new IOException("some of its files remain");
      }
    } catch (IOException e) {
      System.err.println(
          TextFormat.line("fathom: cannot remove " + directory + ": " + TextFormat.reason(e)));
    }
  }

  /** Whether a run made this directory, rather than the user. */
  static boolean isScratch(Path directory) {
    return String.valueOf(directory.getFileName()).startsWith(PREFIX);
  }

  /**
   * Deletes a directory but for the checkpoints in it, though threads may still write to it.
   * Returns whether that is done.
   */
  static boolean delete(Path directory) {
    for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
      if (tryDelete(directory) || Files.notExists(directory)) {
        return true;
      }
    }
    return false;
  }

  /** Deletes the directory of a run that has ended and will not be resumed, checkpoints and all. */
  public static void discard(Path directory) throws IOException {
    try (Store store = Stores.at(directory.resolve(CHECKPOINTS).toAbsolutePath().toString())) {
      store.clear();
    }
    delete(directory);
  }

  private static boolean tryDelete(Path directory) {
    Path store = directory.resolve(CHECKPOINTS);
    boolean keepsStore = holdsStore(directory);
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        if (!keepsStore || !(path.startsWith(store) || path.equals(directory))) {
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

  /** Says whether the directory's run is alive. */
  private static boolean removeUnlessAlive(Path directory, Path own) {
    try {
      if (!Files.isDirectory(directory, NOFOLLOW_LINKS)
          || !Files.getOwner(directory).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel channel = FileChannel.open(directory.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        if (channel.tryLock() == null) {
          return true;
        }
      }
      delete(directory);
    } catch (IOException notOurs) {
      // It has no lock, and so holds only checkpoints.
    }
    return false;
  }
}
