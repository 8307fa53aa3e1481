package fathom.protocol.api;

import fathom.protocol.Recovery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search's progress, as the user sees it.
 *
 * @param seconds how long the search has run
 * @param chart the new states at each depth; in a deep search, the most of each {@code chartStride}
 *     depths in a row
 * @param estimate null while the levels allow none
 * @param simulation null for a search; a simulation has no distinct states, frontier or chart
 * @param cycles null unless the search is checking for cycles
 * @param checkpoints the latest, oldest first; a fault would take the search back to the last
 */
public record ProgressSnapshot(
    int depth,
    long distinct,
    long generated,
    long frontier,
    double seconds,
    long generatedPerSecond,
    List<Long> chart,
    int chartStride,
    @Nullable Estimate estimate,
    @Nullable Cycles cycles,
    List<Worker> workers,
    List<Commit> checkpoints,
    List<Recovery> recoveries,
    @Nullable Sampled simulation) {
  /** A search that has not begun. */
  public static final ProgressSnapshot NONE =
      new ProgressSnapshot(
          0, 0, 0, 0, 0, 0, List.of(), 1, null, null, List.of(), List.of(), List.of(), null);

  /** A simulation that has not begun. */
  public static final ProgressSnapshot NONE_SAMPLED =
      new ProgressSnapshot(
          0,
          0,
          0,
          0,
          0,
          0,
          List.of(),
          1,
          null,
          null,
          List.of(),
          List.of(),
          List.of(),
          new Sampled(0, 0, 0));

  /** The largest of each {@code groupSize} levels in a row. */
  public static List<Long> condense(List<Long> levels, int groupSize) {
    List<Long> most = new ArrayList<>();
    for (int from = 0; from < levels.size(); from += groupSize) {
      most.add(Collections.max(levels.subList(from, Math.min(levels.size(), from + groupSize))));
    }
    return most;
  }

  /** The counts alone, which are all that is kept in memory of a job at rest. */
  public ProgressSnapshot counts() {
    return new ProgressSnapshot(
        depth,
        distinct,
        generated,
        frontier,
        seconds,
        0,
        List.of(),
        1,
        null,
        null,
        List.of(),
        List.of(),
        recoveries,
        simulation == null ? null : new Sampled(simulation.behaviours(), simulation.steps(), 0));
  }

  /** The same, for a search that ran for so many seconds before it was resumed. */
  public ProgressSnapshot after(double earlier) {
    return new ProgressSnapshot(
        depth,
        distinct,
        generated,
        frontier,
        earlier + seconds,
        generatedPerSecond,
        chart,
        chartStride,
        estimate,
        cycles,
        workers,
        checkpoints,
        recoveries,
        simulation);
  }

  /**
   * A checkpoint that has been committed.
   *
   * @param secondsAgo null if it is from before the job was last started or resumed
   */
  public record Commit(int depth, @Nullable Long secondsAgo) {}

  /** How far a simulation is. */
  public record Sampled(long behaviours, long steps, long stepsPerSecond) {}

  /** A quantity that is thought to lie between two figures. */
  public record Range(long low, long high) {}

  /**
   * Where the search is heading.
   *
   * @param secondsLeft null until its rate is known
   */
  public record Estimate(Range distinct, @Nullable Range secondsLeft) {}

  /**
   * One worker's part.
   *
   * @param memoryBytes the most that its process has held during the job
   */
  public record Worker(
      String name, long distinct, long generatedPerSecond, long memoryBytes, long diskBytes) {}

  /**
   * A check for fair cycles.
   *
   * @param stage {@code linking}, {@code reaching}, {@code narrowing} or {@code tracing}
   * @param states how many it covers
   * @param atCase which of the cases of all the liveness properties it is at, from 1
   * @param suspects how many nodes of the product graph may still lie on a cycle of this case
   * @param steps how many edges it has taken
   */
  public record Cycles(
      String stage,
      long states,
      String property,
      int atCase,
      int cases,
      long suspects,
      long steps) {}
}
