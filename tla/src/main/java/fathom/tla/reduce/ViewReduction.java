package fathom.tla.reduce;

import fathom.tla.compile.part.Part;
import fathom.tla.state.SlotTable;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.symmetry.Permutation;
import java.util.List;

/** Fingerprints a state's view: as in TLC, that of its least permutation if there is a symmetry. */
final class ViewReduction extends Reduction {
  private final Part view;
  private final List<Permutation> symmetry;
  private final int[] saved;

  ViewReduction(StateCursor cursor, Part view, List<Permutation> symmetry) {
    super(cursor);
    this.view = view;
    this.symmetry = symmetry;
    saved = new int[cursor.slots];
  }

  @Override
  public void ofState() {
    if (symmetry.isEmpty()) {
      hashView();
      return;
    }
    System.arraycopy(cursor.ids, 0, saved, 0, saved.length);
    try {
      cursor.load(least(cursor.values()), cursor.depth);
      hashView();
    } finally {
      System.arraycopy(saved, 0, cursor.ids, 0, saved.length);
      cursor.rehash(cursor.depth);
    }
  }

  @Override
  public void ofStep(int[] steps, int at) {
    cursor.enter(steps, at);
    try {
      ofState();
    } finally {
      cursor.leave(steps, at);
    }
  }

  private void hashView() {
    Value value = cursor.context.evaluate(view.code());
    high = SlotTable.highTerm(0, value.high());
    low = SlotTable.lowTerm(0, value.low());
  }

  /** A permutation is dropped at the first variable at which it is the greater. */
  private Value[] least(Value[] state) {
    Value[] least = state;
    for (Permutation permutation : symmetry) {
      Value[] image = new Value[state.length];
      int order = 0;
      for (int i = 0; i < state.length && order <= 0; i++) {
        image[i] = permutation.apply(state[i]);
        order = order != 0 ? order : ValueOrder.compare(image[i], least[i]);
      }
      least = order < 0 ? image : least;
    }
    return least;
  }
}
