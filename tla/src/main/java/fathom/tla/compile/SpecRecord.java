package fathom.tla.compile;

import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Part;
import fathom.tla.external.ReachedState;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The value of {@code TLCGet("spec")}: the name and the place of each part of what is checked. */
record SpecRecord(Spec spec, CompiledSpec compiled) {

  Value value() {
    Spec.Config config = spec.config();
    Map<String, Value> fields = new HashMap<>();
    fields.put("inits", parts(Part.Role.INITIAL_PREDICATE));
    fields.put("actions", parts(Part.Role.ACTION));
    fields.put("impliedinits", parts(Part.Role.INITIAL_PROPERTY));
    fields.put("impliedactions", parts(Part.Role.STEP_PROPERTY));
    fields.put("invariants", definitions(config.invariants()));
    fields.put("constraints", definitions(config.constraints()));
    fields.put("actionconstraints", definitions(config.actionConstraints()));
    fields.put(
        "temporals",
        set(
            compiled.temporal().actions().stream()
                .map(it -> ReachedState.describe(names(), "", it.taken().part().place()))));
    fields.put(
        "impliedtemporals",
        set(
            compiled.temporal().claims().stream()
                .map(it -> ReachedState.describe(names(), it.property(), it.place()))));
    fields.put(
        "variables",
        set(
            spec.variables().stream()
                .map(it -> ReachedState.describe(names(), it.name(), it.place()))));
    return names().record(fields);
  }

  private Value parts(Part.Role role) {
    return set(
        compiled.parts(role).stream()
            .map(part -> ReachedState.describe(names(), part.name(), part.place())));
  }

  private Value definitions(List<Spec.Named> formulas) {
    return set(
        formulas.stream()
            .map(
                it -> {
                  Expr text =
                      it.expr() instanceof Expr.Apply use
                              && use.symbol() instanceof Definition known
                          ? known.body()
                          : it.expr();
                  return ReachedState.describe(names(), it.name(), text.place());
                }));
  }

  private Names names() {
    return compiled.runtime().names();
  }

  private static Value set(Stream<? extends Value> elements) {
    return FiniteSet.of(elements.toArray(Value[]::new));
  }
}
