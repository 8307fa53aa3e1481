package fathom.coordinator.search;

import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Round;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.Witness;
import java.util.List;
import java.util.function.Supplier;

/**
 * The rounds that route the initial states. One thread begins alone. If it finds that they are
 * many, all threads of all workers take a share each, and only those are counted. If the shares do
 * not add up, one thread lists the states after all.
 *
 * @param found takes the findings, which are those of a single thread in any case
 * @param onRouted follows once every state is on its way
 * @param onError follows if a share meets an error in the initial predicate. Which states were
 *     routed then depends on the threads, so none is to be counted.
 */
record Seeding(
    EpochContext context,
    ShortestViolations found,
    Supplier<Round<?>> onRouted,
    Supplier<Round<?>> onError) {
  Round<?> start() {
    return alone(Command.Seed.Scope.FEW);
  }

  private Round<?> alone(Command.Seed.Scope scope) {
    return Round.one(
        new Command.Seed(context.epoch(), scope),
        Report.Seeded.class,
        reports -> {
          boolean isComplete = reports.get(0).isComplete();
          count(reports, isComplete);
          if (!isComplete) {
            return share();
          }
          found.add(reports.get(0).routed().witnesses(), 0);
          return onRouted.get();
        });
  }

  private Round<?> share() {
    return Round.all(
        context.workers(),
        worker -> new Command.Seed(context.epoch(), Command.Seed.Scope.SHARE),
        Report.Seeded.class,
        reports -> {
          List<Witness> witnesses =
              reports.stream().flatMap(report -> report.routed().witnesses().stream()).toList();
          long division = reports.get(0).division();
          boolean addsUp =
              !hasError(witnesses)
                  && reports.stream().allMatch(it -> it.isComplete() && it.division() == division);
          count(reports, addsUp);
          return witnesses.isEmpty() ? goOn(addsUp) : diagnose(addsUp);
        });
  }

  /** The shares may have put off the invariants, or gone on past an error. */
  private Round<?> diagnose(boolean addsUp) {
    return Round.one(
        new Command.Diagnose(context.epoch(), 0),
        Report.Diagnosed.class,
        reports -> {
          found.add(reports.get(0).witnesses(), 0);
          return hasError(reports.get(0).witnesses()) ? onError.get() : goOn(addsUp);
        });
  }

  private Round<?> goOn(boolean addsUp) {
    return addsUp ? onRouted.get() : alone(Command.Seed.Scope.ALL);
  }

  private static boolean hasError(List<Witness> witnesses) {
    return witnesses.stream().anyMatch(witness -> !witness.finding().stepped());
  }

  /** States that will be routed again are still candidates, but do not count as generated. */
  private void count(List<Report.Seeded> reports, boolean isFinal) {
    for (int worker = 0; worker < reports.size(); worker++) {
      Report.Expanded routed = reports.get(worker).routed();
      if (isFinal) {
        context.counts().expanded(worker, routed);
      } else {
        context.counts().sent(routed.sent());
      }
    }
  }
}
