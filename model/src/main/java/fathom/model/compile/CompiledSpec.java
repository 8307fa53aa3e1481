package fathom.model.compile;

import fathom.model.codegen.Program;
import fathom.model.runtime.Environment;
import java.util.List;

/** A spec as runnable parts. */
public record CompiledSpec(
    Environment environment,
    Program program,
    List<Part> parts,
    List<Label> labels,
    Temporal temporal) {
  public List<Part> parts(Part.Role role) {
    return parts.stream().filter(part -> part.role() == role).toList();
  }

  /** Returns the same spec without its parts of one role. */
  public CompiledSpec without(Part.Role role) {
    List<Part> rest = parts.stream().filter(part -> part.role() != role).toList();
    return new CompiledSpec(environment, program, rest, labels, temporal);
  }
}
