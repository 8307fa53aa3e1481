package fathom.tla.analysis.proof;

import fathom.tla.normal.NormalForm;
import fathom.tla.value.symmetry.Symmetry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reductions of a spec that are proved.
 *
 * @param form null if no part is dropped, capped or reset
 * @param keepsView whether the config's view is proved, and merges what the normal form does not
 * @param merged what is merged and why that is safe, a sentence each
 * @param kept what is not merged and what stands in the way, a sentence each
 */
public record FoundReductions(
    @Nullable NormalForm form,
    Symmetry symmetry,
    boolean keepsView,
    List<String> merged,
    List<String> kept) {

  /** Returns none, with the reason. */
  public static FoundReductions none(String reason) {
    return new FoundReductions(null, Symmetry.NONE, false, List.of(), List.of(reason));
  }

  /** Returns a text that differs between any two that give some state different fingerprints. */
  public String signature() {
    return form + " " + symmetry.classes() + " " + keepsView;
  }
}
