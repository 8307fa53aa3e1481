package fathom.tla.reduce;

import fathom.tla.normal.NormalForm;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.Objects;

/**
 * Gives a whole state the fingerprint and the rank that its normal form had in the search. Only
 * replays need it, since a search stores the normal forms themselves.
 */
final class NormalFormReduction extends Reduction {
  private final NormalForm form;

  /** The search's reduction, on a cursor of its own. */
  private final Reduction ofNormalForm;

  NormalFormReduction(StateCursor cursor, ExplorationPlan searched, Reduction ofNormalForm) {
    super(cursor);
    this.ofNormalForm = ofNormalForm;
    form = Objects.requireNonNull(searched.spec().form());
  }

  @Override
  public void ofState() {
    ofNormalForm.cursor.load(form.of(cursor.values()), cursor.depth);
    ofNormalForm.ofState();
    high = ofNormalForm.high;
    low = ofNormalForm.low;
  }

  @Override
  public void ofStep(int[] steps, int at) {
    cursor.enter(steps, at);
    try {
      ofState();
    } finally {
      cursor.leave();
    }
  }

  @Override
  public long rank() {
    return ofNormalForm.rank();
  }

  @Override
  public long tableBytes() {
    return super.tableBytes() + ofNormalForm.tableBytes();
  }

  @Override
  public void clearTables() {
    super.clearTables();
    ofNormalForm.clearTables();
  }
}
