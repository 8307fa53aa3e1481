package fathom.tla.validate;

import fathom.model.LogResult;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.compile.Compiler;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.data.DataSource;
import fathom.tla.data.LogLines;
import fathom.tla.syntax.Spec;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A trace spec, compiled once for any number of logs. Threads may share it, and each needs a stack
 * of {@link fathom.model.Explorer#STACK_BYTES}.
 */
public final class LogValidator {
  private final Spec spec;
  private final long seed;
  private final Compiler compiler;
  private @Nullable Compiler probing;

  /**
   * Compiles a spec.
   *
   * @throws SpecException if the config names something that cannot be checked
   */
  public LogValidator(Spec spec, long seed) {
    if (spec.config().specification() == null && spec.config().next() == null) {
      throw new SpecException(Outcome.CONFIG_ERROR, "the config names no behaviour", null);
    }
    this.spec = spec;
    this.seed = seed;
    compiler = Compiler.followingLog(spec);
  }

  /**
   * Searches for a behaviour that matches a log.
   *
   * @param log the path by which the spec reads it; null for whichever file it steps through
   * @param stops is asked between states, and gives the search up
   */
  public LogResult validate(
      DataSource data, @Nullable String log, long budgetBytes, BooleanSupplier stops) {
    try {
      Function<Set<LogLines.Origin>, CompiledSpec> runs =
          repeated -> compiler.instantiate(data, new LogLines(log, repeated), seed, line -> {});
      var input = new LogCheck.Input(spec, runs, this::probing, data, log, budgetBytes, stops);
      return new LogCheck(input, Set.of()).run();
    } catch (SpecException e) {
      return LogResult.failed(e.outcome(), e.problem());
    }
  }

  /** Compiled on first use, since only a rejection needs it. */
  private synchronized Compiler probing() {
    if (probing == null) {
      probing = compiler.probing();
    }
    return probing;
  }
}
