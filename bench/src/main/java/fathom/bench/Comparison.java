package fathom.bench;

import fathom.bench.Measurement.Ending;
import fathom.bench.Measurement.Side;
import fathom.bench.Workload.SameCounts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The two checkers' measurements of one workload, and what follows from them. */
record Comparison(Workload workload, Optional<Measurement> tlc, Optional<Measurement> fathom) {

  enum Agreement {
    EQUAL("equal"),
    ORDER_DEPENDENT("depend on order"),
    TLC_UNFINISHED("TLC unfinished"),
    ONE_SIDED("not compared"),
    DIFFERENT("DIFFER"),
    FAILED("RUN FAILED");

    final String text;

    Agreement(String text) {
      this.text = text;
    }

    boolean isFault() {
      return this == DIFFERENT || this == FAILED;
    }
  }

  /** Leaves out the runs from before a change to the workload's bounds. */
  static Comparison latest(Workload workload, List<Measurement> oldestFirst) throws IOException {
    String model = workload.digest();
    List<Measurement> runs =
        oldestFirst.stream()
            .filter(run -> run.workload().equals(workload.name()) && model.equals(run.model()))
            .toList();
    return new Comparison(workload, last(Side.TLC, runs), last(Side.FATHOM, runs));
  }

  private static Optional<Measurement> last(Side side, List<Measurement> runs) {
    return runs.stream().filter(run -> run.side() == side).reduce((earlier, later) -> later);
  }

  /** Returns TLC's run, if it can stand for a new one on this many cores. */
  Optional<Measurement> reusableTlc(int cores) {
    return tlc.filter(run -> run.ending() != Ending.FAILED && run.cores() == cores);
  }

  List<Measurement> runs() {
    return Stream.concat(tlc.stream(), fathom.stream()).toList();
  }

  Agreement agreement() {
    if (runs().stream().anyMatch(run -> run.ending() == Ending.FAILED)) {
      return Agreement.FAILED;
    }
    if (tlc.isEmpty() || fathom.isEmpty()) {
      return Agreement.ONE_SIDED;
    }
    if (workload.sameCounts() == SameCounts.NONE) {
      return Agreement.ORDER_DEPENDENT;
    }
    Counts theirs = tlc.get().counts();
    Counts ours = fathom.get().counts();
    if (tlc.get().ending() == Ending.CAPPED) {
      return theirs.distinct() <= ours.distinct() ? Agreement.TLC_UNFINISHED : Agreement.DIFFERENT;
    }
    // Not the depth: with several workers TLC's search is not strictly breadth-first.
    boolean equal =
        theirs.distinct() == ours.distinct()
            && (workload.sameCounts() == SameCounts.DISTINCT
                || theirs.generated() == ours.generated());
    return equal ? Agreement.EQUAL : Agreement.DIFFERENT;
  }

  /** TLC's wall time over Fathom's, if both got a right answer on the same number of cores. */
  Optional<Double> speedup() {
    if (tlc.isEmpty() || fathom.isEmpty() || agreement().isFault()) {
      return Optional.empty();
    }
    return tlc.get().cores() == fathom.get().cores()
        ? Optional.of(tlc.get().usage().wallSeconds() / fathom.get().usage().wallSeconds())
        : Optional.empty();
  }
}
