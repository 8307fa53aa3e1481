package fathom.cli.remote;

import fathom.cli.output.Account;
import fathom.cli.output.ResultJson;
import fathom.cli.output.Summary;
import fathom.cli.output.Text;
import fathom.coordinator.jobs.Ledger;
import fathom.coordinator.jobs.Renderer;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import fathom.protocol.api.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a job's documents with the code that {@code check} uses for its own output. */
public record Renderings(String version) implements Renderer {
  /** An {@link Account}, in types that JSON has. */
  private record Stored(
      Result result, String spec, @Nullable Job job, String version, long millis) {}

  @Override
  public String render(
      Document document, Result result, String spec, @Nullable Job job, Duration time) {
    String ranBy = job == null ? version : job.engine().version();
    var account = new Account(result, Path.of(spec), job, ranBy, time);
    try {
      return switch (document) {
        case RESULT -> Text.lines(ResultJson.render(account));
        case SUMMARY -> Text.lines(Summary.render(account));
        case ACCOUNT -> Json.write(new Stored(result, spec, job, ranBy, time.toMillis()));
        case OUTPUT -> throw new IllegalArgumentException("the output is not made from a result");
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The documents of a check that no coordinator's queue has. */
  public static Ledger.Ending endingOf(Account account) {
    var renderings = new Renderings(account.version());
    Function<Document, String> text =
        document ->
            renderings.render(
                document, account.result(), "" + account.spec(), account.job(), account.time());
    return new Ledger.Ending(
        account.result().verdict(),
        text.apply(Document.RESULT),
        text.apply(Document.SUMMARY),
        text.apply(Document.ACCOUNT));
  }

  public static Account accountIn(String document) throws IOException {
    Stored stored = Json.read(document, Stored.class);
    return new Account(
        stored.result(),
        Path.of(stored.spec()),
        stored.job(),
        stored.version(),
        Duration.ofMillis(stored.millis()));
  }
}
