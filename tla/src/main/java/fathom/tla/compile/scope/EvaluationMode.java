package fathom.tla.compile.scope;

/** What a formula is evaluated for, which decides what counts as an assignment in it. */
public enum EvaluationMode {
  /** For its value: nothing is assigned. */
  VALUE(0),
  /** To find initial states: unprimed variables are assigned. */
  INITIAL(TraitAnalysis.STATE | TraitAnalysis.ACTION),
  /** To find every step. */
  STEP(TraitAnalysis.ACTION),
  /** To find whether there is a step. */
  ENABLED(TraitAnalysis.ACTION);

  /** The traits of an expression that can assign, or that assignments can change. */
  public final int assigning;

  EvaluationMode(int assigning) {
    this.assigning = assigning;
  }
}
