package fathom.runner.explore;

import fathom.model.Finding;
import fathom.model.LogResult;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.export.Exports;
import fathom.report.export.TraceData;
import fathom.report.text.ProblemView;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.report.trace.StepCaption;
import fathom.tla.explain.DisabledActions;
import fathom.tla.explore.GoalSearch;
import fathom.tla.explore.RuleCheck;
import fathom.tla.explore.SteppedSpec;
import fathom.tla.explore.Visit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the page's questions about one version of a spec. Each answer goes out as JSON. */
final class Answers {
  static final Duration SEARCH_TIME = Duration.ofSeconds(20);
  private static final int MAX_WATCH_CHARS = 2000;

  private final Path file;
  private final SteppedSpec spec;

  /** Where each step that has been followed leads. */
  private final Map<Edge, Visit> visits = new HashMap<>();

  private record Edge(@Nullable Visit from, StepKey step) {}

  /** The path as far as it is possible, with the keys of its steps as they are now. */
  record Followed(TraceData trace, List<StepKey> keys) {}

  record Steps(
      List<Option> options,
      Set<String> cutShort,
      List<String> errors,
      List<Explanation> broken,
      List<String> excludedBy) {}

  record Option(
      String name,
      StepKey key,
      TraceData.Effect effect,
      List<String> breaks,
      List<String> excludedBy) {}

  record Explanation(String title, List<Line> lines) {}

  record Line(int depth, String text, String place) {}

  record Disabled(String name, String place, List<Explanation> calls, int omitted) {}

  record Way(List<StepKey> keys, String message) {}

  Answers(Path file, SteppedSpec spec) {
    this.file = file;
    this.spec = spec;
  }

  /**
   * Answers a question about the part of its path that is possible.
   *
   * @throws SpecException if its expression has an error
   */
  Object to(Question question) throws IOException {
    List<Visit> path = follow(question.path());
    Visit last = path.isEmpty() ? null : path.get(path.size() - 1);
    return switch (question.kind()) {
      case TRACE -> new Followed(TraceData.of(traceOf(path, List.of())), keys(path));
      case STEPS -> steps(last);
      case DISABLED -> spec.disabled(required(last)).stream().map(Answers::disabled).toList();
      case WATCH -> watch(question.text(), path);
      case SEARCH -> search(question.text(), required(last));
      case EXPORT -> export(question.text(), path, required(last));
    };
  }

  private static Visit required(@Nullable Visit last) {
    if (last == null) {
      throw new SpecException(Outcome.SPEC_ERROR, "Choose an initial state first.", null);
    }
    return last;
  }

  private List<Visit> follow(List<StepKey> keys) {
    List<Visit> path = new ArrayList<>();
    Visit at = null;
    for (StepKey key : keys) {
      at =
          visits.computeIfAbsent(
              new Edge(at, key), edge -> spec.follow(edge.from(), key, key.knownChoices()));
      if (at == null
          || at.step().state().stream().noneMatch(it -> key.values().containsKey(it.name()))) {
        break;
      }
      path.add(at);
    }
    return path;
  }

  private static List<StepKey> keys(List<Visit> path) {
    return path.stream().map(visit -> StepKey.of(visit.step())).toList();
  }

  private static Trace traceOf(List<Visit> path, List<Trace.Reason> reasons) {
    return new Trace(path.stream().map(Visit::step).toList(), null, reasons, null, null, null);
  }

  private Steps steps(@Nullable Visit from) {
    RuleCheck rules =
        from == null ? new RuleCheck(List.of(), List.of(), List.of()) : spec.check(from);
    List<Explanation> broken = new ArrayList<>();
    for (Finding finding : rules.broken()) {
      String title = TextFormat.line(finding.name() + " is violated.");
      broken.add(new Explanation(title, lines(spec.reasons(finding, required(from)), 0)));
    }
    SteppedSpec.Successors steps = spec.successors(from);
    List<Problem> errors = Stream.concat(rules.errors().stream(), steps.errors().stream()).toList();
    return new Steps(
        steps.visits().stream().map(this::option).toList(),
        steps.cutShort(),
        errors.stream().map(ProblemView::render).toList(),
        broken,
        rules.excludedBy());
  }

  private Option option(Visit visit) {
    RuleCheck rules = spec.check(visit);
    return new Option(
        visit.step().name(),
        StepKey.of(visit.step()),
        TraceData.Effect.of(new StepCaption(visit.step(), "")),
        rules.broken().stream().map(Finding::name).toList(),
        rules.excludedBy());
  }

  private static List<Line> lines(List<Trace.Reason> reasons, int indent) {
    List<Line> lines = new ArrayList<>();
    for (Trace.Reason reason : reasons) {
      int depth = indent + reason.depth();
      boolean isFormula = !reason.formula().isEmpty();
      lines.add(
          line(depth, TraceView.describe(reason), isFormula ? reason.place().toString() : ""));
      for (Trace.Term term : isFormula ? reason.values() : List.<Trace.Term>of()) {
        lines.add(line(depth + 1, "where " + TraceView.describe(term), ""));
      }
    }
    return lines;
  }

  private static Line line(int depth, String text, String place) {
    return new Line(depth, TextFormat.line(text), TextFormat.line(place));
  }

  private static Disabled disabled(DisabledActions.Action action) {
    List<Explanation> calls = new ArrayList<>();
    for (DisabledActions.DisabledCall call : action.calls()) {
      List<Line> lines = call.stops().stream().flatMap(stop -> lines(stop).stream()).toList();
      calls.add(new Explanation(TextFormat.line(call.call()), lines));
    }
    return new Disabled(action.name(), action.place().toString(), calls, action.omitted());
  }

  private static List<Line> lines(DisabledActions.Stop stop) {
    LogResult.Candidate conjunct = stop.conjunct();
    String place = conjunct.place().toString();
    List<Line> lines = new ArrayList<>(lines(conjunct.reasons(), 0));
    if (conjunct.error() != null) {
      lines.add(line(0, conjunct.conjunct() + " has no value: " + conjunct.error(), place));
    } else if (lines.isEmpty()) {
      lines.add(line(0, conjunct.conjunct() + " is false", place));
    }
    // The conjunct is often explained by the same values.
    for (Trace.Term choice : stop.choices()) {
      String text = TextFormat.line(TraceView.describe(choice));
      if (lines.stream().noneMatch(it -> it.text().equals("where " + text))) {
        lines.add(new Line(1, "with " + text, ""));
      }
    }
    return lines;
  }

  private List<String> watch(String expression, List<Visit> path) {
    spec.prepare(expression);
    List<String> texts = new ArrayList<>();
    for (Visit visit : path) {
      String text;
      try {
        text = spec.evaluate(expression, visit);
      } catch (SpecException e) {
        text = "no value: " + e.getMessage();
      }
      texts.add(
          TextFormat.line(
              text.length() > MAX_WATCH_CHARS ? text.substring(0, MAX_WATCH_CHARS) + "..." : text));
    }
    return texts;
  }

  private Way search(String goal, Visit start) {
    GoalSearch.Answer found = spec.search(goal, start, SEARCH_TIME);
    if (found == null) {
      return new Way(List.of(), "It holds in this state.");
    }
    String states = TextFormat.count(found.states(), "state");
    String message;
    if (!found.way().isEmpty()) {
      message = "A shortest way has " + TextFormat.count(found.way().size(), "step") + ".";
    } else if (found.states() == 0) {
      message = "A search does not go on from a state that a constraint excludes.";
    } else if (found.isWhole()) {
      message = "It holds in none of the " + states + " that can be reached from here.";
    } else {
      message =
          "It does not hold within %s. The search gave up after %s: 'fathom check --reach' goes on."
              .formatted(TextFormat.count(found.steps(), "step"), states);
    }
    if (spec.hasConstraints() && found.states() > 0) {
      message += " Steps beyond the constraints were left out.";
    }
    if (spec.draws()) {
      message += " Only some values of the spec's random draws were tried.";
    }
    if (found.hasMetError()) {
      message += " Steps that end in an error were left out.";
    }
    return new Way(keys(found.way()), message);
  }

  private String export(String format, List<Visit> path, Visit last) throws IOException {
    List<Finding> broken = spec.check(last).broken();
    Violation trace =
        broken.isEmpty()
            ? new Violation(new Finding(Outcome.REACH, "", "", false), traceOf(path, List.of()))
            : new Violation(broken.get(0), traceOf(path, spec.reasons(broken.get(0), last)));
    return switch (format) {
      case "itf.json" -> Exports.itf(file, trace);
      case "md" -> Exports.markdown(trace);
      default -> TraceView.render(trace.trace(), false, 0);
    };
  }
}
