package fathom.worker.checkpoint.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.FaultKind;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.storage.Store;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/** One worker's access to the store in one epoch. Any thread may use it. */
public final class CheckpointFiles implements AutoCloseable {
  /** A chunk starts with the length of its content, that length's complement, and a checksum. */
  static final int HEADER_BYTES = 3 * Integer.BYTES;

  private final Store store;
  private final WorkDirectory directory;
  private final String marker;
  private final String prefix;
  private final AtomicLong fileCount = new AtomicLong();

  /** Takes the store over. */
  public CheckpointFiles(
      Store store, CheckpointLocation site, long epoch, int worker, WorkDirectory directory) {
    this.directory = directory;
    this.store = store;
    marker = site.marker();
    prefix = CheckpointLocation.DATA + "/" + epoch + "-" + worker + "-";
  }

  /** Makes sure that this is the store that the coordinator sees. */
  public void checkShared() {
    try {
      store.read(marker);
    } catch (NoSuchFileException e) {
      throw new WorkerFault(
          FaultKind.STORE, "the worker does not see this job's checkpoints in " + store.location());
    } catch (IOException e) {
      throw fault(e);
    }
  }

  /** Returns a name that no other file of any worker or epoch has. */
  String newName(String extension) {
    return prefix + fileCount.getAndIncrement() + "." + extension;
  }

  Store.Upload upload(String name) throws IOException {
    return store.isRelayed() ? new StagedUpload(store, name, directory) : store.upload(name);
  }

  /** A failed read counts as damage to the file only if the rest of the store can be read. */
  WorkerFault readFault(Extent extent, IOException e) {
    if (e instanceof FileSystemException) {
      checkShared();
      return damage(
          extent,
          e instanceof NoSuchFileException
              ? "it is missing"
              : "it cannot be read: " + Store.reason(e));
    }
    return new WorkerFault(
        FaultKind.STORE,
        "cannot read " + extent.file() + " in " + store.location() + ": " + Store.reason(e));
  }

  Store store() {
    return store;
  }

  /** Covers the chunk's file name and offset too, so that a misplaced chunk is detected. */
  static int checksum(String file, long offset, byte[] chunk, int contentBytes) {
    var crc = new CRC32C();
    crc.update((file + "@" + offset).getBytes(UTF_8));
    crc.update(chunk, HEADER_BYTES, contentBytes);
    return (int) crc.getValue();
  }

  static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  WorkerFault fault(IOException e) {
    return new WorkerFault(
        FaultKind.STORE,
        "cannot use the checkpoint store " + store.location() + ": " + Store.reason(e));
  }

  WorkerFault damage(Extent extent, String how) {
    return new WorkerFault(
        FaultKind.DAMAGE, extent.file() + " in " + store.location() + " is damaged: " + how);
  }

  @Override
  public void close() {
    store.close();
  }
}
