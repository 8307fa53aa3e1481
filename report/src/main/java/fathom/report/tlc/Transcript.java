package fathom.report.tlc;

import static fathom.report.tlc.TlcNotation.location;
import static fathom.report.tlc.TlcNotation.now;

import fathom.model.Coverage;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.model.Trace;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.CheckReport;
import fathom.report.text.ActionTable;
import fathom.report.text.ProblemView;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import fathom.tla.replay.FirstFinding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The output that TLC's 1.7 releases would print. Each public method returns lines to print. */
public final class Transcript {
  private static final int PIECE_CHARS = 1 << 16;

  private final Style style;
  private final TraceMessages traces;
  private final StringBuilder out = new StringBuilder();

  private boolean hasShownModuleError;
  private boolean hasShownInitialStates;

  /** Takes the text so far whenever that has grown long; null before the closing. */
  private @Nullable Consumer<String> overflow;

  /** What TLC's {@code -tool}, {@code -difftrace}, {@code -coverage} and {@code -nowarning} set. */
  public record Style(
      boolean isForTool, boolean showsDifferences, boolean showsCoverage, boolean showsWarnings) {}

  public Transcript(Style style) {
    this.style = style;
    traces = new TraceMessages(this::say, style.isForTool(), style.showsDifferences());
  }

  /** Begins a check, or with a seed a simulation. */
  public String opening(String version, int threads, @Nullable Long seed) {
    say(TlcMessage.VERSION, "TLC2 Version 2.18 as spoken by Fathom " + version);
    String workers = " with " + TextFormat.count(threads, "worker") + ".";
    if (seed == null) {
      say(TlcMessage.MODE, "Running breadth-first search Model-Checking" + workers);
    } else {
      say(TlcMessage.SIMULATION_MODE, "Running Random Simulation with seed " + seed + workers);
    }
    if (style.isForTool()) {
      say(TlcMessage.PARSER_START, "Starting SANY...");
    }
    return take();
  }

  /**
   * Ends the reading of the spec. An editor takes files and module errors only from this part.
   *
   * @param files each module's file by its name, the root first
   * @param error what is wrong with a module, if anything is
   */
  public String parsed(Map<String, Path> files, @Nullable Problem error) {
    out.append(TlcMessage.unmarked(SanyOutput.files(files)));
    if (error != null) {
      hasShownModuleError = true;
      out.append(
          style.isForTool()
              ? TlcMessage.unmarked(SanyOutput.errors(error, files))
              : ProblemView.render(error) + "\n");
    }
    if (style.isForTool()) {
      say(TlcMessage.PARSER_END, "SANY finished.");
    }
    say(TlcMessage.STARTING, "Starting... (" + now() + ")");
    return take();
  }

  /** Returns a line of the spec's own output, which must not pass for a message. */
  public String printed(String line) {
    return style.isForTool() ? TlcMessage.unmarked(line) : line;
  }

  public String progress(Result soFar, long queued, Duration time) {
    if (soFar.sample() != null) {
      addProgress(soFar.sample());
    } else {
      if (soFar.depth() > 0) {
        // An editor times its table of progress from this line.
        initialCounts(soFar);
      }
      addProgress(soFar.depth(), soFar.generated(), soFar.distinct(), queued, time);
    }
    return take();
  }

  /**
   * Tells how a check ended.
   *
   * @param first the violation to show, if the check has any and has not kept going
   * @param lines takes the text piece by piece, so that a trace of any length fits
   */
  public void closing(CheckReport report, @Nullable FirstFinding first, Consumer<String> lines) {
    overflow = lines;
    Result result = report.result();
    if (result.sample() != null) {
      simulation(report, result.sample(), first);
    } else if (first != null) {
      violation(report, first);
    } else if (!result.violations().isEmpty()) {
      everyViolation(report);
    } else if (result.depth() == 0 && result.verdict().exitCode() != 0) {
      error(report);
    } else {
      initialStates(result);
      if (result.verdict().passesWholeSearch()) {
        success(report);
      } else if (!result.verdict().equals(Verdict.BOUNDED)) {
        error(report);
      }
      coverage(result);
      counts(report);
    }
    // TLC would have checked them, so not even -nowarning lets this pass in silence.
    if (result.verdict().exitCode() == 0 && !report.undecided().isEmpty()) {
      say(
          TlcMessage.WARNING,
          "These temporal properties are undecided: " + String.join(", ", report.undecided()));
    }
    for (String reason : result.approximations()) {
      say(TlcMessage.WARNING, "This result is approximate. " + reason);
    }
    lines.accept(take());
  }

  /** Returns the line from which an editor learns where a trace is. */
  public String written(Path trace) {
    out.append(printed("\"CounterExample written: " + trace + "\"\n"));
    return take();
  }

  /** Returns the line that reports a file which could not be written. */
  public String failed(String reason) {
    say(TlcMessage.ERROR, reason);
    return take();
  }

  /** Returns the last line. To an editor, a check that lacks it is one that was stopped. */
  public String finished(Verdict verdict, Duration time) {
    if (!style.isForTool() || !verdict.equals(Verdict.STOPPED)) {
      say(TlcMessage.FINISHED, "Finished in " + elapsed(time) + " at (" + now() + ")");
    }
    return take();
  }

  /** Shows one trace for each rule that a search has kept going from, and then its counts. */
  private void everyViolation(CheckReport report) {
    Result result = report.result();
    initialStates(result);
    Set<String> rules = new HashSet<>();
    for (Result.Violation violation : result.violations()) {
      if (rules.add(violation.finding().rule())) {
        traces.write(violation.finding(), violation.trace());
      }
    }
    Problem fault = result.problem();
    if (fault != null
        && result.violations().stream().noneMatch(it -> fault.equals(it.trace().problem()))) {
      say(TlcMessage.ERROR, ProblemView.render(fault).stripTrailing());
    }
    if (!report.isWhole()) {
      say(TlcMessage.WARNING, "The search ended early, so other rules may be broken too.");
    }
    coverage(result);
    counts(report);
  }

  private void simulation(CheckReport report, Sample sample, @Nullable FirstFinding first) {
    boolean isSampled = report.result().verdict().equals(Verdict.SAMPLED);
    if (first != null) {
      violation(report, first);
    } else if (!isSampled) {
      error(report);
    } else if (sample.behaviours() == 0) {
      say(TlcMessage.NO_INITIAL_STATE, "There is no state satisfying the initial state predicate.");
    } else {
      clashes(report.result());
    }
    if (sample.behaviours() > 0) {
      coverage(report.result());
      addProgress(sample);
      say(
          TlcMessage.SIMULATION_COUNTS,
          "The number of states generated: %s\nSimulation using seed %s and aril 0"
              .formatted(sample.generated(), Objects.requireNonNull(report.job()).seed()));
    }
  }

  private void addProgress(Sample sample) {
    double count = (double) Math.max(1, sample.behaviours());
    double steps = (double) sample.steps() / count;
    double variance = Math.max(0, (double) sample.squaredSteps() / count - steps * steps);
    say(
        TlcMessage.SIMULATION_PROGRESS,
        style.isForTool()
            ? "Progress(%s) at %s: %s states generated, -1 distinct states found, -1 states left on queue."
                .formatted(sample.behaviours(), now(), sample.generated())
            : "Progress: %s states checked, %s traces generated (trace length: mean=%s, var(x)=%s, sd=%s)"
                .formatted(
                    sample.generated(),
                    sample.behaviours(),
                    Math.round(steps + 1),
                    Math.round(variance),
                    Math.round(Math.sqrt(variance))));
  }

  private void initialStates(Result result) {
    initialCounts(result);
    clashes(result);
  }

  private void initialCounts(Result result) {
    if (hasShownInitialStates) {
      return;
    }
    hasShownInitialStates = true;
    say(TlcMessage.COMPUTING_INITIAL, "Computing initial states...");
    long distinct = result.depth() == 0 ? 0 : result.levels().get(0);
    List<ActionTable.Row> actions = ActionTable.rows(result);
    long generated = actions.isEmpty() ? distinct : actions.get(0).steps();
    boolean repeats = generated > distinct;
    String states =
        repeats
            ? "%s states generated, with %s of them distinct".formatted(generated, distinct)
            : "%s distinct state%s generated".formatted(distinct, distinct == 1 ? "" : "s");
    say(
        repeats ? TlcMessage.INITIAL_REPEATED : TlcMessage.INITIAL,
        "Finished computing initial states: %s at %s.".formatted(states, now()));
  }

  private void clashes(Result result) {
    for (Coverage.Clash clash :
        style.showsWarnings() ? result.coverage().clashes() : List.<Coverage.Clash>of()) {
      say(
          TlcMessage.UNCHANGED,
          "The variable %s was changed while it is specified as UNCHANGED at\n%s"
              .formatted(clash.variable(), location(clash.place())));
    }
  }

  private void success(CheckReport report) {
    say(
        TlcMessage.SUCCESS,
        String.format(
            Locale.ROOT,
            """
            Model checking completed. No error has been found.
              Estimates of the probability that TLC did not check all reachable states
              because two distinct states had the same fingerprint:
              calculated (optimistic):  val = %.1E""",
            report.collisionChance()));
  }

  private void counts(CheckReport report) {
    Result result = report.result();
    if (result.verdict().equals(Verdict.BOUNDED)) {
      say(
          TlcMessage.BOUNDED_COUNTS,
          "%s states generated, %s distinct states found."
              .formatted(result.generated(), result.distinct()));
      return;
    }
    boolean isWhole = report.isWhole();
    long queued = isWhole || result.depth() == 0 ? 0 : result.levels().get(result.depth() - 1);
    totals(result.depth(), result.generated(), result.distinct(), queued, report.time());
    if (isWhole) {
      depth(result.depth());
    }
  }

  private void totals(int depth, long generated, long distinct, long queued, Duration time) {
    if (style.isForTool()) {
      addProgress(depth, generated, distinct, queued, time);
    }
    say(
        TlcMessage.COUNTS,
        "%s states generated, %s distinct states found, %s states left on queue."
            .formatted(generated, distinct, queued));
  }

  private void depth(int depth) {
    say(TlcMessage.DEPTH, "The depth of the complete state graph search is " + depth + ".");
  }

  private void addProgress(int depth, long generated, long distinct, long queued, Duration time) {
    double minutes = (double) Math.max(1, time.toMillis()) / 60_000;
    say(
        TlcMessage.PROGRESS,
        String.format(
            Locale.ROOT,
            "Progress(%d) at %s: %,d states generated (%,.0f s/min), %,d distinct states found (%,.0f ds/min), %,d states left on queue.",
            depth,
            now(),
            generated,
            (double) generated / minutes,
            distinct,
            (double) distinct / minutes,
            queued));
  }

  private void violation(CheckReport report, FirstFinding first) {
    Outcome outcome = first.finding().outcome();
    Trace trace = first.trace();
    boolean isInitial = TraceMessages.isInitial(first.finding(), trace);
    boolean isSampled = report.result().sample() != null;
    if (isSampled) {
      clashes(report.result());
    } else if (isInitial) {
      say(TlcMessage.COMPUTING_INITIAL, "Computing initial states...");
    } else {
      initialStates(report.result());
    }
    traces.write(first.finding(), trace);
    if (!isInitial && !isSampled) {
      coverage(report.result());
      boolean isLasso = outcome == Outcome.LIVENESS;
      totals(
          isLasso ? report.result().depth() : trace.steps().size(),
          first.generated(),
          first.distinct(),
          first.queued(),
          report.time());
      if (outcome != Outcome.ASSERTION && outcome != Outcome.SPEC_ERROR && !isLasso) {
        depth(trace.steps().size());
      }
    }
  }

  /** Every verdict but a pass has a line that starts with "Error", which scripts rely on. */
  private void error(CheckReport report) {
    Verdict verdict = report.result().verdict();
    Problem problem = report.result().problem();
    String details =
        problem == null ? Summary.verdict(report) : ProblemView.render(problem).stripTrailing();
    Place place = problem == null ? null : problem.place();
    if (verdict.equals(Verdict.of(Outcome.MODULE_ERROR))) {
      out.append(hasShownModuleError ? "" : TlcMessage.unmarked(details) + "\n\n");
      say(TlcMessage.PARSING_FAILED, "Parsing or semantic analysis failed.");
    } else if (verdict.equals(Verdict.of(Outcome.CONFIG_ERROR))) {
      say(TlcMessage.CONFIG_ERROR, details);
    } else if (verdict.equals(Verdict.of(Outcome.POSTCONDITION))) {
      say(TlcMessage.POSTCONDITION, details);
      if (style.isForTool()) {
        // The VS Code extension does not know that code, and drops its text.
        say(TlcMessage.ERROR, details);
      }
    } else if (!verdict.equals(Verdict.of(Outcome.ASSUMPTION))
        || problem == null
        || place == null) {
      say(TlcMessage.ERROR, details);
    } else if (problem.message().equals("the assumption is false")) {
      say(TlcMessage.ASSUMPTION_FALSE, "Assumption " + location(place) + " is false.");
    } else {
      say(
          TlcMessage.ASSUMPTION_ERROR,
          "Evaluating assumption " + location(place) + " failed.\n" + details);
    }
  }

  private void coverage(Result result) {
    if (style.showsCoverage()) {
      say(TlcMessage.COVERAGE_START, "The coverage statistics at " + now());
      TlcMessage message = TlcMessage.INITIAL_COVERAGE;
      for (ActionTable.Row row : ActionTable.rows(result)) {
        long states = result.sample() == null ? row.states() : row.steps();
        say(message, "<" + row.name() + placeOfName(row) + ">: " + states + ":" + row.steps());
        message = TlcMessage.ACTION_COVERAGE;
      }
      say(TlcMessage.COVERAGE_END, "End of statistics.");
    }
  }

  private static String placeOfName(ActionTable.Row row) {
    Place at = row.place();
    if (at == null) {
      return "";
    }
    int end = at.column() + row.name().length() - 1;
    return " " + location(new Place(at.file(), at.line(), at.column(), at.line(), end));
  }

  private String elapsed(Duration time) {
    if (style.isForTool()) {
      return time.toMillis() + "ms";
    }
    if (time.toHours() > 0) {
      return String.format(Locale.ROOT, "%02dh %02dmin", time.toHours(), time.toMinutesPart());
    }
    String minutes =
        time.toMinutes() > 0 ? String.format(Locale.ROOT, "%02dmin ", time.toMinutes()) : "";
    return minutes + String.format(Locale.ROOT, "%02ds", time.toSecondsPart());
  }

  private void say(TlcMessage message, String text) {
    out.append(message.with(text, style.isForTool()));
    if (overflow != null && out.length() >= PIECE_CHARS) {
      overflow.accept(take());
    }
  }

  private String take() {
    String text = TextFormat.lines(out.toString());
    out.setLength(0);
    return text;
  }
}
