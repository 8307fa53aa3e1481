package fathom.coordinator.api;

import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobStore;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.transport.tls.CertificateRole;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** What clients do with jobs. */
final class JobRoutes {
  /** Each stream holds a thread. */
  static final int MAX_WATCHERS = 256;

  private static final long EVENT_MILLIS = 500;

  private final JobQueue queue;
  private final JobStore stores;
  private final WorkerRegistry registry;
  private final AccessControl access;
  private final Semaphore watchers = new Semaphore(MAX_WATCHERS);

  JobRoutes(JobQueue queue, JobStore stores, WorkerRegistry registry, AccessControl access) {
    this.queue = queue;
    this.stores = stores;
    this.registry = registry;
    this.access = access;
  }

  List<Route> routes() {
    String job = "/v1/jobs/{id}";
    List<Route> routes =
        new ArrayList<>(
            List.of(
                route("POST", "/v1/jobs", this::submit),
                route(
                    "GET",
                    "/v1/jobs",
                    call -> call.reply(200, new JobStatus.Listing(queue.list()))),
                route("GET", job, call -> call.reply(200, queue.status(call.id()))),
                route("DELETE", job, this::delete),
                route("GET", job + "/events", this::watch),
                route("POST", job + "/pause", call -> call.reply(200, queue.pause(ownId(call)))),
                route("POST", job + "/resume", this::resume),
                route(
                    "POST", job + "/cancel", call -> call.reply(200, queue.cancel(ownId(call))))));
    for (Document document : Document.values()) {
      routes.add(
          route(
              "GET",
              job + "/" + document.word(),
              call -> call.reply(200, document.mediaType(), queue.document(call.id(), document))));
    }
    return routes;
  }

  private static Route route(String method, String template, Route.Action action) {
    return Route.of(method, template, action, CertificateRole.CLIENT);
  }

  /** The id of the job that a call would change, if the caller may do that. */
  private String ownId(HttpCall call) throws ApiException {
    access.requireControl(call.request(), queue.status(call.id()));
    return call.id();
  }

  private void submit(HttpCall call) throws IOException {
    Submission submission = call.body(Submission.class);
    String key = call.header("Idempotency-Key");
    if (key != null && !Submission.KEY.matcher(key).matches()) {
      throw new ApiException(ApiException.MALFORMED, Submission.BAD_KEY);
    }
    String owner = access.userOf(call.request()).name();
    JobQueue.Accepted accepted =
        queue.submit(submission, owner, key, registry.threads(submission.minWorkers()));
    call.response().getHeaders().put("Location", "/v1/jobs/" + accepted.job().id());
    call.reply(accepted.isNew() ? 201 : 200, accepted.job());
  }

  private void resume(HttpCall call) throws IOException {
    Bounds bounds = call.hasBody() ? call.body(Bounds.class) : Bounds.NONE;
    call.reply(200, queue.resume(ownId(call), bounds));
  }

  private void delete(HttpCall call) throws IOException {
    stores.delete(ownId(call));
    call.response().setStatus(204);
  }

  private void watch(HttpCall call) throws IOException, InterruptedException {
    long seen = HttpCall.number("Last-Event-ID", call.header("Last-Event-ID"));
    if (!watchers.tryAcquire()) {
      throw new ApiException(
          ApiException.UNAVAILABLE, MAX_WATCHERS + " clients are watching already");
    }
    try {
      stream(call, (int) Math.min(seen, Integer.MAX_VALUE));
    } finally {
      watchers.release();
    }
  }

  /** A printed line's id is its number, so a client that comes back is sent each line once. */
  private void stream(HttpCall call, int seen) throws IOException, InterruptedException {
    call.begin(200, "text/event-stream");
    for (int lines = seen; ; queue.awaitChange(call.id(), EVENT_MILLIS)) {
      // This ends the stream of a user who has been revoked since it began.
      access.userOf(call.request());
      JobStatus status = queue.status(call.id());
      var events = new StringBuilder();
      for (String line : queue.printed(call.id(), lines)) {
        events.append("event: print\nid: ").append(++lines);
        events.append("\ndata: ").append(Json.write(line)).append("\n\n");
      }
      call.send(events + "event: status\ndata: " + Json.write(status) + "\n\n");
      if (status.state().isAtRest()) {
        return;
      }
    }
  }
}
