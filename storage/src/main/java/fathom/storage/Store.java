package fathom.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Named files that never change, in a directory or in S3. Any thread may use it. A name is a path
 * with slashes, and a file that is not there is a {@link java.nio.file.NoSuchFileException}.
 */
public interface Store extends AutoCloseable {
  /**
   * How many calls a process can have under way at once, each on a connection that is kept for the
   * next. The launcher gives the JVM this number as {@code http.maxConnections}.
   */
  int CONNECTIONS = 64;

  /** Why a call failed, for the user. Java puts only the path in the commonest messages. */
  static String reason(IOException e) {
    return e instanceof FileSystemException failed && failed.getReason() == null
        ? e.toString().replace("java.nio.file.", "")
        : String.valueOf(e.getMessage());
  }

  /** What {@link Stores#at} needs to make this store in another process. */
  String location();

  /**
   * Makes sure that {@link #create} refuses a name that is taken. A store that has to find that out
   * does so at its first {@code create} too, so this call only serves to know early.
   *
   * @throws UnfencedStoreException if it does not
   */
  default void requireFencing() throws IOException {}

  /** Writes a small file, whole and durably, unless the name is taken. Says whether it did. */
  boolean create(String name, byte[] content) throws IOException;

  /** Starts a file of any size, under a name that no other writer uses. */
  Upload upload(String name) throws IOException;

  /** Whether every worker's files pass through one process on their way to the store. */
  default boolean isRelayed() {
    return false;
  }

  /** Runs the calls that the search should not wait for, each on a thread of its own. */
  default Executor finisher() {
    return task -> {
      var thread = new Thread(task, "fathom-checkpoint");
      thread.setDaemon(true);
      thread.start();
    };
  }

  /**
   * Reads a file from an offset. Reading past {@code length} bytes may or may not give more. In S3
   * that is one request, and a download that is cut goes on from where it was.
   */
  InputStream read(String name, long offset, long length) throws IOException;

  /** Reads a small file. */
  default byte[] read(String name) throws IOException {
    try (InputStream in = read(name, 0, Long.MAX_VALUE)) {
      return in.readAllBytes();
    }
  }

  /** The sorted names of the files below a directory, at any depth; "" is the whole store. */
  List<String> list(String directory) throws IOException;

  /** Deletes those of the files that exist, in any order. S3 takes 1,000 in one request. */
  void delete(List<String> names) throws IOException;

  /** Deletes every file. */
  default void clear() throws IOException {
    delete(list(""));
  }

  @Override
  void close();

  /** A file that is being written. Closing it before {@link #finish} abandons it. */
  interface Upload extends AutoCloseable {
    /** Takes all the bytes that remain in the buffer. */
    void write(ByteBuffer bytes) throws IOException;

    /** Returns once the file is whole, and would survive the loss of this machine's power. */
    void finish() throws IOException;

    @Override
    void close() throws IOException;
  }
}
