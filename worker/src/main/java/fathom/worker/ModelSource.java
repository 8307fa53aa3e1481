package fathom.worker;

import fathom.model.Model;
import fathom.protocol.Job;
import fathom.protocol.control.Command;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a worker the model of each epoch. A second search gets the first one's compiled code, which
 * the JIT has already optimised, and its proofs.
 */
final class ModelSource {
  private final BiFunction<Job, Consumer<String>, Model> compiler;
  private @Nullable Compiled current;
  private @Nullable Compiled kept;

  private record Compiled(Job job, Model model) {}

  ModelSource(BiFunction<Job, Consumer<String>, Model> compiler) {
    this.compiler = compiler;
  }

  /**
   * Returns an epoch's model.
   *
   * @param printer takes the output of a first search. A second one would only repeat it, so the
   *     caller must stop reading a printer when its epoch ends.
   */
  Model load(Command.Load load, Consumer<String> printer) {
    Job job = load.job();
    if (kept != null && !(load.isSecondSearch() && kept.job().equals(job))) {
      kept = null;
    }
    if (!load.isSecondSearch()) {
      current = new Compiled(job, compiler.apply(job, printer));
      return current.model();
    }
    Model declared = kept != null ? kept.model() : compiler.apply(job, line -> {});
    kept = null;
    return declared.withProvedReductions();
  }

  /** Keeps this epoch's model until the next one is loaded. */
  void keepForSecondSearch() {
    kept = current;
  }

  /** Lets go of the model of an epoch that has ended. */
  void release() {
    current = null;
  }
}
