package fathom.worker;

import fathom.protocol.FaultKind;
import fathom.worker.resource.OpenFiles;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import fathom.worker.visited.stored.RocksLibrary;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Finds out early whether a search will be able to spill, which it may first do after hours. A
 * short check never spills, so it is neither slowed nor refused by this.
 */
final class SpillPreflight {
  private static final long DUE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final WorkDirectory directory;
  private final int threads;
  private final int peers;
  private final LongSupplier clockNanos;
  private final long startNanos;
  private boolean hasRun;

  SpillPreflight(WorkDirectory directory, int threads, int peers, LongSupplier clockNanos) {
    this.directory = directory;
    this.threads = threads;
    this.peers = peers;
    this.clockNanos = clockNanos;
    startNanos = clockNanos.getAsLong();
  }

  /** Throws a fault if the search has lasted a while or has begun to spill, and cannot spill. */
  void runIfDue() {
    if (hasRun || (directory.peakBytes() == 0 && clockNanos.getAsLong() - startNanos < DUE_NANOS)) {
      return;
    }
    hasRun = true;
    OpenFiles.ofThisProcess(threads).require(peers);
    try {
      Path probe = directory.newFile("probe");
      directory.discard(probe, directory.create(probe), 0);
      RocksLibrary.load(directory.path());
    } catch (WorkerFault fault) {
      // A disk that is full now may have room by the time that it is needed.
      if (fault.kind() != FaultKind.DISK) {
        throw fault;
      }
    }
  }
}
