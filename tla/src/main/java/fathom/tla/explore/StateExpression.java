package fathom.tla.explore;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.parse.FrontEnd;
import fathom.tla.step.ErrorReporter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import fathom.tla.value.symmetry.Symmetry;
import java.util.List;

/**
 * An expression that a person has typed. It is compiled as the projection of a second copy of the
 * spec, which shares its strings and model values with the first, and so can read its states.
 */
final class StateExpression {
  final ExplorationPlan plan;
  final Part part;
  private final StateCursor cursor;

  /**
   * Compiles an expression.
   *
   * @throws SpecException if it has an error
   */
  StateExpression(String text, Sources sources, ExplorationPlan first) {
    Spec spec = parse(text, sources);
    CompiledSpec code = Compiler.extended(spec, first.spec().runtime());
    var errors = new ErrorReporter(code.program(), spec.texts());
    plan =
        new ExplorationPlan(code, first.layout(), Symmetry.NONE, errors, false, true, false, null);
    part = code.parts(Part.Role.PROJECTION).get(0);
    cursor = StateCursor.muted(plan);
  }

  private static Spec parse(String text, Sources sources) {
    var request =
        new Sources(
            sources.root(),
            sources.modules(),
            sources.configName(),
            sources.config(),
            sources.constants(),
            List.of(),
            sources.javaOverrides(),
            sources.javaCode(),
            new CheckRequests(List.of(), text.isEmpty() ? " " : text, true, null),
            sources.inputs());
    try {
      return FrontEnd.parse(request, /* allowsJava= */ true);
    } catch (SpecException e) {
      throw new SpecException(
          e.outcome(), e.problem().message().replace("--project", "This"), null);
    }
  }

  /**
   * Returns the text of its value.
   *
   * @throws SpecException if it has no value there
   */
  String in(Visit visit) {
    cursor.clearTable();
    cursor.load(visit.state, visit.depth);
    try {
      return cursor.context.evaluate(part.code()).toString();
    } catch (EvalError | StackOverflowError e) {
      Problem problem = plan.errors().of(e, part);
      throw new SpecException(Outcome.SPEC_ERROR, problem.message(), null);
    }
  }
}
