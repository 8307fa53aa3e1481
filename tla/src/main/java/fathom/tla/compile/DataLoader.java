package fathom.tla.compile;

import fathom.tla.codegen.Program;
import fathom.tla.data.DataSource;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Routine;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.value.EvalError;
import java.util.List;

/**
 * Reads a spec's data before anything else runs, by evaluating each constant expression that asks
 * for a file or a variable. On the user's machine that finds out what a job needs. In a worker it
 * ranks the data's strings, in an order that is the same in every process.
 */
record DataLoader(Program program, List<Routine> entries, List<String> specStrings) {

  /** The runtime must print nothing, since the expressions run again when they are used. */
  void load(DataSource source, SpecRuntime runtime) {
    if (isOutsideConstants(CodeFacts.READS_VARIABLE)) {
      source.requirePassed(specStrings);
    }
    if (isOutsideConstants(CodeFacts.READS_FILE)) {
      source.expectAnyFile();
    }
    int[] reading = program.constantsWith(CodeFacts.READS_FILE | CodeFacts.READS_VARIABLE);
    if (reading.length > 0) {
      EvalContext context = EvalContext.stateless(runtime, program.newConstants());
      runtime.externals().data.load(() -> evaluate(context, reading));
    }
  }

  private boolean isOutsideConstants(int effect) {
    return entries.stream().anyMatch(entry -> entry.facts().has(effect));
  }

  private static void evaluate(EvalContext context, int[] constants) {
    for (int constant : constants) {
      try {
        context.evaluate(running -> running.constant(constant));
      } catch (EvalError | StackOverflowError e) {
        // It may stand in a branch that is never taken. If it is taken, the error comes again.
      }
    }
  }
}
