package fathom.model;

/**
 * What some random behaviours add up to. The order in which they are added makes no difference.
 *
 * @param behaviours how many were begun
 * @param steps the steps that they took
 * @param squaredSteps the sum of the square of each one's steps, for their variance
 * @param generated their initial states, and every successor that was checked, taken or not
 * @param depth how many states the longest has
 * @param coverage counts the steps that were taken; a reached goal's state is a behaviour's number
 */
public record Sample(
    long behaviours, long steps, long squaredSteps, long generated, int depth, Coverage coverage) {
  /** No behaviour. */
  public static final Sample NONE = new Sample(0, 0, 0, 0, 0, Coverage.NONE);

  public Sample plus(Sample other) {
    return new Sample(
        behaviours + other.behaviours,
        steps + other.steps,
        squaredSteps + other.squaredSteps,
        generated + other.generated,
        Math.max(depth, other.depth),
        coverage.plus(other.coverage));
  }
}
