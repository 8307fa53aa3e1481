package fathom.runner.ui;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Document;
import fathom.report.export.Exports;
import fathom.report.text.TextFormat;
import fathom.runner.pages.PageReply;
import fathom.runner.pages.PageRoute;
import fathom.runner.pages.PageServer;
import fathom.runner.remote.ClusterClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What the pages may ask of a cluster. The coordinator decides what the user may do. */
public final class ClusterPages {
  private final ClusterClient client;

  /** Asks the coordinator about one job. */
  private interface JobCall {
    PageReply answer(String id) throws IOException;
  }

  public ClusterPages(ClusterClient client) {
    this.client = client;
  }

  /** Serves until the process is stopped. The coordinator may be away, but may not refuse. */
  public void serve(int port) throws IOException, InterruptedException {
    ClusterView.Fault fault = ClusterView.read(client).fault();
    if (fault != null && fault.isRefusal()) {
      throw new IOException(fault.message());
    } else if (fault != null) {
      System.err.println(
          "fathom: " + TextFormat.line(fault.message()) + ". The pages wait for it.");
    }
    try (PageServer server = start(port)) {
      server.announceAndServe();
    }
  }

  public PageServer start(int port) throws IOException {
    List<PageRoute> routes =
        new ArrayList<>(
            List.of(
                PageRoute.get("cluster", request -> PageReply.json(ClusterView.read(client))),
                get("page", id -> PageReply.resultPage(Exports.page(client.report(id)))),
                post("pause", id -> PageReply.json(client.pause(id))),
                post("resume", id -> PageReply.json(client.resume(id, Bounds.NONE))),
                post("cancel", id -> PageReply.json(client.cancel(id)))));
    for (Document document : List.of(Document.RESULT, Document.SUMMARY, Document.OUTPUT)) {
      routes.add(get(document.file(), id -> PageReply.plain(client.document(id, document))));
    }
    return new PageServer(ClusterPages.class, port, routes);
  }

  private static PageRoute get(String word, JobCall call) {
    return PageRoute.get("jobs/{id}/" + word, relaying(call));
  }

  private static PageRoute post(String word, JobCall call) {
    return PageRoute.post("jobs/{id}/" + word, relaying(call));
  }

  /** A coordinator that is out of reach is no fault of this process. */
  private static PageRoute.Action relaying(JobCall call) {
    return request -> {
      try {
        return call.answer(request.id());
      } catch (ApiException refusal) {
        throw refusal;
      } catch (IOException e) {
        throw new ApiException(ApiException.UNAVAILABLE, String.valueOf(e.getMessage()));
      }
    };
  }
}
