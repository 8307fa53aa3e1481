package fathom.report.validate;

import fathom.model.Finding;
import fathom.model.LogResult;
import java.time.Duration;

/** A log as the user named it, and its result. */
public record ValidatedLog(String file, LogResult result, Duration time) {

  public boolean isAccepted() {
    return result.status() == LogResult.Status.ACCEPTED;
  }

  /** Says in a few words why it is not accepted; nothing if it is. */
  String reason() {
    Finding finding = result.finding();
    if (result.mismatch() != null) {
      return "no behaviour matches this line";
    } else if (finding == null) {
      return "";
    }
    return switch (finding.outcome()) {
      case INVARIANT -> "invariant " + finding.name() + " is violated";
      case PROPERTY, LIVENESS -> "property " + finding.name() + " is violated";
      case ASSERTION -> "an assertion fails";
      case ASSUMPTION -> "an assumption is false";
      case POSTCONDITION -> "a postcondition is false";
      default ->
          result.problem() == null ? finding.outcome().verdict() : result.problem().message();
    };
  }
}
