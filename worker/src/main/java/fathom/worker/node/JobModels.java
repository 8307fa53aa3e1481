package fathom.worker.node;

import fathom.model.Model;
import fathom.protocol.Job;
import fathom.tla.TlaModels;
import fathom.tla.syntax.Spec;
import java.util.function.Consumer;

/** Gives workers their models, with the same settings in every process. */
public final class JobModels {
  private JobModels() {}

  public static Model compile(Spec spec, Job job, Consumer<String> printer) {
    var settings = new TlaModels.Settings(job.seed(), job.memoizes(), printer);
    return job.sampling() == null
        ? TlaModels.compile(spec, settings)
        : TlaModels.forSampling(spec, settings, job.sampling().behaviours());
  }
}
