package fathom.coordinator.journal;

import fathom.model.Problem;
import java.util.List;

/** The job cannot go on from this store, and trying again would not help. Nothing was changed. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public Refusal(String message) {
    this(message, List.of());
  }

  public Refusal(String message, List<String> details) {
    super(message);
    problem = new Problem(message, null, details);
  }

  public Problem problem() {
    return problem;
  }
}
