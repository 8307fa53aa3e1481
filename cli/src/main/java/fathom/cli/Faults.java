package fathom.cli;

import fathom.cli.local.Launch;
import fathom.cli.output.ProblemView;
import fathom.coordinator.journal.Refusal;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import java.io.IOException;
import java.util.List;

/** Turns whatever was thrown into a verdict and a message, never a stack trace. */
final class Faults {
  private Faults() {}

  static Result resultOf(Throwable fault) {
    if (Launch.isDebugging()) {
      fault.printStackTrace(System.err);
    }
    if (fault instanceof SpecException spec) {
      return Result.unsearched(Verdict.of(spec.outcome()), spec.problem());
    }
    if (fault instanceof Refusal refusal) {
      return Result.unsearched(Verdict.FAILED, refusal.problem());
    }
    return Result.unsearched(Verdict.FAILED, problemOf(fault));
  }

  /** Tells the user of a fault outside a check, and returns the exit code. */
  static int report(Throwable fault) {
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
