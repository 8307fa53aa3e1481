package fathom.coordinator.search;

import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.function.Supplier;

/**
 * The rounds that give each worker its share of a checkpoint, and check that nothing is missing.
 *
 * @param hasEdges whether the checkpoint must hold the edges of every expanded state
 */
record Restoration(EpochContext context, LevelScheduler scheduler, boolean hasEdges) {
  Round<?> start(Checkpoint checkpoint, CheckpointLocation site, Supplier<Round<?>> then) {
    SearchCounts counts = context.counts();
    return Round.all(
        context.workers(),
        worker ->
            new Command.Restore(
                context.epoch(), site, counts.depth(), context.shares().get(worker)),
        Report.Restored.class,
        reports -> {
          boolean isWhole = counts.restored(reports, checkpoint.counts());
          scheduler.resume(reports);
          return hasEdges ? countEdges(isWhole, then) : context.barrier().restored(isWhole, then);
        });
  }

  private Round<?> countEdges(boolean isWhole, Supplier<Round<?>> then) {
    SearchCounts counts = context.counts();
    return Round.all(
        context.workers(),
        worker -> new Command.MeasureGraph(context.epoch()),
        Report.GraphMeasured.class,
        reports -> {
          long states = reports.stream().mapToLong(Report.GraphMeasured::states).sum();
          boolean hasAll = states == counts.distinct() - counts.frontier();
          return context.barrier().restored(isWhole && hasAll, then);
        });
  }
}
