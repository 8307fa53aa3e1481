package fathom.tla;

import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.input.Inputs;
import fathom.tla.analysis.proof.ReductionFinder;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.Elaborator;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.data.LocalData;
import fathom.tla.replay.FirstFinding;
import fathom.tla.replay.ReplayOutcome;
import fathom.tla.syntax.Spec;
import fathom.tla.value.Names;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
   * @throws fathom.model.SpecException if the config names something that cannot be checked
   */
  public static TlaModel compile(Spec spec, Settings settings) {
    CompiledSpec compiled = Compiler.compile(spec, settings.seed(), settings.printer());
    var declared = new TlaModel(spec, compiled, settings.memoizes());
    return spec.config().reduces() ? declared.withFoundReductions() : declared;
  }

  /**
   * Takes a quick look at what {@code --reduce} would gain, without compiling the spec.
   *
   * @return some of what merged states would differ in, or null if no gain is seen
   * @throws fathom.model.SpecException if the config names something that cannot be checked
   */
  public static @Nullable String gainOfReducing(Spec spec) {
    return ReductionFinder.gain(
        spec.config(), () -> Elaborator.resolve(spec, new Names(spec.names()), false));
  }

  /** Makes the model of a spec that has been compiled in another way. */
  public static TlaModel of(Spec spec, CompiledSpec compiled) {
    return new TlaModel(spec, compiled, true);
  }

  /**
   * Returns the data that a spec needs, from the user's machine.
   *
   * @throws fathom.model.SpecException if it asks for a variable that is set but was not passed
   */
  public static Inputs gather(Spec spec, LocalData data, long seed) {
    if (spec.mayReadData()) {
      Compiler.gather(spec, data, seed);
    }
    return data.pack();
  }

  /**
   * Compiles a spec for its {@link Model#simulator} alone, without what only a search can use.
   *
   * @param behaviours how many will be run, which the spec may ask; null if they are not counted
   * @throws fathom.model.SpecException if the config names something that cannot be checked
   */
  public static TlaModel forSampling(Spec spec, Settings settings, @Nullable Long behaviours) {
    CompiledSpec compiled = Compiler.sampling(spec, settings.seed(), settings.printer());
    compiled.runtime().externals().behaviours = behaviours;
    return new TlaModel(spec, compiled, settings.memoizes());
  }

  /**
   * Searches again in TLC's order, for the first of the findings that a search has found.
   *
   * @param isSecondSearch whether that search left out the reductions that are not proved
   * @param depth the depth of the states at which they are met; 0 if among the initial states
   * @return null if the states do not fit in the budget, or that order meets none of them
   */
  public static @Nullable FirstFinding first(
      Spec spec,
      Settings settings,
      boolean isSecondSearch,
      Set<Finding> findings,
      int depth,
      long budgetBytes) {
    TlaModel declared = compile(spec, settings);
    return (isSecondSearch ? declared.withProvedReductions() : declared)
        .first(findings, depth, budgetBytes);
  }

  /**
   * Follows a saved trace.
   *
   * @param loop for a lasso, the index of the state that follows the last one
   * @throws fathom.model.SpecException if the spec cannot be checked, or an assumption is false
   */
  public static ReplayOutcome rerun(
      Spec spec,
      Settings settings,
      List<? extends ReplayOutcome.Saved> saved,
      @Nullable Integer loop) {
    return compile(spec, settings).rerun(saved, loop);
  }
}
