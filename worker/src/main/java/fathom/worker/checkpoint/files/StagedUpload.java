package fathom.worker.checkpoint.files;

import fathom.storage.Store;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A file for a store that is relayed. All workers save at the same barrier, so if they sent their
 * files then, the search would stand still until one process had taken them all. So the file goes
 * to the worker's own disk, and is sent by {@link #finish}, which the search does not wait for.
 *
 * <p>That only saves time, so it must never fill the disk. If the worker's files take half of their
 * room, or a write fails, what is staged is sent at once, and the rest follows directly.
 */
final class StagedUpload implements Store.Upload {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Store store;
  private final String name;
  private final WorkDirectory directory;
  private @Nullable FileChannel staged;
  private long stagedBytes;
  private Store.@Nullable Upload direct;

  StagedUpload(Store store, String name, WorkDirectory directory) {
    this.store = store;
    this.name = name;
    this.directory = directory;
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    if (direct != null || !stage(bytes.duplicate())) {
      sendStaged().write(bytes);
    }
    bytes.position(bytes.limit());
  }

  private boolean stage(ByteBuffer bytes) {
    int count = bytes.remaining();
    if (directory.freeBytes() < directory.bytes() + 2L * count) {
      return false;
    }
    try {
      if (staged == null) {
        staged =
            FileChannel.open(
                directory.newFile("upload"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (bytes.hasRemaining()) {
        staged.write(bytes);
      }
    } catch (IOException | WorkerFault noRoom) {
      return false;
    }
    stagedBytes += count;
    directory.count(count);
    return true;
  }

  /** Begins the real upload with what is staged, unless that has been done. */
  private Store.Upload sendStaged() throws IOException {
    if (direct == null) {
      direct = store.upload(name);
      var buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, stagedBytes));
      for (long sent = 0; staged != null && sent < stagedBytes; sent += buffer.limit()) {
        buffer.clear().limit((int) Math.min(buffer.capacity(), stagedBytes - sent));
        if (staged.read(buffer, sent) < 0) {
          throw new IOException("the worker's own copy of " + name + " ends too early");
        }
        direct.write(buffer.flip());
      }
      deleteStaged();
    }
    return direct;
  }

  @Override
  public void finish() throws IOException {
    sendStaged().finish();
  }

  private void deleteStaged() throws IOException {
    directory.count(-stagedBytes);
    stagedBytes = 0;
    if (staged != null) {
      staged.close();
    }
  }

  @Override
  public void close() throws IOException {
    try (Store.Upload unused = direct) {
      deleteStaged();
    }
  }
}
