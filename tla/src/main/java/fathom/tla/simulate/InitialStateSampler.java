package fathom.tla.simulate;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.expand.StepInspector;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.runtime.SetSampling;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Hashes;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The initial states of a simulation. They are listed and checked once, as far as a bounded effort
 * goes. If they are too many to keep, each behaviour draws its own: it runs the initial predicate
 * with one random element of each set that a variable or a quantifier ranges over.
 */
public final class InitialStateSampler {
  private static final int MOST_KEPT = 1 << 16;
  private static final int MOST_LISTED = 1 << 20;

  /** Bounds the listing of a predicate that rejects most of what it tries. */
  private static final int MOST_ELEMENTS = 1 << 24;

  /** After so many draws that the predicate rejects, one of the kept states is used. */
  private static final int FEW_DRAWS = 64;

  private static final int MOST_DRAWS = 1 << 20;
  private static final long BUDGET_BYTES = 16L << 20;

  private final Reservoir listed = new Reservoir(MOST_KEPT, 0);
  private final boolean isWhole;
  private int states;
  private int elements;

  InitialStateSampler(ExplorationPlan plan) {
    isWhole = list(new SimulationStepper(plan, BUDGET_BYTES)) && listed.count <= MOST_KEPT;
  }

  /** Ends a listing that has taken too much. */
  private static final class TooMany extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private boolean list(SimulationStepper stepper) {
    stepper.cursor.context.environment().narrow(this::countElements);
    try {
      listed.gather(
          stepper,
          () -> {
            if (++states > MOST_LISTED || listed.fault != null) {
              throw new TooMany();
            }
          });
      return true;
    } catch (TooMany e) {
      return false;
    }
  }

  private SetValue countElements(SetValue set) {
    SetValue base = SetSampling.unfiltered(set);
    if (base.hasMoreThan(MOST_ELEMENTS - elements)) {
      throw new TooMany();
    }
    elements += base.size();
    return set;
  }

  /** Whether there is neither an initial state nor a fault. */
  boolean isEmpty() {
    return isWhole && listed.count == 0 && listed.fault == null;
  }

  /** Returns the initial states that were kept. */
  List<Value[]> kept() {
    return listed.kept;
  }

  /**
   * Makes a random initial state the stepper's current one, or returns what is wrong with one.
   *
   * @throws SpecException if none can be found
   */
  StepInspector.@Nullable Fault draw(SimulationStepper stepper, long salt) {
    Reservoir reservoir = listed;
    if (!isWhole && listed.fault == null) {
      reservoir = drawAfresh(stepper, salt);
    }
    if (reservoir.fault == null) {
      int index = (int) Long.remainderUnsigned(salt, reservoir.kept.size());
      stepper.load(reservoir.kept.get(index), 1);
    }
    return reservoir.fault;
  }

  private Reservoir drawAfresh(SimulationStepper stepper, long salt) {
    EvalEnvironment environment = stepper.cursor.context.environment();
    var random = new SplittableRandom(salt);
    var drawn = new Reservoir(1, ~salt);
    environment.narrow(set -> SetSampling.draw(set, 1, random));
    for (int tries = listed.count > 0 ? FEW_DRAWS : MOST_DRAWS; tries > 0; tries--) {
      drawn.gather(stepper, () -> {});
      if (drawn.count > 0 || drawn.fault != null) {
        break;
      }
    }
    environment.narrow(UnaryOperator.identity());
    if (drawn.count == 0 && drawn.fault == null && listed.count == 0) {
      throw new SpecException(
          Outcome.UNSUPPORTED,
          "the initial predicate has too many candidates to list, and none of a million that were"
              + " drawn satisfies it and the constraints",
          null);
    }
    return drawn.count > 0 || drawn.fault != null ? drawn : listed;
  }

  /** A uniform sample of the states that an initial predicate gives, and its first fault. */
  private static final class Reservoir {
    final List<Value[]> kept = new ArrayList<>();
    int count;
    StepInspector.@Nullable Fault fault;
    private final int capacity;
    private final long salt;

    Reservoir(int capacity, long salt) {
      this.capacity = capacity;
      this.salt = salt;
    }

    void gather(SimulationStepper stepper, Runnable beforeState) {
      stepper.inspector.initialStates(
          new StepInspector.Listener() {
            @Override
            public void state(String action, long high, int low, long rank) {
              keep(stepper.cursor);
            }

            @Override
            public void fault(StepInspector.Fault found) {
              fault = fault == null ? found : fault;
            }
          },
          () -> {
            beforeState.run();
            stepper.trim();
            return stepper.rules.invariantsSurelyHold();
          });
    }

    private void keep(StateCursor cursor) {
      count++;
      long place = Long.remainderUnsigned(Hashes.highTerm(count, salt), count);
      if (kept.size() < capacity) {
        kept.add(cursor.values());
      } else if (place < capacity) {
        kept.set((int) place, cursor.values());
      }
    }
  }
}
