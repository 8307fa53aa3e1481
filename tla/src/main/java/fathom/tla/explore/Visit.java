package fathom.tla.explore;

import fathom.model.Trace;
import fathom.tla.value.Value;
import org.jspecify.annotations.Nullable;

/** A state at the end of a path. It belongs to the {@link SteppedSpec} that made it. */
public final class Visit {
  final @Nullable Visit before;
  final Value[] state;
  final int depth;
  private final Trace.Step step;

  Visit(@Nullable Visit before, Value[] state, Trace.Step step) {
    this.before = before;
    this.state = state;
    this.step = step;
    depth = before == null ? 1 : before.depth + 1;
  }

  /** Returns the state, and how it was reached. */
  public Trace.Step step() {
    return step;
  }
}
