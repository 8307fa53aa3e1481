package fathom.coordinator.api;

import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobStore;
import fathom.protocol.api.ApiException;
import fathom.storage.Store;
import fathom.transport.tls.CertificateRole;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Reads and writes the running jobs' checkpoint files for workers that cannot see their directory.
 *
 * <p>A worker keeps each file of a checkpoint open until it has written them all, which takes as
 * long as the job is large. So an upload may be silent for as long as its epoch lasts. A download
 * that the worker leaves waiting is ended, and the worker asks for the rest when it needs it.
 */
record CheckpointRelay(JobQueue queue, JobStore stores) {
  private static final int BUFFER_BYTES = 256 << 10;

  /** No part of a name starts with a dot, so none leaves the job's directory. */
  private static final Pattern NAME = Pattern.compile("(data|log)(/\\w[\\w.-]{0,99}){1,8}");

  List<Route> routes() {
    String path = "/v1/jobs/{id}/checkpoint";
    return List.of(
        Route.of("GET", path, this::read, CertificateRole.WORKER),
        Route.of("PUT", path, this::write, CertificateRole.WORKER));
  }

  private void read(HttpCall call) throws IOException {
    String name = nameIn(call);
    long left = call.parameter("length");
    holdOpen(call);
    try (Store store = stores.storeOf(call.id());
        InputStream in = store.read(name, call.parameter("offset"), left)) {
      call.begin(200, "application/octet-stream");
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count;
          (count = in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length))) > 0; ) {
        call.send(ByteBuffer.wrap(buffer, 0, count));
        left -= count;
      }
    } catch (NoSuchFileException e) {
      throw new ApiException(ApiException.UNKNOWN, "there is no file " + name);
    } catch (FileSystemException e) {
      throw new ApiException(ApiException.FORBIDDEN, Store.reason(e));
    }
  }

  private void write(HttpCall call) throws IOException {
    String name = nameIn(call);
    if (!name.startsWith("data/")) {
      throw new ApiException(ApiException.FORBIDDEN, "only the coordinator writes the log");
    }
    InputStream in = new TimeoutTolerantInput(call.input(), holdOpen(call));
    try (Store store = stores.storeOf(call.id());
        Store.Upload upload = store.upload(name)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        upload.write(ByteBuffer.wrap(buffer, 0, count));
      }
      upload.finish();
    } catch (IOException e) {
      // The worker reads the cause only once it has sent everything.
      in.transferTo(OutputStream.nullOutputStream());
      throw e;
    }
    call.response().setStatus(204);
  }

  /**
   * Keeps a call from timing out while the store is slow. Returns a test of whether the job is
   * still in the same epoch, which the loss of any of its workers ends.
   */
  private BooleanSupplier holdOpen(HttpCall call) {
    OptionalLong epoch = queue.epochOf(call.id());
    BooleanSupplier isWanted = () -> epoch.isPresent() && epoch.equals(queue.epochOf(call.id()));
    call.request().addIdleTimeoutListener(timeout -> !isWanted.getAsBoolean());
    return isWanted;
  }

  /** Jetty fails only the one read that meets its idle time-out, so that read can be made again. */
  private static final class TimeoutTolerantInput extends FilterInputStream {
    private final BooleanSupplier isWanted;

    TimeoutTolerantInput(InputStream body, BooleanSupplier isWanted) {
      super(body);
      this.isWanted = isWanted;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      for (Throwable previous = null; ; ) {
        try {
          return in.read(into, offset, length);
        } catch (IOException e) {
          // The same time-out once more means that it has ended the whole request.
          if (!(e.getCause() instanceof TimeoutException timeout)
              || timeout == previous
              || !isWanted.getAsBoolean()) {
            throw e;
          }
          previous = timeout;
        }
      }
    }
  }

  private String nameIn(HttpCall call) throws ApiException {
    String name = call.query("name");
    if (name == null || !NAME.matcher(name).matches()) {
      throw new ApiException(ApiException.MALFORMED, "name is not that of a checkpoint's file");
    }
    if (!queue.isRunning(call.id())) {
      throw new ApiException(ApiException.CONFLICT, "job " + call.id() + " is not running");
    }
    return name;
  }
}
