package fathom.runner;

import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.CheckReport;
import fathom.report.Version;
import fathom.report.text.ProblemView;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Turns whatever was thrown into a verdict and a message, never a stack trace. */
public final class FailureMessages {
  private FailureMessages() {}

  public static Result resultOf(Throwable fault) {
    if (LaunchSettings.isDebugging()) {
      fault.printStackTrace(System.err);
    }
    if (fault instanceof SpecException spec) {
      return Result.unsearched(Verdict.of(spec.outcome()), spec.problem());
    }
    if (fault instanceof ResumeRefusedException refusal) {
      return Result.unsearched(Verdict.FAILED, refusal.problem());
    }
    return Result.unsearched(Verdict.FAILED, problemOf(fault));
  }

  /** Returns the report of a check whose spec could not be read. */
  public static CheckReport reportOf(SpecException error, Path spec) {
    return new CheckReport(resultOf(error), spec, null, Version.number(), Duration.ZERO);
  }

  /** Tells the user of a fault outside a check, and returns the exit code. */
  public static int report(Throwable fault) {
    Result result = resultOf(fault);
    if (result.problem() != null) {
      System.err.print("fathom: " + ProblemView.render(result.problem()));
    }
    return result.verdict().exitCode();
  }

  private static Problem problemOf(Throwable fault) {
    if (fault instanceof OutOfMemoryError) {
      return new Problem("out of memory", null, List.of("Give it more with --memory."));
    }
    if (fault instanceof IOException) {
      return new Problem(String.valueOf(fault.getMessage()), null, List.of());
    }
    return new Problem(
        "internal error: " + fault, null, List.of("Set FATHOM_DEBUG=1 to see where it arose."));
  }
}
