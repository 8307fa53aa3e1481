package fathom.protocol;

import fathom.model.Outcome;

/** How a check ended: its word in the result file, and the exit code that goes with it. */
public record Verdict(String name, int exitCode) {
  /** The whole space was explored, and no rule is broken. */
  public static final Verdict OK = new Verdict("ok", 0);

  /** No rule was found broken, but {@link Result#approximations} says why that is no proof. */
  public static final Verdict APPROXIMATE = new Verdict("approximate", 0);

  /** No rule is broken up to the job's greatest depth, and states are left unexpanded. */
  public static final Verdict BOUNDED = new Verdict("bounded", 0);

  /** No rule is broken in the random behaviours that were run. Others may break one. */
  public static final Verdict SAMPLED = new Verdict("sampled", 0);

  /** The check was stopped before its end. */
  public static final Verdict STOPPED = new Verdict("stopped", 20);

  /** A fault of the machine or of Fathom, which says nothing about the spec. */
  public static final Verdict FAILED = new Verdict("failed", 255);

  /** The user gave the check up. */
  public static final Verdict CANCELLED = new Verdict("cancelled", 255);

  /** Whether the search ran out of states, and found no violation. */
  public boolean passesWholeSearch() {
    return equals(OK) || equals(APPROXIMATE);
  }

  public static Verdict of(Outcome outcome) {
    return new Verdict(outcome.verdict(), outcome.exitCode());
  }
}
