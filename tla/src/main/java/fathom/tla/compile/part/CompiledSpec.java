package fathom.tla.compile.part;

import fathom.tla.codegen.Program;
import fathom.tla.runtime.SpecRuntime;
import java.util.List;

/** A spec as runnable parts. */
public record CompiledSpec(
    SpecRuntime environment,
    Program program,
    List<Part> parts,
    List<ActionLabel> labels,
    TemporalSpec temporal) {
  public List<Part> parts(Part.Role role) {
    return parts.stream().filter(part -> part.role() == role).toList();
  }

  /** Returns the same spec without its parts of one role. */
  public CompiledSpec without(Part.Role role) {
    List<Part> rest = parts.stream().filter(part -> part.role() != role).toList();
    return new CompiledSpec(environment, program, rest, labels, temporal);
  }
}
