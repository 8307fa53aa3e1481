package fathom.coordinator.search;

import fathom.coordinator.round.Barrier;
import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Exploration;
import fathom.coordinator.round.Round;
import fathom.coordinator.round.SearchCounts;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.SerialSearch;
import fathom.protocol.Result.Violation;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SerialSearch} on the first worker, a slice at a time. Its checkpoints hold the job and
 * the counts, but no state. After a fault the search starts again, and takes the same course.
 */
public final class SerialDriver implements Exploration {
  private final EpochContext context;
  private final Model.Description model;
  private final SearchCounts counts;
  private final Barrier barrier;
  private final List<String> approximations = new ArrayList<>();
  private boolean isCatchingUp;
  private boolean isExhaustive;

  public SerialDriver(EpochContext context, Model.Description model) {
    this.context = context;
    this.model = model;
    counts = context.counts();
    barrier = context.barrier();
    isCatchingUp = context.start() != null;
  }

  @Override
  public Round<?> start(Report.Loaded loaded, @Nullable CheckpointLocation site) {
    return Round.one(
        new Command.CheckAssumptions(context.epoch()),
        Report.Done.class,
        done -> barrier.restored(true, this::slice));
  }

  @Override
  public Checkpoint checkpoint(Sections sections) {
    return Checkpoint.ofCounts(counts.forCheckpoint(context.job().maxDepth()), sections);
  }

  /** More workers would not help, and a new epoch would lose all the work. */
  @Override
  public boolean isAtRest() {
    return false;
  }

  @Override
  public boolean isCatchingUp() {
    return isCatchingUp;
  }

  @Override
  public boolean isExhaustive() {
    return isExhaustive;
  }

  @Override
  public List<String> approximations() {
    return approximations;
  }

  private Round<?> slice() {
    return Round.one(
        new Command.SearchSerially(context.epoch(), context.sliceMillis()),
        Report.SearchedSerially.class,
        reports -> afterSlice(reports.get(0).progress()));
  }

  private Round<?> afterSlice(SerialSearch.Progress progress) {
    SerialSearch.Ending ending = progress.ending();
    isCatchingUp &= ending == null && progress.generated() <= counts.generated();
    if (!isCatchingUp) {
      counts.replace(progress);
    }
    if (ending == null) {
      return counts.depth() == 0 ? slice() : barrier.pass(false, this::slice);
    }
    List<Violation> traces =
        ending.traces().stream().map(it -> new Violation(it.finding(), it.trace())).toList();
    if (!traces.isEmpty() && traces.get(0).finding().outcome() != Outcome.REACH) {
      isExhaustive = ending.exhaustive();
      return barrier.conclude(Verdict.of(traces.get(0).finding().outcome()), traces);
    } else if (ending.bounded()) {
      return concludeWithoutViolation(Verdict.BOUNDED, ending, traces);
    }
    return Round.one(
        new Command.CheckPostconditions(
            context.epoch(), counts.distinct(), counts.generated(), counts.depth()),
        Report.Done.class,
        done -> concludeWithoutViolation(Verdict.OK, ending, traces));
  }

  private Round<?> concludeWithoutViolation(
      Verdict verdict, SerialSearch.Ending ending, List<Violation> goals) {
    approximations.addAll(Approximations.of(model, counts.coverage(), ending.lacksFairBehaviour()));
    approximations.addAll(ending.approximations());
    boolean isMissing = !counts.coverage().missing(model.goals()).isEmpty();
    return barrier.conclude(isMissing ? Verdict.of(Outcome.REACH) : verdict, goals);
  }
}
