package fathom.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a check for a reason that lies in the spec or its config, and that needs no trace. */
public final class SpecException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Outcome outcome;
  private final transient Problem problem;

  public SpecException(Outcome outcome, Problem problem) {
    super(problem.message());
    this.outcome = outcome;
    this.problem = problem;
  }

  public SpecException(Outcome outcome, String message, @Nullable Place place) {
    this(outcome, new Problem(message, place, List.of()));
  }

  public Outcome outcome() {
    return outcome;
  }

  public Problem problem() {
    return problem;
  }
}
