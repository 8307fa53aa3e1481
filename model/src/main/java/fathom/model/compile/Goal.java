package fathom.model.compile;

/** What a formula is evaluated for, which decides what counts as an assignment in it. */
enum Goal {
  /** For its value: nothing is assigned. */
  VALUE(0),
  /** To find initial states: unprimed variables are assigned. */
  INITIAL(Analysis.STATE | Analysis.ACTION),
  /** To find every step. */
  STEP(Analysis.ACTION),
  /** To find whether there is a step. */
  ENABLED(Analysis.ACTION);

  /** The traits of an expression that can assign, or that assignments can change. */
  final int assigning;

  Goal(int assigning) {
    this.assigning = assigning;
  }
}
