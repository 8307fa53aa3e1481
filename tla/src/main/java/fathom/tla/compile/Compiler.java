package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.codegen.CodeGenerator;
import fathom.tla.codegen.Program;
import fathom.tla.compile.lower.ExternalCalls;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.data.DataSource;
import fathom.tla.data.DataStore;
import fathom.tla.data.LogLines;
import fathom.tla.data.PackedData;
import fathom.tla.external.Externals;
import fathom.tla.external.LogCursor;
import fathom.tla.ir.IrBuilder;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.stdlib.external.RegisterOperators;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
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

  private final Spec spec;
  private final Lowering lowering;
  private final Splitter splitter;
  private final List<Formula> formulas = new ArrayList<>();

  /** If one of these is false, a search would pass without meaning anything. */
  private final List<Formula.Leaf> constantConjuncts = new ArrayList<>();

  private final Set<Integer> viewed = new HashSet<>();
  private Formula fairness = TRUE;

  private final boolean searches;
  private final Program program;

  private Compiler(Spec spec, Lowering lowering, boolean searches) {
    if (searches && lowering.samplesLargeSets) {
      throw new SpecException(Outcome.UNSUPPORTED, "only a simulation can sample large sets", null);
    }
    this.spec = spec;
    this.lowering = lowering;
    this.searches = searches;
    splitter = new Splitter(lowering);
    if (!explainsOnly()) {
      DuplicateCheck.run(spec);
    }
    lower();
    program = CodeGenerator.generate(splitter.entries());
  }

  private boolean explainsOnly() {
    return lowering.explanations.explains()
        || lowering.probes.isOn()
        || lowering.failedCalls.isOn();
  }

  private static Lowering plain(Spec spec) {
    return new Lowering(spec, new Names(spec.names()), false);
  }

  /**
   * Compiles all that the config names.
   *
   * @param printer takes the lines that the spec prints
   * @throws SpecException if a formula is not of a form that can be checked
   */
  public static CompiledSpec compile(Spec spec, long seed, Consumer<String> printer) {
    return new Compiler(spec, plain(spec), true)
        .instantiate(new PackedData(spec.inputs()), null, seed, printer);
  }

  /** Compiles a spec for simulation, which ignores its {@code SYMMETRY}. */
  public static CompiledSpec sampling(Spec spec, long seed, Consumer<String> printer) {
    Lowering lowering = plain(spec);
    lowering.externalCalls.simulate();
    return new Compiler(spec, lowering, false)
        .instantiate(new PackedData(spec.inputs()), null, seed, printer);
  }

  /**
   * Compiles a spec again, with code that explains traces. It shares its strings and model values
   * with the first compilation, so that values of both can be compared.
   */
  public static CompiledSpec explaining(Spec spec, SpecRuntime first) {
    return new Compiler(spec, new Lowering(spec, first.names(), true), false).instantiate(first);
  }

  /** Does that with code that notes the arguments of the calls which an error goes through. */
  public static CompiledSpec notingFailedCalls(Spec spec, SpecRuntime first) {
    var again = new Lowering(spec, first.names(), false);
    again.failedCalls.turnOn();
    return new Compiler(spec, again, false).instantiate(first);
  }

  /** Does that with probes that find where each named action stops. */
  public static CompiledSpec probingActions(Spec spec, SpecRuntime first) {
    var again = new Lowering(spec, first.names(), false);
    again.probes.turnOn();
    again.probes.nameActions();
    return new Compiler(spec, again, false).instantiate(first);
  }

  /** Does that with plain code, for the same spec with one more expression. */
  public static CompiledSpec extended(Spec spec, SpecRuntime first) {
    return new Compiler(spec, new Lowering(spec, first.names(), false), false).instantiate(first);
  }

  /** Lets a spec ask a source for all the data that it is known to need. */
  public static void gather(Spec spec, DataSource source, long seed) {
    new Compiler(spec, plain(spec), true).load(source, null, seed, line -> {});
  }

  /** Compiles a trace spec so that its search shows which entries of a log it reads. */
  public static Compiler followingLog(Spec spec) {
    Lowering lowering = plain(spec);
    lowering.logCalls.turnOn();
    return new Compiler(spec, lowering, true);
  }

  /** Compiles the same spec's actions again, with probes that find where they stop. */
  public Compiler probing() {
    var again = new Lowering(spec, lowering.names, false);
    again.logCalls.turnOn();
    again.probes.turnOn();
    return new Compiler(spec, again, false);
  }

  /**
   * Makes a run of the compiled code on some data. Threads may do so side by side.
   *
   * @param lines null unless the spec was compiled to follow a log
   */
  public CompiledSpec instantiate(
      DataSource source, @Nullable LogLines lines, long seed, Consumer<String> printer) {
    CompiledSpec compiled = expand(load(source, lines, seed, printer));
    compiled.runtime().externals().spec = new SpecRecord(spec, compiled)::value;
    LogCursor log = compiled.runtime().externals().log;
    if (log != null) {
      log.indexedConstants = () -> indexedConstants(compiled.statelessContext());
    }
    return compiled;
  }

  private List<Value> indexedConstants(EvalContext context) {
    List<Value> values = new ArrayList<>();
    for (int constant : program.numbersOf(lowering.logCalls.indexed())) {
      try {
        values.add(context.evaluate(running -> running.constant(constant).explicit()));
      } catch (EvalError | StackOverflowError e) {
        // No step has used it, and it holds no entry.
      }
    }
    return values;
  }

  /**
   * Makes a run that shares the names, the data and the registers of another, and prints nothing.
   */
  public CompiledSpec instantiate(SpecRuntime first) {
    return expand(lowering.runtime(first.names(), first.externals(), first.seed(), line -> {}));
  }

  private SpecRuntime load(
      DataSource source, @Nullable LogLines lines, long seed, Consumer<String> printer) {
    var names = new Names(lowering.names);
    var data = new DataStore(source, names, spec.names(), spec.inputs().outputDirectory(), lines);
    var externals =
        new Externals(data, traits(lines != null), lines == null ? null : new LogCursor(lines));
    new DataLoader(program, splitter.entries(), spec.names())
        .load(source, lowering.runtime(names, externals, seed, line -> {}));
    return lowering.runtime(names, externals, seed, printer);
  }

  private Externals.Traits traits(boolean followsLog) {
    // A spec asks for the depth-first queue by testing the property with which TLC is given it.
    boolean isDepthFirst =
        spec.inputs().depthFirst()
            || spec.names()
                .containsAll(
                    List.of(RegisterOperators.QUEUE_PROPERTY, RegisterOperators.DEPTH_FIRST_QUEUE));
    String cause = splitter.serialCause();
    if (cause == null && searches && (isDepthFirst || followsLog)) {
      cause = isDepthFirst ? "the queue is depth-first" : "a log is being validated";
    }
    return new Externals.Traits(
        cause,
        isDepthFirst,
        splitter.assumptionsHaveEffects(),
        spec.config().checksDeadlock(),
        spec.config().samplesLargeSets());
  }

  private CompiledSpec expand(SpecRuntime runtime) {
    EvalContext.Constants constants = program.newConstants();
    QuantifierExpansion instances =
        new QuantifierExpansion(program, EvalContext.stateless(runtime, constants));
    for (Formula.Leaf conjunct : constantConjuncts) {
      if (instances.valueOf(conjunct) == BoolValue.FALSE) {
        String message =
            conjunct.role() == Part.Role.INITIAL_PREDICATE
                ? "the specification has no behaviour, because this conjunct is false"
                : "the constraint " + conjunct.name() + " is false whatever the state";
        throw new SpecException(Outcome.CONFIG_ERROR, message, conjunct.site().place());
      }
    }
    List<Part> parts = new ArrayList<>();
    formulas.forEach(formula -> instances.addParts(formula, parts));
    List<Part> next = parts.stream().filter(part -> part.role() == Part.Role.ACTION).toList();
    boolean isConstrained =
        !spec.config().constraints().isEmpty() || !spec.config().actionConstraints().isEmpty();
    TemporalSpec temporal = instances.temporal(fairness, next, searches && isConstrained);
    return new CompiledSpec(
        runtime,
        constants,
        program,
        parts,
        lowering.naming.labels(),
        temporal,
        Set.copyOf(viewed),
        null);
  }

  private void lower() {
    spec.overrides().forEach(this::requireConstant);
    Spec.Config config = spec.config();
    lowerPredicates(Part.Role.ASSUMPTION, spec.assumptions());
    lowerPredicates(
        Part.Role.POSTCONDITION,
        config.postconditions().stream()
            .filter(it -> !lowering.externalCalls.simulates() || !SearchCountUse.isIn(it.expr()))
            .toList());
    SpecificationFormula behaviour = new SpecificationFormula(lowering, spec);
    if (behaviour.next == null) {
      lowerValue(Part.Role.PROJECTION, config.projection());
      return;
    }
    SpecConjuncts conjuncts = new SpecConjuncts(lowering, behaviour);
    if (lowering.probes.isOn()) {
      formulas.add(splitter.behaviour(behaviour, conjuncts, behaviour.next));
      return;
    }
    lowering.branchesOnGuards = lowering.analysis.has(behaviour.next, TraitAnalysis.SERIAL);
    ScopedExpr unenforced = explainsOnly() ? null : conjuncts.unenforced();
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
    Splitter.Step liveness = explainsOnly() ? unused -> TRUE : temporals::lower;
    lowering.screensQuantifiers = spec.mayReadData() && !explainsOnly();
    for (Spec.Named property : config.properties()) {
      formulas.add(
          splitter.property(property.name(), lowering.resolver.inRoot(property), liveness));
    }
    lowering.screensQuantifiers = false;
    lowerPredicates(Part.Role.CONSTRAINT, config.constraints());
    lowerPredicates(Part.Role.ACTION_CONSTRAINT, config.actionConstraints());
    config.possible().forEach(this::lowerPossible);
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
      Expr value =
          replacement instanceof Expr.OperatorArgument use && use.symbol() instanceof Definition it
              ? it.body()
              : replacement;
      if (value instanceof Expr.Apply call
          && call.symbol().name().equals("TLCGet")
          && call.arguments().get(0) instanceof Expr.Text key
          && RegisterOperators.ORDERED_KEYS.contains(key.value())) {
        throw new SpecException(
            Outcome.CONFIG_ERROR,
            "the constant %s cannot be TLCGet(\"%s\"), which changes during a search"
                .formatted(replaced.name(), key.value()),
            replacement.place());
      }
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

  /**
   * As in TLC, a last constraint counts where the predicate holds, and a postcondition wants one.
   */
  private void lowerPossible(Spec.Named predicate) {
    ScopedExpr term = lowering.resolver.inRoot(predicate);
    String name = predicate.name();
    if (lowering.analysis.has(term, TraitAnalysis.TEMPORAL)) {
      throw new SpecException(
          Outcome.CONFIG_ERROR,
          "_POSSIBLE needs a predicate of a state or a step, but " + name + " is temporal",
          term.expr().place());
    }
    Part.Role role =
        lowering.analysis.has(term, TraitAnalysis.ACTION)
            ? Part.Role.ACTION_CONSTRAINT
            : Part.Role.CONSTRAINT;
    ExternalCalls calls = lowering.externalCalls;
    formulas.add(splitter.leaf(role, name, term.site(), calls.countPossible(name, term)));
    formulas.add(
        splitter.leaf(
            Part.Role.POSTCONDITION, name, term.site(), calls.wasPossible(name, term.site())));
  }

  private void lowerValue(Part.Role role, Spec.@Nullable Named named) {
    if (named != null) {
      formulas.add(splitter.leaf(role, named.name(), lowering.resolver.inRoot(named)));
    }
  }
}
