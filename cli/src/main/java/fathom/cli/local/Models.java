package fathom.cli.local;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.syntax.Spec;
import fathom.model.tla.TlaModels;
import fathom.protocol.Job;
import java.util.function.Consumer;

/** Gives workers their models, with the same settings in every process. */
public final class Models {
  private Models() {}

  public static Model compile(Spec spec, Job job, Consumer<String> printer) {
    Model model =
        TlaModels.compile(spec, new TlaModels.Settings(job.seed(), job.memoizes(), printer));
    if (job.sampling() == null && !model.liveness().isEmpty()) {
      throw new SpecException(Outcome.UNSUPPORTED, "the search for cycles is not built", null);
    }
    return model;
  }
}
