package fathom.tla.analysis.flow;

/** What an analysis is for, and so how much it may do. Each pass gives up after so many steps. */
public enum Effort {
  /** To prove what a config declares. What is printed is no part of a verdict. */
  PROOF(1_000_000, 300_000),

  /** To see whether there is anything to gain, beside a search that must not be slowed. */
  GLANCE(500_000, 500_000),

  /** To find all reductions. What is printed counts as read, so that it stays true. */
  THOROUGH(2_000_000, 1_000_000);

  final int steps;

  /** For the pass that takes each process by itself. */
  final int stepsByProcess;

  Effort(int steps, int stepsByProcess) {
    this.steps = steps;
    this.stepsByProcess = stepsByProcess;
  }
}
