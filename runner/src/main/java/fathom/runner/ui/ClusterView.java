package fathom.runner.ui;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.ClusterWorker;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.UserListing;
import fathom.runner.remote.ClusterClient;
import fathom.transport.http.ApiConnection;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the pages show of a cluster at one moment.
 *
 * @param url the coordinator's
 * @param fault why there is no user, no job and no worker; null if the coordinator has answered
 */
record ClusterView(
    String url,
    @Nullable UserListing user,
    List<JobStatus> jobs,
    List<ClusterWorker> workers,
    @Nullable Fault fault) {
  /** A coordinator that has stalled must not look like a cluster on which nothing happens. */
  private static final int ANSWER_MILLIS = 10_000;

  /**
   * Why a coordinator has told nothing.
   *
   * @param isRefusal whether it is there and will not, as with credentials that it does not take
   */
  record Fault(boolean isRefusal, String message) {}

  static ClusterView read(ClusterClient client) {
    ApiConnection api = client.connection();
    String url = api.url().toString();
    try {
      return new ClusterView(
          url,
          get(api, "/v1/users", UserListing.class),
          get(api, "/v1/jobs", JobStatus.Listing.class).jobs(),
          get(api, "/v1/workers", ClusterWorker.Listing.class).workers(),
          null);
    } catch (IOException e) {
      boolean isRefusal = e instanceof ApiException refusal && refusal.isFinal();
      var fault = new Fault(isRefusal, String.valueOf(e.getMessage()));
      return new ClusterView(url, null, List.of(), List.of(), fault);
    }
  }

  private static <T> T get(ApiConnection api, String path, Class<T> type) throws IOException {
    HttpURLConnection request = api.prepare("GET", path);
    request.setReadTimeout(ANSWER_MILLIS);
    return api.parse(api.fetch(request, null), type);
  }
}
