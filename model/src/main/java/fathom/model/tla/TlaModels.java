package fathom.model.tla;

import fathom.model.Model;
import fathom.model.compile.CompiledSpec;
import fathom.model.compile.Compiler;
import fathom.model.syntax.Spec;
import java.util.function.Consumer;

/** Makes models from parsed specs. */
public final class TlaModels {
  private TlaModels() {}

  /**
   * How a spec is run.
   *
   * @param seed decides every random choice of the spec
   * @param memoizes whether actions and rules are memoized; the results are the same either way
   * @param printer takes the lines that the spec prints, from any thread
   */
  public record Settings(long seed, boolean memoizes, Consumer<String> printer) {}

  /**
   * Compiles a spec.
   *
   * @throws SpecException if the config names something that cannot be checked
   */
  public static Model compile(Spec spec, Settings settings) {
    CompiledSpec compiled = Compiler.compile(spec, settings.seed(), settings.printer());
    return new TlaModel(spec, compiled, settings.memoizes());
  }
}
