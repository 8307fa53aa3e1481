package fathom.tla.compile.part;

import fathom.tla.codegen.Program;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.state.StateView;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A spec as runnable parts.
 *
 * @param viewed the variables that the view, if there is one, holds whole
 */
public record CompiledSpec(
    SpecRuntime runtime,
    EvalContext.Constants constants,
    Program program,
    List<Part> parts,
    List<ActionLabel> labels,
    TemporalSpec temporal,
    Set<Integer> viewed) {
  /** Makes one thread's context. */
  public EvalContext newContext(StateView state) {
    return new EvalContext(runtime, constants, state);
  }

  /** Makes a context for expressions that read no current state. */
  public EvalContext statelessContext() {
    return EvalContext.stateless(runtime, constants);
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
    return new CompiledSpec(runtime, constants, program, rest, labels, temporal, viewed);
  }
}
