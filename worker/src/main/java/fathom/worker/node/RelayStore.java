package fathom.worker.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.ApiException;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.transport.http.ApiConnection;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** A job's checkpoint files, as a worker reaches them through its coordinator's API. */
public final class RelayStore implements Store {
  private static final int CHUNK_BYTES = 256 << 10;

  private final ApiConnection connection;
  private final String location;

  /** Makes a store for a job's directory on the coordinator's host, whose name is the job's id. */
  public RelayStore(ApiConnection connection, String location) {
    this.connection = connection;
    this.location = location;
  }

  /**
   * Opens a store directly if this host can. A job's directory has a random name, so if this host
   * has one of that name, it is the same directory on a shared file system.
   */
  static Store unlessReachable(ApiConnection connection, String location) {
    return location.startsWith("s3://") || Files.isWritable(Path.of(location))
        ? Stores.at(location)
        : new RelayStore(connection, location);
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean isRelayed() {
    return true;
  }

  @Override
  public Upload upload(String name) throws IOException {
    HttpURLConnection request = connection.prepare("PUT", pathOf(name));
    request.setRequestProperty("Content-Type", "application/octet-stream");
    request.setDoOutput(true);
    // The answer comes once the file is durable, which takes as long as the file is large. A
    // coordinator that is gone is noticed by the worker's membership, which ends this process.
    request.setReadTimeout(0);
    request.setChunkedStreamingMode(CHUNK_BYTES);
    OutputStream out = request.getOutputStream();
    return new Upload() {
      private final byte[] buffer = new byte[CHUNK_BYTES];

      @Override
      public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
          int count = Math.min(bytes.remaining(), buffer.length);
          bytes.get(buffer, 0, count);
          out.write(buffer, 0, count);
        }
      }

      @Override
      public void finish() throws IOException {
        out.close();
        connection.fetch(request, null);
      }

      /** The coordinator drops a file whose connection ends before it does. */
      @Override
      public void close() {
        request.disconnect();
      }
    };
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    String path = pathOf(name) + "&offset=" + offset + "&length=" + length;
    try {
      return new FilterInputStream(connection.send(connection.prepare("GET", path), null)) {
        /** A connection is used again, with no new handshake, only if its answer's end is read. */
        @Override
        public void close() throws IOException {
          try {
            in.read();
          } catch (IOException closed) {
            // Then there is no connection to keep.
          }
          in.close();
        }
      };
    } catch (ApiException refusal) {
      throw switch (refusal.status()) {
        case ApiException.UNKNOWN -> new NoSuchFileException(name);
        case ApiException.FORBIDDEN -> new AccessDeniedException(null, null, refusal.getMessage());
        default -> refusal;
      };
    }
  }

  private String pathOf(String name) {
    String id = location.substring(location.lastIndexOf('/') + 1);
    return "/v1/jobs/" + id + "/checkpoint?name=" + URLEncoder.encode(name, UTF_8);
  }

  @Override
  public boolean create(String name, byte[] content) throws IOException {
    throw notForWorkers();
  }

  @Override
  public List<String> list(String directory) throws IOException {
    throw notForWorkers();
  }

  @Override
  public void delete(List<String> names) throws IOException {
    throw notForWorkers();
  }

  private IOException notForWorkers() {
    return new IOException("only the coordinator keeps the log in " + location);
  }

  @Override
  public void close() {}
}
