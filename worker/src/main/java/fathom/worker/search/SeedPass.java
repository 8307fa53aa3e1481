package fathom.worker.search;

import fathom.protocol.control.Command;
import java.util.Arrays;

/**
 * What one {@link Command.Seed} has done.
 *
 * @param isComplete whether it has routed all the states of its scope
 * @param division the digest of how a share was cut
 */
record SeedPass(ExpansionCounts counts, boolean isComplete, long division) {
  /** Pieces go round the workers, and those of one worker round its threads. */
  static SeedPass run(FrontierPass.Context context, int self, Command.Seed.Scope scope) {
    if (scope != Command.Seed.Scope.SHARE) {
      Expander expander = context.expanders().apply(0);
      boolean isComplete = expander.seed(context.clock(), scope == Command.Seed.Scope.FEW);
      expander.flush();
      return new SeedPass(expander.takeCounts(), isComplete, 0);
    }
    int workers = context.workers();
    int threads = context.threadPool().count();
    var counts = new ExpansionCounts(workers);
    long[] divisions = new long[threads];
    context
        .threadPool()
        .run(
            threads,
            thread -> {
              Expander expander = context.expanders().apply(thread);
              long own = (long) thread * workers + self;
              divisions[thread] =
                  expander.seedShare(piece -> piece % ((long) threads * workers) == own);
              expander.flush();
              counts.add(expander.takeCounts());
            });
    return new SeedPass(counts, Arrays.stream(divisions).distinct().count() == 1, divisions[0]);
  }
}
