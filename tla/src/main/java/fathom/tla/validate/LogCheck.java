package fathom.tla.validate;

import fathom.model.Finding;
import fathom.model.LogResult;
import fathom.model.LogResult.Status;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.data.DataSource;
import fathom.tla.data.LogLines;
import fathom.tla.data.TextLines;
import fathom.tla.explain.MismatchExplainer;
import fathom.tla.external.Externals;
import fathom.tla.external.LogCursor;
import fathom.tla.external.ReachedState;
import fathom.tla.serial.QueueSearch;
import fathom.tla.serial.Violation;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The search for one log, and its answer. A log is accepted if the spec's own rules hold and some
 * behaviour consumes every line. Deadlock is not checked, since every log ends in one.
 */
final class LogCheck {
  /** A search that has read no entry of any file in so many states is not of a log. */
  private static final int MAX_STATES_WITHOUT_LOG = 1000;

  private final Input input;
  private final TlaModel model;
  private final CompiledSpec compiled;
  private final Externals externals;
  private final LogCursor cursor;
  private final LogProgress progress = new LogProgress();
  private final LogConsumption consumption;

  /**
   * What is to be checked.
   *
   * @param runs makes a run of the spec in which some entries of the log come twice
   * @param log its path; null for whichever file the spec steps through
   */
  record Input(
      Spec spec,
      Function<Set<LogLines.Origin>, CompiledSpec> runs,
      Supplier<Compiler> probing,
      DataSource data,
      @Nullable String log,
      long budgetBytes,
      BooleanSupplier stops) {}

  LogCheck(Input input, Set<LogLines.Origin> repeated) {
    this.input = input;
    compiled = input.runs().apply(repeated);
    model = TlaModels.of(input.spec(), compiled);
    externals = compiled.runtime().externals();
    cursor = Objects.requireNonNull(externals.log);
    consumption = new LogConsumption(cursor, input.spec().names().contains("level"));
  }

  LogResult run() {
    try {
      model.checkAssumptions();
    } catch (SpecException e) {
      return e.outcome() == Outcome.ASSUMPTION
          ? broken(e)
          : LogResult.failed(e.outcome(), e.problem());
    }
    QueueSearch search = search(true);
    if (search == null) {
      return unanswered("the search was given up");
    }
    Violation violation = search.violations().stream().findFirst().orElse(null);
    boolean hasNoEntry = cursor.lines().first() == null;
    if (violation != null
        && violation.problem() != null
        && (violation.last() == null || hasNoEntry)) {
      return LogResult.failed(violation.finding().outcome(), violation.problem());
    } else if (hasNoEntry) {
      return unanswered("the spec has read no entry from " + input.log());
    } else if (violation != null) {
      return violated(violation, search);
    }
    try {
      model.checkPostconditions(
          externals.counters.distinct, externals.counters.generated, externals.counters.diameter);
    } catch (SpecException e) {
      if (e.outcome() != Outcome.POSTCONDITION) {
        return LogResult.failed(e.outcome(), e.problem());
      }
      return isStuck() ? stuck(finding(e.outcome())) : broken(e);
    }
    return passed();
  }

  /** Returns the search once it has ended, or null if it was given up. */
  private @Nullable QueueSearch search(boolean endsAtBrokenRule) {
    var search =
        new QueueSearch(
            model.plan(),
            Integer.MAX_VALUE,
            rule -> endsAtBrokenRule,
            input.budgetBytes(),
            this::add);
    while (search.step()) {
      boolean isNoLog =
          input.log() == null
              && cursor.reads() == 0
              && externals.counters.distinct > MAX_STATES_WITHOUT_LOG;
      if (isNoLog || input.stops().getAsBoolean()) {
        return null;
      }
    }
    if (externals.exits) {
      addQueued(search);
    }
    return search;
  }

  private void add(ReachedState state, List<LogCursor.Position> selected) {
    progress.add(state);
    consumption.add(state, selected);
  }

  /** A spec may end the search as soon as it finds the last state, before that is expanded. */
  private void addQueued(QueueSearch search) {
    for (ReachedState state : search.queued()) {
      consumption.addStepTo(state);
      if (consumption.mayBeEnd(state)) {
        cursor.record(true);
        search.mayHaveSteps(state);
        cursor.record(false);
        consumption.add(state, cursor.take());
      }
    }
  }

  /** Whether the search has run out of states, with an entry that none gets past. */
  private boolean isStuck() {
    LogCursor.Position furthest = progress.furthest();
    return externals.counters.distinct == 0
        || (externals.counters.queue == 0
            && furthest != null
            && !consumption.isConsumed()
            && progress.leavers().stream().allMatch(it -> consumption.staysAt(it, furthest)));
  }

  /** The spec's rules hold, but they need not be about the log, so they accept nothing. */
  private LogResult passed() {
    LogCursor.Position furthest = progress.furthest();
    if (consumption.isConsumed() || getsPastInLongerLog()) {
      LogLines.Origin unread = consumption.unread();
      return unread == null
          ? result(Status.ACCEPTED, null, null, null, null, List.of())
          : unanswered("no step looks at the part of the log that ends at line " + unread.line());
    } else if (isStuck()) {
      return stuck(null);
    } else if (furthest != null && (externals.exits || furthest.remaining() > 0)) {
      return unanswered(
          (externals.exits
                  ? "the spec ended the search at line "
                  : "the spec reads no further than line ")
              + furthest.origin().line());
    }
    return unanswered(
        "no rule is broken, but no state has an index that is past the end of the log: fathom check"
            + " gives the verdict of the config's rules alone");
  }

  /**
   * A step on the last entry may leave the index where it is and set a flag, and so may one that
   * matches nothing. To tell them apart, the search is made again with that entry twice. It has
   * matched if the same action then leads on to the copy.
   */
  private boolean getsPastInLongerLog() {
    Set<LogLines.Origin> last = consumption.lastEntries();
    // A second search would write the spec's files a second time.
    boolean writes = input.spec().inputs().outputDirectory() != null;
    if (last.isEmpty() || consumption.lastActions().isEmpty() || writes) {
      return false;
    }
    try {
      var longer = new LogCheck(input, last);
      longer.model.checkAssumptions();
      return longer.search(false) != null
          && longer.consumption.isConsumedBy(consumption.lastActions()::contains);
    } catch (SpecException e) {
      return false;
    }
  }

  private LogResult violated(Violation violation, QueueSearch search) {
    Finding finding = violation.finding();
    ReachedState last = Objects.requireNonNull(violation.last());
    if (finding.outcome() == Outcome.LIVENESS) {
      return isStuck()
          ? stuck(finding)
          : result(Status.REJECTED, finding, null, last.position, null, List.of());
    }
    // The step that led to the last state was taken on its parent's line.
    LogCursor.Position position = last.position;
    if (finding.stepped()) {
      position = last.parent == null ? null : last.parent.position;
    }
    if (violation.problem() != null) {
      Status status = finding.outcome() == Outcome.ASSERTION ? Status.REJECTED : Status.FAILED;
      return result(status, finding, violation.problem(), position, null, List.of());
    }
    LogCursor.Position own = positionReadBy(Objects.requireNonNull(violation.part()), last);
    if (own != null && !search.mayHaveSteps(last)) {
      return result(Status.REJECTED, finding, null, own, mismatch(List.of(last)), List.of());
    }
    List<Trace.Reason> reasons = model.reasons(finding, last);
    return result(Status.REJECTED, finding, null, own != null ? own : position, null, reasons);
  }

  /** An invariant may itself be about the next line, as one that asks for an enabled step is. */
  private LogCursor.@Nullable Position positionReadBy(Part rule, ReachedState state) {
    if (rule.role() != Part.Role.INVARIANT) {
      return null;
    }
    StateCursor reader = StateCursor.muted(model.plan());
    reader.load(state.state, state.depth);
    cursor.record(true);
    try {
      reader.holds(rule);
    } catch (EvalError | StackOverflowError e) {
      // What it has read until then still tells the line.
    }
    cursor.record(false);
    return cursor.take().stream().findFirst().orElse(null);
  }

  private LogResult stuck(@Nullable Finding finding) {
    if (externals.counters.distinct == 0) {
      var none = new LogResult.Mismatch(List.of(), List.of());
      LogResult.Line first = line(Objects.requireNonNull(cursor.lines().first()));
      return new LogResult(Status.REJECTED, finding, null, first, none, List.of(), 0);
    }
    LogResult.Mismatch mismatch = mismatch(progress.states());
    return result(Status.REJECTED, finding, null, progress.furthest(), mismatch, List.of());
  }

  /** A rejection that cannot be explained still has its line and its state. */
  private LogResult.Mismatch mismatch(List<ReachedState> states) {
    ExplorationPlan plan = model.plan();
    try {
      CompiledSpec withProbes = input.probing().get().instantiate(compiled.runtime());
      return new MismatchExplainer(withProbes, plan).explain(states);
    } catch (SpecException | LinkageError | StackOverflowError e) {
      return new LogResult.Mismatch(MismatchExplainer.variables(states.get(0), plan), List.of());
    }
  }

  private LogResult broken(SpecException failure) {
    return result(
        Status.REJECTED, finding(failure.outcome()), failure.problem(), null, null, List.of());
  }

  private static Finding finding(Outcome outcome) {
    return new Finding(outcome, outcome.verdict(), "", false);
  }

  private static LogResult unanswered(String reason) {
    return LogResult.failed(Outcome.UNSUPPORTED, new Problem(reason, null, List.of()));
  }

  private LogResult result(
      Status status,
      @Nullable Finding finding,
      @Nullable Problem problem,
      LogCursor.@Nullable Position position,
      LogResult.@Nullable Mismatch mismatch,
      List<Trace.Reason> reasons) {
    LogResult.Line line = position == null ? null : line(position.origin());
    return new LogResult(
        status, finding, problem, line, mismatch, reasons, externals.counters.distinct);
  }

  private LogResult.Line line(LogLines.Origin origin) {
    var text = new StringBuilder();
    TextLines.forEach(
        Objects.requireNonNull(input.data().read(origin.file())),
        (line, number) -> text.append(number == origin.line() ? line.strip() : ""));
    return new LogResult.Line(origin.file(), origin.line(), text.toString());
  }
}
