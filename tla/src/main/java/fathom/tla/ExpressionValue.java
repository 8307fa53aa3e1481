package fathom.tla;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.parse.ExpressionReader;
import fathom.tla.step.ErrorReporter;
import fathom.tla.syntax.Spec;
import fathom.tla.value.EvalError;
import java.util.function.Consumer;

/** Evaluates what an {@link ExpressionReader} has read, with the code that a check would run. */
public final class ExpressionValue {
  private ExpressionValue() {}

  /**
   * Returns the value in TLA+ syntax.
   *
   * @param printer takes the lines that the expression prints
   * @throws SpecException if it has none
   */
  public static String text(Spec spec, long seed, Consumer<String> printer) {
    CompiledSpec compiled = Compiler.compile(spec, seed, printer);
    Part expression = compiled.parts(Part.Role.PROJECTION).get(0);
    try {
      return compiled.statelessContext().evaluate(expression.code()).toString();
    } catch (EvalError | StackOverflowError e) {
      throw new SpecException(
          ErrorReporter.outcome(e, Outcome.SPEC_ERROR),
          new ErrorReporter(compiled.program(), spec.texts()).of(e, expression));
    }
  }
}
