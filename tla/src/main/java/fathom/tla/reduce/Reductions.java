package fathom.tla.reduce;

import fathom.tla.compile.part.Part;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;

/** Chooses the {@link Reduction} that a config asks for. */
public final class Reductions {
  private Reductions() {}

  public static Reduction of(ExplorationPlan plan, StateCursor cursor) {
    ExplorationPlan searched = plan.searched();
    if (searched != null) {
      StateCursor normal = StateCursor.muted(searched);
      return new NormalFormReduction(cursor, searched, of(searched, normal));
    }
    if (!plan.symmetry().isTrivial()) {
      return new SymmetryReduction<>(cursor, plan, plan.symmetry().newCanonizer());
    }
    return plan.parts(Part.Role.VIEW).isEmpty()
        ? new Reduction.None(cursor)
        : new ViewReduction(cursor, plan);
  }
}
