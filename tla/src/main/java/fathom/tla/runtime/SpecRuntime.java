package fathom.tla.runtime;

import fathom.tla.external.Externals;
import fathom.tla.value.Names;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What all threads of a process share about a compiled spec.
 *
 * @param nextSize how many variables there are, with those that exist only inside an {@code
 *     ENABLED}
 * @param drawers the names of the actions and predicates that have drawn a random value, in any
 *     thread
 */
public record SpecRuntime(
    Names names,
    List<String> variables,
    int nextSize,
    long seed,
    Consumer<String> printer,
    Set<String> drawers,
    Externals externals) {}
