package fathom.tla.simulate;

import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.external.ReachedState;
import fathom.tla.serial.Violation;
import fathom.tla.step.ExplorationPlan;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The random behaviours of a spec in which one can depend on those before it, as through a
 * register. None can be run again by itself, so the one walker keeps its paths, and they are not
 * shortened.
 */
public final class SerialSimulator implements Simulator {
  private final Supplier<ExplorationPlan> lazyPlan;
  private final Supplier<TraceBuilder> lazyTraces;
  private final int maxDepth;
  private @Nullable SerialWalker walker;

  /** It asks for the plan only once it runs, by when the assumptions have been checked. */
  public SerialSimulator(
      Supplier<ExplorationPlan> lazyPlan, Supplier<TraceBuilder> lazyTraces, int maxDepth) {
    this.lazyPlan = lazyPlan;
    this.lazyTraces = lazyTraces;
    this.maxDepth = maxDepth;
  }

  @Override
  public boolean isSerial() {
    return true;
  }

  @Override
  public Walker newWalker(long budgetBytes) {
    walker = new SerialWalker(lazyPlan.get(), maxDepth, budgetBytes);
    return walker;
  }

  @Override
  public boolean hasExited() {
    return lazyPlan.get().spec().runtime().externals().exits;
  }

  @Override
  public Retraced retrace(long behaviour, @Nullable String goal) {
    SerialWalker walked = Objects.requireNonNull(walker);
    Violation found =
        goal == null ? walked.violation() : Violation.reaching(goal, walked.pathTo(goal));
    ReachedState last = found.last();
    Trace trace = found.trace(lazyPlan.get(), lazyTraces.get());
    return new Retraced(found.finding(), trace, last == null ? 0 : last.depth);
  }
}
