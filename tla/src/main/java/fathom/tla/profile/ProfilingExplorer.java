package fathom.tla.profile;

import fathom.model.Profile;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.step.ExplorationPlan;

/** An explorer with a profiler. It is a class of its own, so that no other pays even a test. */
public final class ProfilingExplorer extends TlaExplorer {
  private final Profiler profiler;

  public ProfilingExplorer(
      ExplorationPlan plan, long budgetBytes, Mode mode, Profiler.Shared shared) {
    super(plan, budgetBytes, mode);
    profiler = new Profiler(shared, plan.spec(), cursor);
  }

  @Override
  public long initialStates(Sink sink) {
    profiler.startTiming();
    return super.initialStates(sink);
  }

  @Override
  public boolean holds() {
    profiler.visit();
    return super.holds();
  }

  @Override
  public Profile takeProfile() {
    return profiler.take();
  }
}
