package fathom.tla.compile.part;

import fathom.tla.codegen.Program;
import fathom.tla.normal.NormalForm;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.state.StateView;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A spec as runnable parts.
 *
 * @param viewed the variables that the view, if there is one, holds whole
 * @param form what its initial states and successors are put into, if anything
 */
public record CompiledSpec(
    SpecRuntime runtime,
    EvalContext.Constants constants,
    Program program,
    List<Part> parts,
    List<ActionLabel> labels,
    TemporalSpec temporal,
    Set<Integer> viewed,
    @Nullable NormalForm form) {
  /** Makes one thread's context. */
  public EvalContext newContext(StateView state) {
    return new EvalContext(runtime, constants, state).normalizing(form);
  }

  /** Makes a context for expressions that read no current state. */
  public EvalContext statelessContext() {
    return EvalContext.stateless(runtime, constants).normalizing(form);
  }

  public List<Part> parts(Part.Role role) {
    return parts.stream().filter(part -> part.role() == role).toList();
  }

  /** Returns the same spec without its parts of one role. */
  public CompiledSpec without(Part.Role role) {
    return without(part -> part.role() == role);
  }

  public CompiledSpec without(Predicate<Part> isDropped) {
    List<Part> rest = parts.stream().filter(isDropped.negate()).toList();
    return new CompiledSpec(runtime, constants, program, rest, labels, temporal, viewed, form);
  }

  /** Returns the same spec with another normal form, or with whole states. */
  public CompiledSpec with(@Nullable NormalForm other) {
    return new CompiledSpec(runtime, constants, program, parts, labels, temporal, viewed, other);
  }
}
