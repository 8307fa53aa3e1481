package fathom.tla;

import fathom.model.Model.Action;
import fathom.model.Model.Description;
import fathom.model.Model.Merging;
import fathom.tla.analysis.proof.FoundReductions;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.step.ErrorReporter;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.temporal.Ltl;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says what a model checks, and under which constants and reductions.
 *
 * @param leftOut why the config's reductions that the model leaves out are not proved
 * @param found what is in force in place of the config's reductions; null without {@code --reduce}
 * @param declined why {@code --reduce} was asked for and changes nothing; null if that is not so
 */
record ModelDescriber(
    Spec spec,
    CompiledSpec compiled,
    ErrorReporter errors,
    List<String> leftOut,
    @Nullable FoundReductions found,
    @Nullable String declined) {
  Description describe(boolean isSimulation) {
    Spec.Config config = spec.config();
    List<String> constraints = new ArrayList<>(names(config.constraints()));
    constraints.addAll(names(config.actionConstraints()));
    List<String> reductions = new ArrayList<>();
    List<String> warnings = new ArrayList<>(spec.warnings());
    List<String> unchecked = new ArrayList<>(names(config.postconditions()));
    compiled.parts(Part.Role.POSTCONDITION).forEach(part -> unchecked.remove(part.name()));
    for (String name : unchecked) {
      warnings.add(
          0,
          "The postcondition is not checked: "
              + name
              + " asks for a count that a simulation lacks.");
    }
    if (config.symmetry() != null && !compiled.temporal().liveness().isEmpty()) {
      warnings.add(
          "SYMMETRY %s is switched off, because liveness under a symmetry is unsound."
              .formatted(config.symmetry().name()));
    } else if (config.symmetry() != null && has(Part.Role.SYMMETRY) && found == null) {
      reductions.add("SYMMETRY " + config.symmetry().name());
    }
    if (config.view() != null && has(Part.Role.VIEW)) {
      reductions.add("VIEW " + config.view().name());
    }
    if (found != null) {
      reductions.add("--reduce");
    }
    if (!leftOut.isEmpty()) {
      warnings.add(
          "The config's reductions hide this result. It is that of a second search, without those that are not proved.");
      warnings.addAll(leftOut);
    }
    return new Description(
        constants(),
        names(config.invariants()),
        names(config.properties()),
        constraints,
        isSimulation ? List.of() : reductions,
        config.checksDeadlock() && !compiled.parts(Part.Role.INITIAL_PREDICATE).isEmpty(),
        warnings,
        compiled.labels().stream()
            .filter(label -> !label.isWrapper())
            .map(label -> new Action(label.name(), label.place()))
            .toList(),
        names(config.goals()),
        compiled.temporal().names(),
        !compiled.temporal().fairness().equals(Ltl.TRUE),
        compiled.parts().stream()
            .filter(part -> part.draws() && part.role().bearsOnSearch())
            .map(Part::name)
            .distinct()
            .toList(),
        ModelDigest.of(spec, compiled, constants(), found),
        merging(),
        serialOrder(isSimulation),
        spec.doubts());
  }

  private @Nullable Merging merging() {
    if (declined != null) {
      return new Merging(List.of(), List.of("--reduce changes nothing, because " + declined + "."));
    }
    return found == null ? null : new Merging(found.merged(), found.kept());
  }

  private @Nullable String serialOrder(boolean isSimulation) {
    var traits = compiled.runtime().externals().traits;
    String cause = traits.serialCause();
    if (cause != null && isSimulation) {
      return "one behaviour after another on one thread, since " + cause;
    }
    return cause == null
        ? null
        : "TLC's, %s on one thread, since %s"
            .formatted(traits.isDepthFirst() ? "depth-first" : "breadth-first", cause);
  }

  private boolean has(Part.Role role) {
    return !compiled.parts(role).isEmpty();
  }

  private static List<String> names(List<Spec.Named> formulas) {
    return formulas.stream().map(Spec.Named::name).toList();
  }

  private List<String> constants() {
    return spec.overrides().entrySet().stream()
        .map(entry -> describe(entry.getKey().name(), entry.getValue()))
        .distinct()
        .sorted()
        .toList();
  }

  /** A value from the command line arrives as a definition with the constant's own name. */
  private String describe(String name, Expr value) {
    if (!(value instanceof Expr.OperatorArgument other)) {
      return name + " = " + text(value);
    }
    return other.symbol() instanceof Definition given && given.name().equals(name)
        ? name + " = " + text(given.body())
        : name + " <- " + other.symbol().name();
  }

  /** A config's set is written out, since its place is only that of its opening brace. */
  private String text(Expr value) {
    return value instanceof Expr.Builtin set && set.operator() == Operator.SET
        ? set.arguments().stream().map(this::text).collect(Collectors.joining(", ", "{", "}"))
        : errors.quote(value.place());
  }
}
