package fathom.runner.check;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.export.TestFiles;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.cover.TestTraces;
import fathom.tla.parse.FrontEnd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * {@code --tests}: once a check has passed, lists its state graph again on one thread, and writes
 * traces that cover it. So the files are the same however the search was run.
 */
final class TestExport {
  private final Path directory;
  private volatile FrontEnd.@Nullable Parsed parsed;
  private volatile boolean stops;
  private @Nullable SpecException refusal;
  private @Nullable TestTraces traces;
  private String scope = "";

  TestExport(Path directory) {
    this.directory = directory;
  }

  /** Takes the spec, and finds out before the search whether its files can be written. */
  void prepare(FrontEnd.Parsed read) {
    parsed = read;
    try {
      files().prepare();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TestFiles files() {
    return new TestFiles(directory, Objects.requireNonNull(parsed).sources().root());
  }

  /** May be called from any thread. */
  void stop() {
    stops = true;
  }

  /**
   * Whether a search that has found no violation so far already shows that there can be no tests.
   */
  boolean refuses(Result soFar) {
    Model.Description model = soFar.description();
    if (refusal != null || !soFar.violations().isEmpty()) {
      return refusal != null;
    } else if (model != null && model.serialOrder() != null) {
      String message = "--tests is not supported where the order of the search matters. It is ";
      refusal = new SpecException(Outcome.UNSUPPORTED, message + model.serialOrder(), null);
    } else if (soFar.distinct() > TestTraces.MAX_STEPS) {
      refusal = TestTraces.tooLarge();
    }
    return refusal != null;
  }

  /** Plans the traces of a check that has ended, and returns its report, or that of a refusal. */
  CheckReport plan(CheckReport report) {
    Result result = report.result();
    Job job = report.job();
    try {
      if (job != null && result.verdict().exitCode() == 0 && !refuses(result)) {
        plan(job);
      }
    } catch (SpecException e) {
      refusal = e;
    } catch (OutOfMemoryError e) {
      return report.with(FailureMessages.resultOf(e));
    } catch (CancellationException e) {
      return report;
    }
    return refusal != null && result.violations().isEmpty()
        ? report.with(FailureMessages.resultOf(refusal))
        : report;
  }

  private void plan(Job job) {
    var spec = Objects.requireNonNull(parsed).spec();
    TlaModel declared =
        TlaModels.compile(spec, new TlaModels.Settings(job.seed(), job.memoizes(), line -> {}));
    TlaModel model = declared.withProvedReductions();
    List<String> reductions = model.description().reductions();
    List<String> unproved =
        declared.description().reductions().stream()
            .filter(it -> !reductions.contains(it))
            .toList();
    scope =
        (reductions.isEmpty() ? "" : ", under " + String.join(" and ", reductions))
            + (unproved.isEmpty() ? "" : ", without the unproved " + String.join(" and ", unproved))
            + (job.maxDepth() == Job.UNBOUNDED ? "" : ", down to depth " + job.maxDepth());
    try {
      traces =
          new TestTraces(
              spec, model.plan(), !reductions.isEmpty(), job.maxDepth(), this::checkStop);
    } catch (SpecException e) {
      throw e.problem().place() != null
          ? e
          : new SpecException(
              e.outcome(), new Problem(e.getMessage() + scope, null, e.problem().details()));
    }
  }

  private void checkStop() {
    if (stops) {
      throw new CancellationException();
    }
  }

  /** Writes the traces if there are any, and returns a line that says what it has done. */
  String write() throws IOException {
    TestTraces planned = traces;
    if (planned == null) {
      return "fathom: no tests are written, and " + directory + " is left as it is.";
    }
    try {
      files()
          .write(
              planned.size(),
              number -> {
                checkStop();
                return planned.get(number);
              });
    } catch (CancellationException e) {
      traces = null;
      return write();
    }
    return "Wrote %s into %s, with %s in all, to take the %s of the state graph%s."
        .formatted(
            TextFormat.count(planned.size(), "trace"),
            directory,
            TextFormat.count(planned.traceSteps(), "step"),
            TextFormat.count(planned.graphSteps(), "step"),
            scope);
  }
}
