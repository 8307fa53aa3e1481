package fathom.coordinator.node;

import fathom.coordinator.jobs.BatchLog;
import fathom.coordinator.jobs.Renderer;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import fathom.protocol.api.Json;
import fathom.report.CheckReport;
import fathom.report.json.ResultJson;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a job's documents with the code that {@code check} uses for its own output. */
public record JobDocuments(String version) implements Renderer {
  /** A {@link CheckReport}, in types that JSON has. */
  private record Stored(
      Result result, String spec, @Nullable Job job, String version, long millis) {}

  @Override
  public String render(
      Document document, Result result, String spec, @Nullable Job job, Duration time) {
    String ranBy = job == null ? version : job.engine().version();
    var report = new CheckReport(result, Path.of(spec), job, ranBy, time);
    try {
      return switch (document) {
        case RESULT -> TextFormat.lines(ResultJson.render(report));
        case SUMMARY -> TextFormat.lines(Summary.render(report));
        case ACCOUNT -> Json.write(new Stored(result, spec, job, ranBy, time.toMillis()));
        case OUTPUT -> throw new IllegalArgumentException("the output is not made from a result");
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The documents of a check that no coordinator's queue has. */
  public static BatchLog.Ending endingOf(CheckReport report) {
    var documents = new JobDocuments(report.version());
    Function<Document, String> text =
        document ->
            documents.render(
                document, report.result(), "" + report.spec(), report.job(), report.time());
    return new BatchLog.Ending(
        report.result().verdict(),
        text.apply(Document.RESULT),
        text.apply(Document.SUMMARY),
        text.apply(Document.ACCOUNT));
  }

  public static CheckReport accountIn(String document) throws IOException {
    Stored stored = Json.read(document, Stored.class);
    return new CheckReport(
        stored.result(),
        Path.of(stored.spec()),
        stored.job(),
        stored.version(),
        Duration.ofMillis(stored.millis()));
  }
}
