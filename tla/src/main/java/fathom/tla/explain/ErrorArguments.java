package fathom.tla.explain;

import fathom.model.Finding;
import fathom.model.Problem;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.FailedCalls;
import fathom.tla.runtime.FailedCalls.Call;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.state.Layout;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds the arguments of each call to an error's chain of definitions. The search's code does not
 * keep them, so the error is brought about again in code that does. If the same error does not
 * come, the chain stays as it is.
 */
public final class ErrorArguments {
  private static final int MAX_RECURSIVE_CALLS = 4;
  private static final Pattern LINK = Pattern.compile("in (\\S+), (.*)");
  private static final Set<Part.Role> OF_STATE =
      Set.of(
          Part.Role.INVARIANT,
          Part.Role.INITIAL_PROPERTY,
          Part.Role.CONSTRAINT,
          Part.Role.GOAL,
          Part.Role.VIEW_COMPONENT);

  private final Spec spec;
  private final SpecRuntime runtime;
  private @Nullable CompiledSpec compiled;

  public ErrorArguments(Spec spec, SpecRuntime runtime) {
    this.spec = spec;
    this.runtime = runtime;
  }

  /** Takes an error in a part that reads no state, such as an assumption. */
  public Problem ofConstant(Problem problem, Part failed) {
    return rerun(
        problem,
        code -> {
          EvalContext context = muted(code);
          return new Rerun(
              context,
              part -> part.role() == failed.role() && part.place().equals(failed.place()),
              part -> context.evaluate(part.code()));
        });
  }

  /**
   * Takes an error at the end of a path.
   *
   * @param before null if the path has fewer than two states
   * @param last null if it has none
   */
  Problem ofState(
      Problem problem,
      Finding finding,
      Layout layout,
      Value @Nullable [] before,
      Value @Nullable [] last,
      int depth) {
    return rerun(
        problem,
        code -> {
          if (last == null) {
            EvalContext context = muted(code);
            return new Rerun(
                context,
                part -> part.role() == Part.Role.INITIAL_PREDICATE,
                part -> context.initialize(part.code(), () -> {}));
          }
          StateCursor cursor =
              StateCursor.muted(
                  new ExplorationPlan(
                      code, layout, Symmetry.NONE, errors(code), false, false, false, null));
          return new Rerun(
              cursor.context,
              part ->
                  part.role() == Part.Role.ACTION
                      ? !finding.stepped() && part.name().equals(finding.action())
                      : OF_STATE.contains(part.role()) || part.role().isOfStep(),
              part -> run(part, cursor, before, last, depth));
        });
  }

  private static void run(
      Part part, StateCursor cursor, Value @Nullable [] before, Value[] last, int depth) {
    cursor.load(last, depth);
    if (part.role() == Part.Role.ACTION) {
      cursor.context.takeSteps(part.code(), () -> {});
    } else if (!part.role().isOfStep()) {
      cursor.context.evaluate(part.code());
    } else if (before != null) {
      cursor.loadStep(before, last, depth - 1);
      cursor.holds(part);
    }
  }

  /** Which parts may have failed, and how to run one. */
  private record Rerun(EvalContext context, Predicate<Part> isSuspect, Consumer<Part> runner) {}

  private static EvalContext muted(CompiledSpec code) {
    EvalContext context = code.statelessContext();
    context.environment().mute(true);
    return context;
  }

  private ErrorReporter errors(CompiledSpec code) {
    return new ErrorReporter(code.program(), spec.texts());
  }

  private Problem rerun(Problem problem, Function<CompiledSpec, Rerun> prepare) {
    if (problem.message().equals(ErrorReporter.TOO_DEEP)
        || problem.details().stream().noneMatch(LINK.asMatchPredicate())) {
      return problem;
    }
    try {
      if (compiled == null) {
        compiled = Compiler.notingFailedCalls(spec, runtime);
      }
      CompiledSpec code = compiled;
      Rerun rerun = prepare.apply(code);
      for (Part part : code.parts().stream().filter(rerun.isSuspect()).toList()) {
        try {
          rerun.runner().accept(part);
        } catch (EvalError e) {
          Problem again = errors(code).of(e, part);
          if (again.message().equals(problem.message())
              && Objects.equals(again.place(), problem.place())) {
            return withCalls(problem, new ArrayList<>(FailedCalls.leftBy(e, rerun.context())));
          }
        }
      }
      return problem;
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      // An error without its arguments is still that error.
      return problem;
    }
  }

  /** Gives each link of the chain the innermost call of its definition that is not yet taken. */
  private static Problem withCalls(Problem problem, List<Call> calls) {
    List<String> details = new ArrayList<>();
    Map<String, String> shown = new HashMap<>();
    for (String detail : problem.details()) {
      Matcher link = LINK.matcher(detail);
      if (!link.matches()) {
        details.add(detail);
        continue;
      }
      String name = link.group(1);
      List<Call> run = takeRun(calls, name);
      if (!run.isEmpty()) {
        shown.put(name, run.get(0).text());
      }
      details.add("in " + shown.getOrDefault(name, name) + ", " + link.group(2));
      run.stream().limit(MAX_RECURSIVE_CALLS).skip(1).forEach(it -> details.add("in " + it.text()));
      if (run.size() > MAX_RECURSIVE_CALLS) {
        details.add("in further calls of " + name);
      }
    }
    return new Problem(problem.message(), problem.place(), details);
  }

  /** Removes the innermost call of a definition, and those of its recursion around it. */
  private static List<Call> takeRun(List<Call> calls, String name) {
    int start = 0;
    while (start < calls.size() && !calls.get(start).name().equals(name)) {
      start++;
    }
    int end = Math.min(start + 1, calls.size());
    while (end < calls.size() && calls.get(end).isValue() && calls.get(end).name().equals(name)) {
      end++;
    }
    List<Call> run = List.copyOf(calls.subList(start, end));
    calls.subList(start, end).clear();
    return run;
  }
}
