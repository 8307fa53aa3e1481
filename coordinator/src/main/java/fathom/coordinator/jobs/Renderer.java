package fathom.coordinator.jobs;

import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a result into words, as the command line does for a check of its own. */
public interface Renderer {
  /** The documents that are made from a result. */
  List<Document> DOCUMENTS = List.of(Document.RESULT, Document.SUMMARY, Document.ACCOUNT);

  /**
   * Makes one document.
   *
   * @param spec what the user calls the spec's file
   * @param job null if the job has not run
   */
  String render(Document document, Result result, String spec, @Nullable Job job, Duration time);
}
