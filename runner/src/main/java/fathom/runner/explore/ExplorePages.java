package fathom.runner.explore;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.encoding.Digest;
import fathom.protocol.api.ApiException;
import fathom.report.export.SavedTrace;
import fathom.runner.ModelOptions;
import fathom.runner.pages.PageReply;
import fathom.runner.pages.PageRequest;
import fathom.runner.pages.PageRoute;
import fathom.runner.pages.PageServer;
import fathom.tla.parse.FrontEnd;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The server of {@code fathom explore}. It never runs the spec itself, so it always answers. */
public final class ExplorePages implements AutoCloseable {
  private final ModelOptions model;
  private final EvaluatorProcess evaluator;
  private final PageServer server;

  /**
   * A saved trace as a path.
   *
   * @param loop for a lasso, the index of the state that follows the last one
   */
  record Opened(List<StepKey> path, @Nullable Integer loop) {
    static Opened of(SavedTrace trace) {
      return new Opened(trace.states().stream().map(StepKey::of).toList(), trace.loop());
    }
  }

  record Start(String spec, @Nullable Opened trace) {}

  record Upload(String name, String text) {}

  /**
   * Starts to serve.
   *
   * @param evaluatorCommand starts a process that runs a {@link SpecEvaluator} of the same model
   * @param port 0 for any free one
   */
  public ExplorePages(
      ModelOptions model, @Nullable SavedTrace trace, List<String> evaluatorCommand, int port)
      throws IOException {
    this.model = model;
    evaluator = new EvaluatorProcess(evaluatorCommand);
    var start =
        new Start(
            String.valueOf(model.spec().getFileName()), trace == null ? null : Opened.of(trace));
    List<PageRoute> routes =
        List.of(
            PageRoute.get("start", request -> PageReply.json(start)),
            PageRoute.get("stamp", request -> PageReply.plain(stamp())),
            PageRoute.post("ask", this::ask),
            PageRoute.post("stop", this::stop),
            PageRoute.post("open", ExplorePages::open));
    server = new PageServer(ExplorePages.class, port, routes);
  }

  public PageServer server() {
    return server;
  }

  private PageReply ask(PageRequest request) throws IOException {
    return PageReply.of("application/json", evaluator.ask(stamp(), request.body(Question.class)));
  }

  private PageReply stop(PageRequest unused) {
    evaluator.stop();
    return PageReply.plain("");
  }

  private static PageReply open(PageRequest request) throws IOException {
    Upload upload = request.body(Upload.class);
    try {
      byte[] bytes = Objects.toString(upload.text(), "").getBytes(UTF_8);
      return PageReply.json(Opened.of(SavedTrace.parse(bytes, "" + upload.name(), 1)));
    } catch (IOException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
  }

  /**
   * Returns a text that changes when a module or a config is saved. A spec with a syntax error does
   * not say which modules it uses, so this covers all that it could.
   */
  private String stamp() {
    List<File> files = new ArrayList<>();
    for (Path place : FrontEnd.searchPath(model.spec(), model.libs())) {
      File[] inside = place.toFile().listFiles((dir, name) -> name.matches("(?s).*\\.(tla|cfg)"));
      files.addAll(inside == null ? List.of(place.toFile()) : Arrays.asList(inside));
    }
    if (model.config() != null) {
      files.add(model.config().toFile());
    }
    var digest = new Digest();
    files.stream()
        .sorted()
        .forEach(file -> digest.add(file + " " + file.lastModified() + " " + file.length()));
    return digest.hex();
  }

  @Override
  public void close() throws IOException {
    evaluator.close();
    server.close();
  }
}
