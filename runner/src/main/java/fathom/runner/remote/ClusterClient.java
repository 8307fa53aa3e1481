package fathom.runner.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.coordinator.node.JobDocuments;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.ClusterWorker;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Submission;
import fathom.protocol.api.UserListing;
import fathom.report.CheckReport;
import fathom.storage.Retry;
import fathom.transport.http.ApiConnection;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a user can ask of a standing cluster. {@link ApiConnection} says what is thrown. */
public record ClusterClient(ApiConnection connection) {
  private static final long RETRY_MILLIS = 1000;
  private static final int SUBMIT_ATTEMPTS = 3;

  /** The coordinator sends an event every half second. */
  private static final int SILENCE_MILLIS = 15_000;

  private static final Pattern ID = Pattern.compile("[\\w-]{1,64}");

  /** Submits a job. The key makes it safe to try again when an answer is lost. */
  public JobStatus submit(Submission submission, String key)
      throws IOException, InterruptedException {
    return Retry.every(
        RETRY_MILLIS,
        () -> {
          HttpURLConnection request = connection.prepare("POST", "/v1/jobs");
          request.setRequestProperty("Idempotency-Key", key);
          return statusIn(connection.fetch(request, submission));
        },
        failure -> {
          if (failure.cause() instanceof ApiException || failure.attempt() == SUBMIT_ATTEMPTS) {
            throw failure.cause();
          }
        });
  }

  public JobStatus.Listing jobs() throws IOException {
    return connection.parse(call("GET", "/v1/jobs", null), JobStatus.Listing.class);
  }

  public ClusterWorker.Listing workers() throws IOException {
    return connection.parse(call("GET", "/v1/workers", null), ClusterWorker.Listing.class);
  }

  public UserListing users() throws IOException {
    return connection.parse(call("GET", "/v1/users", null), UserListing.class);
  }

  /** Shuts a user out, or lets one in again. The name must be one that a user can have. */
  public UserListing setRevoked(String name, boolean isRevoked) throws IOException {
    String path = "/v1/users/" + name + (isRevoked ? "/revoke" : "/restore");
    return connection.parse(call("POST", path, null), UserListing.class);
  }

  public JobStatus status(String id) throws IOException {
    return statusIn(call("GET", pathOf(id), null));
  }

  public String document(String id, Document document) throws IOException {
    return call("GET", pathOf(id) + "/" + document.word(), null);
  }

  /** All that is known of a job at rest, if this version of Fathom ran it. */
  public CheckReport report(String id) throws IOException {
    return JobDocuments.accountIn(document(id, Document.ACCOUNT));
  }

  public JobStatus pause(String id) throws IOException {
    return statusIn(call("POST", pathOf(id) + "/pause", null));
  }

  public JobStatus resume(String id, Bounds bounds) throws IOException {
    return statusIn(call("POST", pathOf(id) + "/resume", bounds));
  }

  public JobStatus cancel(String id) throws IOException {
    return statusIn(call("POST", pathOf(id) + "/cancel", null));
  }

  public void delete(String id) throws IOException {
    call("DELETE", pathOf(id), null);
  }

  /** Follows a job until it is at rest, however often and however long the coordinator is away. */
  public JobStatus follow(String id, JobListener listener)
      throws IOException, InterruptedException {
    var events = new Events(listener);
    return Retry.every(
        RETRY_MILLIS,
        () -> {
          HttpURLConnection request = connection.prepare("GET", pathOf(id) + "/events");
          request.setReadTimeout(SILENCE_MILLIS);
          request.setRequestProperty("Last-Event-ID", Long.toString(events.printedLines));
          try (var lines =
              new BufferedReader(new InputStreamReader(connection.send(request, null), UTF_8))) {
            return events.read(lines);
          }
        },
        failure -> {
          if (failure.cause() instanceof ApiException denial && denial.isFinal()) {
            throw denial;
          }
          listener.interrupted("the cluster at " + connection.url() + " is out of reach");
        });
  }

  private String call(String method, String path, @Nullable Object body) throws IOException {
    return connection.fetch(connection.prepare(method, path), body);
  }

  private JobStatus statusIn(String text) throws ApiException {
    return connection.parse(text, JobStatus.class);
  }

  private static String pathOf(String id) throws ApiException {
    if (!ID.matcher(id).matches()) {
      throw new ApiException(ApiException.UNKNOWN, "there is no job '" + id + "'");
    }
    return "/v1/jobs/" + id;
  }

  /** Reads server-sent events. One counts only once the empty line after it has come. */
  private final class Events {
    private final JobListener listener;
    private long printedLines;

    Events(JobListener listener) {
      this.listener = listener;
    }

    JobStatus read(BufferedReader lines) throws IOException {
      Map<String, String> fields = new HashMap<>();
      for (String line; (line = lines.readLine()) != null; ) {
        int colon = line.indexOf(": ");
        if (colon > 0) {
          fields.put(line.substring(0, colon), line.substring(colon + 2));
        } else if (line.isEmpty()) {
          String kind = fields.remove("event");
          String data = fields.getOrDefault("data", "");
          if ("print".equals(kind)) {
            printedLines++;
            listener.printed(connection.parse(data, String.class));
          } else if ("status".equals(kind)) {
            JobStatus job = statusIn(data);
            listener.status(job);
            if (job.state().isAtRest()) {
              return job;
            }
          }
        }
      }
      throw new EOFException();
    }
  }
}
