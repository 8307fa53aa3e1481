package fathom.coordinator.jobs;

import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.api.Document;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Renders a result, as the command line does for a check of its own. */
public interface Renderer {
  /**
   * Makes one document.
   *
   * @param spec what the user calls the spec's file
   * @param job null if the job has not run
   */
  String render(Document document, Result result, String spec, @Nullable Job job, Duration time);
}
