package fathom.tla.reduce;

import fathom.tla.compile.part.Part;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import java.util.List;

/** Chooses the {@link Reduction} that a config asks for. */
public final class Reductions {
  private Reductions() {}

  public static Reduction of(ExplorationPlan plan, StateCursor cursor) {
    List<Part> views = plan.parts(Part.Role.VIEW);
    if (!views.isEmpty()) {
      return new ViewReduction(cursor, views.get(0), plan.symmetry());
    }
    return plan.symmetry().isEmpty()
        ? new Reduction.None(cursor)
        : new SymmetryReduction(cursor, plan);
  }
}
