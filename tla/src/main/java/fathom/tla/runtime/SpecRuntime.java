package fathom.tla.runtime;

import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;

/**
 * What all threads of a process share about a compiled spec.
 *
 * @param nextSize the variables, and those that exist only inside an {@code ENABLED}
 * @param constants the constant expressions, each evaluated when it is first needed
 * @param known their values, where a thread has found one that others may use
 * @param drawers the actions and rules that have drawn a random value, in any thread
 */
public record SpecRuntime(
    Names names,
    List<String> variables,
    int nextSize,
    List<Constant> constants,
    AtomicReferenceArray<Value> known,
    long seed,
    Consumer<String> printer,
    Set<String> drawers) {

  /**
   * A constant expression.
   *
   * @param salt seeds its random choices alike in every process
   */
  public record Constant(Closure code, long salt) {}
}
