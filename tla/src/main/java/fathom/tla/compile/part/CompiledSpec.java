package fathom.tla.compile.part;

import fathom.tla.codegen.Program;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.state.StateView;
import java.util.List;

/** A spec as runnable parts. */
public record CompiledSpec(
    SpecRuntime runtime,
    EvalContext.Constants constants,
    Program program,
    List<Part> parts,
    List<ActionLabel> labels,
    TemporalSpec temporal) {
  /** Makes one thread's context, whose operator cache has a power of two entries, or none. */
  public EvalContext newContext(StateView state, int cacheSize) {
    return new EvalContext(runtime, constants, state, cacheSize);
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
    List<Part> rest = parts.stream().filter(part -> part.role() != role).toList();
    return new CompiledSpec(runtime, constants, program, rest, labels, temporal);
  }
}
