package fathom.tla.runtime;

import fathom.tla.value.FilteredSet;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Hashes;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Takes a few random elements of a set that a simulation cannot afford to list. */
public final class SetSampling {
  /** A step tries every element of a set of up to this size. */
  private static final int MAX_TRIED = 1 << 16;

  private static final int DRAWS_IN_A_STEP = 64;

  private SetSampling() {}

  /**
   * Returns the elements that a step is to try. They follow from the state, the step's seed and the
   * place in the spec, so a replay tries the same.
   */
  public static SetValue ofStep(EvalContext context, SetValue set, String place) {
    if (!unfiltered(set).hasMoreThan(MAX_TRIED)) {
      return set;
    }
    EvalEnvironment environment = context.environment();
    environment.leaveOutSteps();
    var random = new SplittableRandom(Hashes.highTerm(place.hashCode(), environment.stateKey()));
    return draw(set, DRAWS_IN_A_STEP, random);
  }

  /** Makes so many draws, of which a filter may reject any. */
  public static SetValue draw(SetValue set, int draws, SplittableRandom random) {
    SetValue base = unfiltered(set);
    if (!base.hasMoreThan(0)) {
      return FiniteSet.EMPTY;
    }
    return FiniteSet.of(
        Stream.generate(() -> base.pick(random))
            .limit(draws)
            .filter(element -> !(set instanceof FilteredSet) || set.contains(element))
            .toArray(Value[]::new));
  }

  /**
   * Strips the filters off a set, since counting a filtered set or picking from it would list it.
   */
  public static SetValue unfiltered(SetValue set) {
    return set instanceof FilteredSet filtered ? unfiltered(filtered.base()) : set;
  }
}
