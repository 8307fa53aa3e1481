package fathom.tla.step;

import fathom.model.Finding;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.state.Layout;
import fathom.tla.value.symmetry.Symmetry;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all explorers of a model share.
 *
 * @param checksEverySuccessor whether the invariants are checked in successors that may be merged
 *     with a visited state, because they can tell the two apart
 * @param searched for a plan that replays on whole states, the plan that stored normal forms
 */
public record ExplorationPlan(
    CompiledSpec spec,
    Layout layout,
    Symmetry symmetry,
    ErrorReporter errors,
    boolean checksDeadlock,
    boolean memoizes,
    boolean checksEverySuccessor,
    @Nullable ExplorationPlan searched) {

  /** Returns the plan that takes this one's paths through whole states, as a trace shows them. */
  public ExplorationPlan onWholeStates() {
    return spec.form() == null
        ? this
        : new ExplorationPlan(
            spec.with(null),
            layout,
            symmetry,
            errors,
            checksDeadlock,
            memoizes,
            checksEverySuccessor,
            this);
  }

  public List<Part> parts(Part.Role role) {
    return spec.parts(role);
  }

  /** Returns the same plan without some safety rules, each given by its {@link Finding#rule}. */
  public ExplorationPlan withoutRules(Set<String> rules) {
    return new ExplorationPlan(
        spec.without(part -> part.role().isRule() && rules.contains(part.name())),
        layout,
        symmetry,
        errors,
        checksDeadlock && !rules.contains(Finding.NO_DEADLOCK),
        memoizes,
        checksEverySuccessor,
        searched);
  }

  /**
   * Returns the unit in which a thread divides its budget among its caches. They take 18 such
   * shares, and the other half of the budget is for its table of values.
   */
  public long cacheShare(long budgetBytes) {
    return memoizes ? budgetBytes / 36 : 0;
  }

  /** Whether the steps and the temporal atoms depend on nothing but the state. */
  public boolean isPure() {
    return spec.parts().stream().allMatch(Part::isPure)
        && spec.temporal().atoms().stream().allMatch(atom -> atom.part().isPure());
  }

  /** Says of each slot whether its value counts in a fingerprint. Without a view, all do. */
  public boolean[] viewedSlots() {
    boolean hasView = !parts(Part.Role.VIEW).isEmpty();
    boolean[] viewed = new boolean[layout.slots()];
    for (int slot = 0; slot < viewed.length; slot++) {
      viewed[slot] = !hasView || spec.viewed().contains(layout.variableOf(slot));
    }
    return viewed;
  }

  public boolean checksLiveness() {
    return !spec.temporal().liveness().isEmpty();
  }
}
