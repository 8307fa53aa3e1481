package fathom.runner.remote;

import fathom.coordinator.jobs.BatchLog;
import fathom.coordinator.node.JobDocuments;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.text.TextFormat;
import fathom.runner.OutputOptions;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code fathom result --from STORE}, which needs no coordinator and changes nothing. */
public final class StoredResult {
  private StoredResult() {}

  /**
   * Shows a result, and returns its exit code.
   *
   * @param id null for the latest check of a batch, or a standing cluster's only job
   * @param key if not null, only the batch that was started with this key will do
   */
  public static int show(
      String location, @Nullable String id, @Nullable String key, OutputOptions options)
      throws IOException {
    try (Store store = Stores.at(location)) {
      ResultOutput output = ResultOutput.open(options, System.out);
      var stored = find(store, id, key);
      output.show(stored::text, "");
      return stored.verdict().exitCode();
    }
  }

  private static BatchLog.Ending find(Store store, @Nullable String id, @Nullable String key)
      throws IOException {
    try {
      BatchLog.Entry entry =
          new BatchLog(store)
              .latest(
                  e -> (id == null || e.job().equals(id)) && (key == null || e.key().equals(key)));
      if (entry == null && key != null) {
        throw new IOException(
            "no check with the key '" + key + "' has started in " + store.location());
      } else if (entry == null) {
        return ofStandingCluster(store, id);
      } else if (entry.ending() == null) {
        throw unfinished(entry.job(), store);
      }
      // The latest check in a store may be older than the user thinks.
      Instant started = Instant.ofEpochSecond(entry.startedMillis() / 1000);
      System.err.println(TextFormat.line("Job " + entry.job() + ", started at " + started));
      ResultOutput.noteIfOtherEngine(entry.engine());
      return entry.ending();
    } catch (FileSystemException e) {
      throw new IOException("cannot read " + store.location() + ": " + Store.reason(e), e);
    }
  }

  private static BatchLog.Ending ofStandingCluster(Store store, @Nullable String id)
      throws IOException {
    List<String> jobs =
        store.list("").stream()
            .filter(name -> name.matches("[0-9a-f]{8}/.+"))
            .map(name -> name.substring(0, name.indexOf('/')))
            .filter(job -> id == null || job.equals(id))
            .distinct()
            .toList();
    if (jobs.isEmpty()) {
      throw new IOException(
          "there is no job " + (id == null ? "" : "'" + id + "' ") + "in " + store.location());
    } else if (jobs.size() > 1) {
      throw new IOException(
          store.location() + " holds several jobs, so name one: " + String.join(", ", jobs));
    }
    try (Store own = Stores.at(store.location().replaceAll("/$", "") + "/" + jobs.get(0))) {
      JournalContents history = Journal.read(own);
      Job job = history.job();
      Result result = history.result();
      if (job == null || result == null) {
        throw unfinished(jobs.get(0), store);
      }
      ResultOutput.noteIfOtherEngine(job.engine());
      Path spec = Path.of(job.sources().root() + ".tla");
      return JobDocuments.endingOf(
          new CheckReport(result, spec, job, job.engine().version(), Duration.ZERO));
    }
  }

  private static IOException unfinished(String id, Store store) {
    return new IOException(
        "job %s has left no result in %s: it is still running, or was cut short"
            .formatted(id, store.location()));
  }
}
