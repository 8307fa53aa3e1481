package fathom.coordinator.recovery.journal;

import fathom.model.input.Sources;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides whether the states in a checkpoint are those that this engine would have found.
 *
 * <p>That is known of its own checkpoints. It is also known of the first release's, if the spec
 * uses nothing whose meaning has changed since. A change in what a spec means must be added to the
 * patterns here. They look at the text, comments included, so they can refuse too much but never
 * too little. Nothing is known of any other engine.
 */
final class Compatibility {
  /**
   * Instances, random draws, the text of values, and modules that TLC has as Java code. Also views
   * and symmetries, under which a state has another fingerprint now.
   */
  private static final Pattern CHANGED_WORD =
      Pattern.compile(
          "\\b(INSTANCE|ENABLED|VIEW|SYMMETRY|ToString|Random(Element|ization)|TLCGet|TLCExt|Json)\\b");

  /** The first release took a module with one of these names for the library's. */
  private static final Set<String> LIBRARY_MODULES =
      Set.of(
          ("Naturals Integers Sequences FiniteSets Bags TLC SequencesExt FiniteSetsExt Folds"
                  + " Functions BagsExt Combinatorics DyadicRationals Graphs UndirectedGraphs"
                  + " Bitwise IOUtils")
              .split(" "));

  /** The first release could drop a second {@code [A]_v} from a specification. */
  private static final Pattern STEP = Pattern.compile("]_");

  /** It could also drop a {@code []P} or a {@code ~<>P}. */
  private static final Pattern ALWAYS =
      Pattern.compile(
          "(?<!<>)\\[]\\s*+(?!\\[|<>)|\u25a1|(~|\\\\lnot|\\\\neg|\u00ac)[\\s(]*+(<>|\u25c7)");

  /** A theorem of one line, which no check reads. */
  private static final Pattern THEOREM = Pattern.compile("(?m)^THEOREM +\\w+ *=> *\\[] *\\w+ *$");

  private Compatibility() {}

  /** Whether a job can go on from the checkpoint of a saved one, which has the same sources. */
  static boolean allows(Job saved, Job now) {
    return saved.engine().equals(now.engine())
        || (saved.engine().equals(Engine.FIRST_RELEASE)
            && saved.sampling() == null
            && meansWhatItDid(saved.sources()));
  }

  private static boolean meansWhatItDid(Sources sources) {
    List<String> texts = new ArrayList<>(sources.modules().values());
    texts.add(sources.config());
    texts.addAll(sources.constants());
    texts.addAll(sources.invariants());
    texts.addAll(sources.requests().goals());
    texts.add(String.valueOf(sources.requests().projection()));
    String text = THEOREM.matcher(String.join("\n", texts)).replaceAll("");
    return sources.javaOverrides().isEmpty()
        && Collections.disjoint(sources.modules().keySet(), LIBRARY_MODULES)
        && !CHANGED_WORD.matcher(text).find()
        && !ALWAYS.matcher(text).find()
        && STEP.matcher(text).results().count() <= 1;
  }
}
