package fathom.coordinator.jobs;

import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.api.Document;
import fathom.protocol.api.Json;
import fathom.protocol.api.ProgressSnapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a job's documents from its result, and keeps them with its files. */
record Documents(JobFiles files, Renderer renderer) {
  private static final List<Document> RENDERED =
      List.of(Document.RESULT, Document.SUMMARY, Document.ACCOUNT);

  /** Saves those of an execution that has ended. */
  void save(JobExecution execution, Result result, ProgressSnapshot last) throws IOException {
    for (Document document : RENDERED) {
      files.save(execution.id, document, render(document, execution, result, last));
    }
  }

  /** Saves those of a job that ends while it is not on the cluster. */
  void saveIdle(JobRecord record, Result result) throws IOException {
    for (Document document : RENDERED) {
      files.save(record.id(), document, renderIdle(document, record, result));
    }
  }

  /** The result, with no verdict, of a job that is waiting or running. */
  String resultSoFar(JobRecord record, @Nullable JobExecution execution) throws IOException {
    String text =
        execution != null
            ? render(Document.RESULT, execution, execution.soFar(), execution.progress())
            : renderIdle(Document.RESULT, record, Result.unsearched(Verdict.STOPPED, null));
    return Json.with(text, "verdict", null);
  }

  private String render(
      Document document, JobExecution execution, Result result, ProgressSnapshot progress) {
    Duration time = JobExecution.timeOf(progress.seconds());
    return renderer.render(
        document, result, execution.submission.spec(), execution.recordedJob(), time);
  }

  /** The result of a job that is not on the cluster keeps the counts of its last execution. */
  private String renderIdle(Document document, JobRecord record, Result result) throws IOException {
    String earlier = document == Document.RESULT ? files.document(record.id(), document) : "";
    return earlier.isEmpty() || result.problem() != null
        ? renderer.render(document, result, record.status().spec() + ".tla", null, Duration.ZERO)
        : Json.with(earlier, "verdict", result.verdict().name());
  }
}
