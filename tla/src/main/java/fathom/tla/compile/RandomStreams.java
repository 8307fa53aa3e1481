package fathom.tla.compile;

import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.value.Hashes;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives each part that draws random values a stream of its own. The salt counts only such parts, by
 * role and name, so it is the same when the spec is compiled again to explain a trace, and after an
 * edit elsewhere in the spec.
 */
final class RandomStreams {
  private final Map<String, Integer> counts = new HashMap<>();

  Closure assign(Formula.Leaf leaf, Closure code) {
    String key = leaf.role() + " " + leaf.name();
    long salt = Hashes.highTerm(key.hashCode(), counts.merge(key, 1, Integer::sum));
    String name = leaf.name().isEmpty() ? "a temporal formula" : leaf.name();
    Long stream = leaf.role() == Part.Role.INITIAL_PREDICATE ? null : salt;
    if (!leaf.role().bearsOnSearch()) {
      return code;
    }
    return Closure.of(
        context -> {
          EvalEnvironment environment = context.environment();
          return environment
              .draws()
              .asPart(name, stream, environment.stateKey(), () -> code.run(context));
        });
  }
}
