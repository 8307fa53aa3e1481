package fathom.tla.analysis;

/** An analysis gives up, and its answer is "unknown". */
public final class AnalysisLimit extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AnalysisLimit() {
    super(null, null, false, false);
  }
}
