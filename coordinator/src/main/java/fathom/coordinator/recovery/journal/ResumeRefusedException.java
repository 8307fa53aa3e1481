package fathom.coordinator.recovery.journal;

import fathom.model.Problem;
import java.util.List;

/** The job cannot go on from this store, and trying again would not help. Nothing was changed. */
public final class ResumeRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;
  private final boolean isDamage;

  public ResumeRefusedException(String message) {
    this(message, List.of());
  }

  public ResumeRefusedException(String message, List<String> details) {
    this(message, details, false);
  }

  ResumeRefusedException(String message, List<String> details, boolean isDamage) {
    super(message);
    problem = new Problem(message, null, details);
    this.isDamage = isDamage;
  }

  /** Whether a file is missing or damaged, so that the job can go on once that file is back. */
  public boolean isDamage() {
    return isDamage;
  }

  public Problem problem() {
    return problem;
  }
}
