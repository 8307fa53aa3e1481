package fathom.tla;

import fathom.model.encoding.Digest;
import fathom.tla.analysis.proof.FoundReductions;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.syntax.Spec;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a compiled spec: its modules and constants, its parts, and the numbers of names, actions,
 * temporal atoms and automaton states, which blocks and checkpoints hold. The code of the parts
 * follows from these and the engine. It leaves out what a resumed check may change: the config's
 * file name, and spaces at the end of a line.
 */
final class ModelDigest {
  private ModelDigest() {}

  static String of(
      Spec spec, CompiledSpec compiled, List<String> constants, @Nullable FoundReductions found) {
    var digest = new Digest();
    for (var text : new TreeMap<>(spec.texts()).entrySet()) {
      if (text.getKey().endsWith(".tla")) {
        text.getValue().forEach(line -> addLine(digest, line));
      }
    }
    constants.forEach(constant -> constant.lines().forEach(line -> addLine(digest, line)));
    spec.variables().forEach(variable -> digest.add(variable.name()));
    spec.names().forEach(digest::add);
    spec.inputs().summary().forEach(digest::add);
    for (Part part : compiled.parts()) {
      // A second search, without the reductions, is of the same model.
      if (part.role() != Part.Role.SYMMETRY && part.role() != Part.Role.VIEW) {
        addPart(digest, part);
      }
    }
    for (Spec.Named reduction : new Spec.Named[] {spec.config().symmetry(), spec.config().view()}) {
      digest.add(reduction == null ? "" : reduction.name());
    }
    for (ActionLabel label : compiled.labels()) {
      digest.add(label.name());
    }
    for (TemporalSpec.Atom atom : compiled.temporal().atoms()) {
      addPart(digest.add(atom.bit()), atom.part());
      atom.values().forEach(term -> digest.add(term.value()));
    }
    compiled.temporal().liveness().patterns().forEach(pattern -> digest.add(pattern.toString()));
    if (found != null) {
      digest.add(found.signature());
    }
    return digest.hex();
  }

  private static void addLine(Digest digest, String line) {
    String plain = line.replace("\ufeff", "").stripTrailing();
    if (!plain.isEmpty()) {
      digest.add(plain);
    }
  }

  private static void addPart(Digest digest, Part part) {
    digest.add(part.role().name()).add(part.name()).add(part.place().line());
  }
}
