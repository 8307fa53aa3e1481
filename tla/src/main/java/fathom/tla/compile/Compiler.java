package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.codegen.CodeGenerator;
import fathom.tla.codegen.Program;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.IrBuilder;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compiles a spec to JVM classes. */
public final class Compiler {
  private static final Formula TRUE = new Formula.All(List.of());
  private static final String UNENFORCED =
      "checking finite behaviours against this temporal conjunct of the specification";

  private final Lowering lowering;
  private final Splitter splitter;
  private final List<Formula> formulas = new ArrayList<>();

  /** If one of these is false, a search would pass without meaning anything. */
  private final List<Formula.Leaf> constantConjuncts = new ArrayList<>();

  private final Set<Integer> viewed = new HashSet<>();
  private Formula fairness = TRUE;

  private Compiler(Lowering lowering) {
    this.lowering = lowering;
    splitter = new Splitter(lowering);
  }

  /**
   * Compiles all that the config names.
   *
   * @param printer takes the lines that the spec prints
   * @throws SpecException if a formula is not of a form that can be checked
   */
  public static CompiledSpec compile(Spec spec, long seed, Consumer<String> printer) {
    return compile(spec, new Lowering(spec, new Names(spec.names()), false), true, seed, printer);
  }

  /** Compiles a spec for simulation or replay, which ignore its {@code SYMMETRY}. */
  public static CompiledSpec sampling(Spec spec, long seed, Consumer<String> printer) {
    return compile(spec, new Lowering(spec, new Names(spec.names()), false), false, seed, printer);
  }

  /**
   * Compiles a spec again, with code that explains traces. It shares its strings and model values
   * with the first compilation, so that values of both can be compared.
   */
  public static CompiledSpec explaining(Spec spec, SpecRuntime first) {
    return compile(spec, new Lowering(spec, first.names(), true), false, first.seed(), line -> {});
  }

  private static CompiledSpec compile(
      Spec spec, Lowering lowering, boolean searches, long seed, Consumer<String> printer) {
    if (searches && lowering.samplesLargeSets) {
      throw new SpecException(Outcome.UNSUPPORTED, "only a simulation can sample large sets", null);
    }
    if (!lowering.explanations.explains()) {
      DuplicateCheck.run(spec);
    }
    Compiler compiler = new Compiler(lowering);
    compiler.lower(spec, searches);
    Program program = CodeGenerator.generate(compiler.splitter.entries());
    EvalContext.Constants constants = program.newConstants();
    SpecRuntime runtime = lowering.runtime(seed, printer);
    QuantifierExpansion instances =
        new QuantifierExpansion(program, EvalContext.stateless(runtime, constants));
    for (Formula.Leaf conjunct : compiler.constantConjuncts) {
      if (instances.valueOf(conjunct) == BoolValue.FALSE) {
        String message =
            conjunct.role() == Part.Role.INITIAL_PREDICATE
                ? "the specification has no behaviour, because this conjunct is false"
                : "the constraint " + conjunct.name() + " is false whatever the state";
        throw new SpecException(Outcome.CONFIG_ERROR, message, conjunct.site().place());
      }
    }
    List<Part> parts = new ArrayList<>();
    compiler.formulas.forEach(formula -> instances.addParts(formula, parts));
    List<Part> next = parts.stream().filter(part -> part.role() == Part.Role.ACTION).toList();
    boolean isConstrained =
        !spec.config().constraints().isEmpty() || !spec.config().actionConstraints().isEmpty();
    TemporalSpec temporal = instances.temporal(compiler.fairness, next, searches && isConstrained);
    return new CompiledSpec(
        runtime,
        constants,
        program,
        parts,
        lowering.naming.labels(),
        temporal,
        Set.copyOf(compiler.viewed),
        null);
  }

  private void lower(Spec spec, boolean searches) {
    spec.overrides().forEach(this::requireConstant);
    Spec.Config config = spec.config();
    lowerPredicates(Part.Role.ASSUMPTION, spec.assumptions());
    lowerPredicates(Part.Role.POSTCONDITION, config.postconditions());
    SpecificationFormula behaviour = new SpecificationFormula(lowering, spec);
    if (behaviour.next == null) {
      return;
    }
    SpecConjuncts conjuncts = new SpecConjuncts(lowering, behaviour);
    ScopedExpr unenforced = lowering.explanations.explains() ? null : conjuncts.unenforced();
    if (unenforced != null) {
      splitter.refuseTraces(unenforced.site(), UNENFORCED);
    }
    for (Spec.Named invariant : config.invariants()) {
      formulas.add(
          splitter.conjuncts(
              Part.Role.INVARIANT, invariant.name(), lowering.resolver.inRoot(invariant)));
    }
    TemporalSplitter temporals =
        new TemporalSplitter(
            lowering, splitter, conjuncts.restrictsSteps() ? null : behaviour.next);
    Splitter.Step liveness = lowering.explanations.explains() ? unused -> TRUE : temporals::lower;
    for (Spec.Named property : config.properties()) {
      formulas.add(
          splitter.property(property.name(), lowering.resolver.inRoot(property), liveness));
    }
    lowerPredicates(Part.Role.CONSTRAINT, config.constraints());
    lowerPredicates(Part.Role.ACTION_CONSTRAINT, config.actionConstraints());
    lowerValue(Part.Role.SYMMETRY, searches ? config.symmetry() : null);
    if (config.view() != null) {
      ScopedExpr view = lowering.resolver.inRoot(config.view());
      formulas.add(
          splitter.leaf(Part.Role.VIEW, config.view().name(), view.site(), IrBuilder.TRUE));
      lowerView(config.view().name(), view);
    }
    lowerValue(Part.Role.ALIAS, config.alias());
    lowerPredicates(Part.Role.GOAL, config.goals());
    lowerValue(Part.Role.PROJECTION, config.projection());
    constantConjuncts.addAll(splitter.constantConjuncts(behaviour));
    formulas.add(splitter.behaviour(behaviour, conjuncts, behaviour.next));
    if (unenforced != null) {
      // The search for cycles does obey the conjunct, and a pass holds of fewer behaviours too.
      if (!temporals.isUsed()) {
        throw unenforced.unsupported(UNENFORCED);
      }
      if (config.checksDeadlock()) {
        formulas.add(splitter.refusingDeadlock(behaviour, behaviour.next));
      }
    }
    if (temporals.isUsed()) {
      fairness = temporals.fairness(behaviour);
    }
  }

  /** The front end has checked the levels, to which {@code TLCGet} looks like a constant. */
  private void requireConstant(Symbol replaced, Expr replacement) {
    ScopedExpr term = new ScopedExpr(replacement, lowering.resolver.root);
    if (replaced instanceof Symbol.Declared
        && replaced.arity() == 0
        && lowering.analysis.has(term, TraitAnalysis.NOT_CONSTANT)) {
      throw term.unsupported("TLCGet in the value of the constant " + replaced.name());
    }
  }

  private void lowerPredicates(Part.Role role, List<Spec.Named> predicates) {
    for (Spec.Named predicate : predicates) {
      Formula.Leaf leaf =
          splitter.predicate(role, predicate.name(), lowering.resolver.inRoot(predicate));
      formulas.add(leaf);
      boolean isConstraint = role == Part.Role.CONSTRAINT || role == Part.Role.ACTION_CONSTRAINT;
      if (isConstraint && lowering.analysis.isConstant(lowering.resolver.inRoot(predicate))) {
        constantConjuncts.add(leaf);
      }
    }
  }

  /** Takes a view apart, through its tuples and records. */
  private void lowerView(String name, ScopedExpr term) {
    ScopedExpr plain = lowering.resolver.unfold(term);
    int variable = lowering.resolver.variable(term);
    if (lowering.resolver.isOfState(variable)) {
      viewed.add(variable);
    } else if (plain.is(Operator.TUPLE) || plain.is(Operator.RECORD)) {
      plain.operands().stream()
          .filter(operand -> !(operand.expr() instanceof Expr.Text))
          .forEach(operand -> lowerView(name, operand));
    } else {
      formulas.add(splitter.leaf(Part.Role.VIEW_COMPONENT, name, term));
    }
  }

  private void lowerValue(Part.Role role, Spec.@Nullable Named named) {
    if (named != null) {
      formulas.add(splitter.leaf(role, named.name(), lowering.resolver.inRoot(named)));
    }
  }
}
