package fathom.tla.oracle;

import fathom.model.Model;
import fathom.model.Outcome;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.syntax.Spec;
import java.util.List;

/** Searches under a config's reductions, and again without those that are not proved. */
final class ReducedSearch {
  private static final long BUDGET_BYTES = 1 << 24;

  private ReducedSearch() {}

  /** Returns what must agree with TLC on the spec without any reduction, in all but the counts. */
  static Answer answer(Spec spec) {
    TlaModels.Settings settings = new TlaModels.Settings(0, true, line -> {});
    PlainSearch.Result declared = PlainSearch.check(spec, settings, BUDGET_BYTES);
    if (declared.outcome() == Outcome.CONFIG_ERROR) {
      return Answer.of(declared);
    }
    Model model = TlaModels.compile(spec, settings);
    List<String> obstacles = model.proveReductions();
    if (obstacles.isEmpty()) {
      return Answer.of(declared);
    }
    PlainSearch.Result second = PlainSearch.check(model.withProvedReductions(), BUDGET_BYTES);
    // An untrue reduction may find a violation late or a false cycle, but breaks no rule of its
    // own.
    boolean isInvented =
        second.outcome() == null
            && declared.outcome() != null
            && declared.outcome() != Outcome.LIVENESS;
    return Answer.of(isInvented ? declared : second);
  }
}
