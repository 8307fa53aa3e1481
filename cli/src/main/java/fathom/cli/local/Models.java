package fathom.cli.local;

import fathom.model.Model;
import fathom.model.syntax.Spec;
import fathom.model.tla.TlaModels;
import fathom.protocol.Job;
import java.util.function.Consumer;

/** Gives workers their models, with the same settings in every process. */
public final class Models {
  private Models() {}

  public static Model compile(Spec spec, Job job, Consumer<String> printer) {
    var settings = new TlaModels.Settings(job.seed(), job.memoizes(), printer);
    return job.sampling() == null
        ? TlaModels.compile(spec, settings)
        : TlaModels.forSampling(spec, settings);
  }
}
