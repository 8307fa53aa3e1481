package fathom.worker.node;

import fathom.model.Model;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.syntax.Spec;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gives workers their models, with the same settings in every process. */
public final class JobModels {
  private static final String WARM_UP_SPEC =
      """
      ---- MODULE M ----
      EXTENDS Integers, Sequences, FiniteSets, TLC
      VARIABLES f, s
      Init == f = [i \\in 1..2 |-> 0] /\\ s = {}
      Next == \\E i \\in 1..2 : f[i] < 2 /\\ f' = [f EXCEPT ![i] = @ + 1] /\\ s' = s \\cup {[from |-> i]}
      Spec == Init /\\ [][Next]_<<f, s>>
      Inv == \\A m \\in s : f[m.from] > 0
      ====
      """;

  private JobModels() {}

  /** Loads and runs the parser and the compiler, which is most of what a first small job costs. */
  static void warmUp() {
    var sources =
        new Sources(
            "M",
            Map.of("M", WARM_UP_SPEC),
            "M.cfg",
            "SPECIFICATION Spec INVARIANT Inv",
            List.of(),
            List.of());
    var job = new Job(sources, 0, true, 1, Job.UNBOUNDED, null);
    compile(FrontEnd.parse(sources, false), job, line -> {});
  }

  public static Model compile(Spec spec, Job job, Consumer<String> printer) {
    var settings = new TlaModels.Settings(job.seed(), job.memoizes(), printer);
    return job.sampling() == null
        ? TlaModels.compile(spec, settings)
        : TlaModels.forSampling(spec, settings, job.sampling().behaviours());
  }
}
