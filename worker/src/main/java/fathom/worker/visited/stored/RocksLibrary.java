package fathom.worker.visited.stored;

import fathom.protocol.FaultKind;
import fathom.worker.resource.WorkDirectory;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/**
 * Loads RocksDB's native library, which must be unpacked from its jar into a directory that is not
 * mounted {@code noexec}. The copy is deleted as soon as it is loaded, so a kill leaves none.
 */
public final class RocksLibrary {
  private static boolean isLoaded;

  private RocksLibrary() {}

  /** Tries the working directory first, and then the usual places for temporary files. */
  public static synchronized void load(Path working) {
    if (isLoaded) {
      return;
    }
    List<String> failures = new ArrayList<>();
    for (Path place : places(working)) {
      try {
        loadFrom(place);
        isLoaded = true;
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        // The linker's message names the file twice before it gives the reason.
        String reason =
            e instanceof IOException ? e.toString() : e.toString().replaceFirst(".*\\.so: ", "");
        failures.add(place + ": " + reason);
      }
    }
    String tried = String.join("; ", failures);
    throw new WorkerFault(
        FaultKind.isNoRoom(tried) ? FaultKind.DISK : FaultKind.FATAL,
        "cannot load RocksDB's native library, which a large search needs: set TMPDIR to a"
            + " directory that has room and is not mounted noexec (%s)".formatted(tried));
  }

  private static List<Path> places(Path working) {
    return Stream.of(
            working.toString(),
            System.getProperty("java.io.tmpdir"),
            "/var/tmp",
            "/tmp",
            "/dev/shm",
            System.getenv("XDG_CACHE_HOME"),
            System.getProperty("user.home"))
        .filter(Objects::nonNull)
        .distinct()
        .map(Path::of)
        .toList();
  }

  private static void loadFrom(Path place) throws IOException {
    // Only this user can write in it, so nobody can swap the library before it is loaded.
    Path own = Files.createTempDirectory(place, "fathom-rocksdb-");
    try {
      NativeLibraryLoader.getInstance().loadLibrary(own.toString());
      RocksDB.loadLibrary();
    } finally {
      WorkDirectory.delete(own.resolve(Environment.getJniLibraryFileName("rocksdb")));
      WorkDirectory.delete(own);
    }
  }
}
