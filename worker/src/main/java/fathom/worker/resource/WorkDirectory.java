package fathom.worker.resource;

import com.sun.nio.file.ExtendedOpenOption;
import fathom.protocol.FaultKind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The directory in which one job keeps its files, with a count of their size. It is created at the
 * first spill, under a fresh name, so that nothing else is in it.
 */
public final class WorkDirectory implements AutoCloseable {
  private final Path parent;
  private final boolean direct;
  private final long maxBytes;
  private @Nullable Path path;
  private int alignmentBytes = 1;
  private long files;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();

  /** Describes a directory inside {@code parent}; {@code direct} files bypass the page cache. */
  public WorkDirectory(Path parent, boolean direct) {
    this(parent, direct, 0);
  }

  /**
   * Describes one that counts as full at so many bytes, unless that is 0. A limit that a scheduler
   * enforces by eviction does not show in the disk's free space.
   */
  public WorkDirectory(Path parent, boolean direct, long maxBytes) {
    this.parent = parent;
    this.direct = direct;
    this.maxBytes = maxBytes;
  }

  /** Returns the directory, and creates it if need be. */
  public synchronized Path path() {
    if (path == null) {
      try {
        path = Files.createTempDirectory(Files.createDirectories(parent), "search-");
        alignmentBytes = direct ? (int) Files.getFileStore(path).getBlockSize() : 1;
      } catch (IOException e) {
        throw new WorkerFault("cannot write to " + parent, e);
      }
    }
    return path;
  }

  /** Returns a name that no file of this job has had. */
  public synchronized Path newFile(String extension) {
    return path().resolve(files++ + "." + extension);
  }

  /** Makes a file to read and write. */
  public FileChannel create(Path file) {
    Set<OpenOption> options =
        new HashSet<>(
            Set.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE));
    if (direct) {
      options.add(ExtendedOpenOption.DIRECT);
    }
    try {
      return FileChannel.open(file, options);
    } catch (IOException e) {
      throw new WorkerFault("cannot create " + file, e);
    }
  }

  /** Closes and deletes a file that was counted as so many bytes. */
  public void discard(Path file, FileChannel channel, long countedBytes) {
    try {
      channel.close();
    } catch (IOException e) {
      throw new WorkerFault("cannot close " + file, e);
    } finally {
      delete(file);
      count(-countedBytes);
    }
  }

  /** How much more the files may hold, whether the directory exists yet or not. */
  public long freeBytes() {
    Path existing = parent.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    long usableBytes = existing.toFile().getUsableSpace();
    return maxBytes == 0 ? usableBytes : Math.max(0, Math.min(usableBytes, maxBytes - bytes()));
  }

  public boolean isDirect() {
    return direct;
  }

  /** The offset and the length of each read and write must be multiples of this. */
  public synchronized int alignmentBytes() {
    return alignmentBytes;
  }

  /**
   * Notes that the files grow, or shrink if the number is negative.
   *
   * @throws WorkerFault if they grow past the limit; the bytes are counted all the same
   */
  public void count(long addedBytes) {
    long total = bytes.addAndGet(addedBytes);
    peakBytes.accumulateAndGet(total, Math::max);
    if (addedBytes > 0 && maxBytes > 0 && total > maxBytes) {
      throw new WorkerFault(
          FaultKind.DISK, "the files have reached --max-disk, " + (maxBytes >> 20) + " MiB");
    }
  }

  public long bytes() {
    return bytes.get();
  }

  public long peakBytes() {
    return peakBytes.get();
  }

  /** Deletes a file or an empty directory. A directory that holds someone else's file stays. */
  public static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (DirectoryNotEmptyException e) {
      // Not ours to delete.
    } catch (IOException e) {
      throw new WorkerFault("cannot delete " + file, e);
    }
  }

  /** Deletes the directory. The owner of each file must have deleted that file first. */
  @Override
  public synchronized void close() {
    if (path != null) {
      delete(path);
    }
  }
}
