package fathom.runner.validate;

import fathom.model.LogResult;
import fathom.model.input.Inputs;
import fathom.protocol.Job;
import fathom.report.CheckReport;
import fathom.report.validate.RejectionView;
import fathom.report.validate.ValidatedLog;
import fathom.tla.data.PackedData;
import fathom.tla.syntax.Spec;
import fathom.tla.validate.LogValidator;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Finds out whether a failed check is that of a log with a line that no behaviour matches. */
public final class StuckLog {
  private static final Set<String> VERDICTS =
      Set.of("liveness", "postcondition", "deadlock", "invariant");

  /** The search runs again, for at most a few times as long as it took, and this much more. */
  private static final Duration LEAST_TIME = Duration.ofSeconds(10);

  private static final Duration MOST_TIME = Duration.ofMinutes(10);

  private StuckLog() {}

  /**
   * Returns the explanation, or nothing.
   *
   * @param stops is asked between states, and gives the attempt up
   */
  public static String explain(
      Spec spec, CheckReport report, boolean showsAll, BooleanSupplier stops) {
    Job job = report.job();
    Inputs inputs = spec.inputs();
    if (job == null
        || job.sampling() != null
        || inputs.files().isEmpty()
        // A second search would write the spec's files a second time.
        || inputs.outputDirectory() != null
        || !VERDICTS.contains(report.result().verdict().name())) {
      return "";
    }
    long nanos =
        Math.min(MOST_TIME.toNanos(), report.time().multipliedBy(3).plus(LEAST_TIME).toNanos());
    long startNanos = System.nanoTime();
    try {
      LogResult result =
          new LogValidator(spec, job.seed())
              .validate(
                  new PackedData(inputs),
                  null,
                  Runtime.getRuntime().maxMemory() / 4,
                  () -> stops.getAsBoolean() || System.nanoTime() - startNanos > nanos);
      LogResult.Line line = result.line();
      return result.mismatch() == null || line == null
          ? ""
          : "\n"
              + RejectionView.render(
                  new ValidatedLog(line.file(), result, Duration.ZERO), showsAll);
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      // The verdict is known, and must not be lost over its explanation.
      return "";
    }
  }
}
